import { setTimeout as sleep } from 'node:timers/promises';
import { type Figure, MB, withCommas } from '../figure.ts';
import { openViewer } from '../rig/viewer.ts';

/** No collection is forced on the server: this is what its container would be charged. */
export const memory: Figure = async (rig) => {
  const server = await rig.server();
  using _viewer = await openViewer(server.url, ['fleet']);
  const settledAt = server.startedAt + 1.5 * rig.effort.minuteSeconds * 1000;
  await sleep(Math.max(settledAt - performance.now(), 0));
  const { residentBytes, peakBytes } = await server.usage();
  const bare = await rig.bareList();
  const held = `${withCommas(bare.objects)} objects held whole`;
  return [
    {
      label: 'Resident memory, settled',
      unit: 'MB',
      value: residentBytes / MB,
      baseline: [held, bare.residentBytes / MB],
      limit: 400,
    },
    {
      label: 'Resident memory, peak',
      unit: 'MB',
      value: peakBytes / MB,
      baseline: ['bare fetch and parse', bare.peakBytes / MB],
      limit: 700,
    },
  ];
};
