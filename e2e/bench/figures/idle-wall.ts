import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { HEARTBEAT_MS } from '@rollcall/model';
import { type Figure, KB, onUsualFleet } from '../figure.ts';
import { openWall } from '../rig/browser.ts';
import { fetchSnapshot } from '../rig/viewer.ts';

/** Counts every byte that the page sends or receives, on any connection. */
export const idleWall: Figure = async (rig, usual) => {
  const server = await rig.server();
  const sockets: Socket[] = [];
  using open = new DisposableStack();
  const relay = createServer((socket) => {
    sockets.push(open.adopt(socket, (one) => one.destroy()));
    pipeline(socket, connect(Number(new URL(server.url).port), '127.0.0.1'), socket, () => {});
  });
  open.defer(() => relay.close());
  await once(relay.listen(0, '127.0.0.1'), 'listening');
  const { port } = relay.address() as AddressInfo;
  const traffic = (): number =>
    sockets.reduce((sum, { bytesRead, bytesWritten }) => sum + bytesRead + bytesWritten, 0);

  await using _wall = await openWall(await rig.browser(), `http://127.0.0.1:${port}`);
  const seconds = rig.effort.minuteSeconds;
  await sleep((seconds * 1000) / 30);
  const [before, { cpuMs }] = [traffic(), await server.usage()];
  await sleep(seconds * 1000);
  const [after, usage] = [traffic(), await server.usage()];
  const { gzippedBytes } = await fetchSnapshot(server.url, 'wall');
  return [
    {
      label: 'An idle wall',
      unit: 'kB/s',
      value: (after - before) / seconds / KB,
      baseline: ['a snapshot with each heartbeat', gzippedBytes / (HEARTBEAT_MS / 1000) / KB],
      limit: 1,
    },
    {
      label: 'Server CPU meanwhile, sweeping Azure',
      unit: 'ms/s',
      value: (usage.cpuMs - cpuMs) / seconds,
      baseline: onUsualFleet(usual?.[1]),
      limit: null,
    },
  ];
};
