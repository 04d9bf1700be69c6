import { randomUUID } from 'node:crypto';
import type { KubeObject } from '@rollcall/kube';
import type { Pool } from '@rollcall/model';
import { type Figure, MB, type Row, withCommas } from '../figure.ts';
import { openWall } from '../rig/browser.ts';
import { type Fleet, nth } from '../rig/fleet.ts';
import { liveHeap, type Send } from '../rig/inspector.ts';
import { POOL_SIZE } from '../rig/pattern.ts';
import { until } from '../rig/until.ts';
import { openViewer } from '../rig/viewer.ts';

/** Changes to one cluster, before the next has its turn. */
const TURN = 10;
/** One turn in this many replaces a Machine. */
const REPLACING_EVERY = 7;
/** How far the writer may run ahead of the stream. */
const TURNS_AHEAD = 20;

function changed(object: KubeObject, turn: number): KubeObject {
  const lastTransitionTime = new Date(Date.now() - turn * 1000).toISOString();
  const { conditions, ...status } = object.status as { conditions: object[] };
  return {
    ...object,
    status: { ...status, conditions: conditions.map((one) => ({ ...one, lastTransitionTime })) },
  };
}

/** Returns a function that makes a turn's changes. The last scales a deployment, which the wall shows. */
function turnTaker({ etcd, clusters, pattern }: Fleet): (turn: number) => Promise<void> {
  const general = pattern.objects.filter(({ metadata }) => metadata.name.includes('-general'));
  const [mortal, ...machines] = general.filter(({ kind }) => kind === 'Machine') as [KubeObject];
  const deployment = general.find(({ kind }) => kind === 'MachineDeployment') as KubeObject;
  const successors = new Map<string, KubeObject>();
  return async (turn) => {
    const { name, copy } = nth(clusters, turn);
    const writes: Promise<void>[] = [];
    if (turn % REPLACING_EVERY === 0) {
      const old = successors.get(name) ?? copy(mortal);
      const metadata = { ...old.metadata, name: `${name}-general-${turn}`, uid: randomUUID() };
      successors.set(name, { ...old, metadata });
      await etcd.remove(old);
      writes.push(etcd.put({ ...old, metadata }));
    }
    for (const machine of machines.slice(writes.length * 2))
      writes.push(etcd.put(changed(copy(machine), turn)));
    await Promise.all(writes);
    const spec = { ...(deployment.spec as object), replicas: replicasAt(turn) };
    await etcd.put(copy({ ...deployment, spec }));
  };
}

function replicasAt(turn: number): number {
  return POOL_SIZE + 1 + turn;
}

export const soak: Figure = async (rig) => {
  const { fleet, effort } = rig;
  const server = await rig.server();
  await using wall = await openWall(await rig.browser(), server.url);
  const session = await wall.context().newCDPSession(wall);
  const desired = new Map<string, number | null>();
  using _viewer = await openViewer(server.url, ['fleet'], ({ rows }) => {
    for (const pool of (rows.pools ?? []) as Pool[]) desired.set(pool.name, pool.desired);
  });
  const take = turnTaker(fleet);
  let turn = 0;
  const heapsAfter = async (changes: number): Promise<[server: number, wall: number]> => {
    while (turn * TURN < changes) {
      await take(turn++);
      if (turn % TURNS_AHEAD !== 0 && turn * TURN < changes) continue;
      const name = `${nth(fleet.clusters, turn - 1).name}-general`;
      await until('the stream', () => desired.get(name) === replicasAt(turn - 1), 5);
    }
    // The browser can be behind this viewer, and would be holding the events that it has yet to draw.
    const total = desired.values().reduce<number>((sum, one) => sum + (one ?? 0), 0);
    const shown = (): Promise<string> =>
      wall.evaluate(`document.querySelector('[aria-label=Nodes]').textContent`);
    await until('the wall', async () => (await shown()).includes(`/ ${withCommas(total)}`));
    return [await liveHeap(server.send), await liveHeap(session.send.bind(session) as Send)];
  };
  const early = await heapsAfter(effort.changes / 10);
  const late = await heapsAfter(effort.changes);
  const heap = (whose: string, place: 0 | 1): Row => ({
    label: `${whose} heap after ${withCommas(effort.changes)} changes`,
    unit: 'MB',
    value: late[place] / MB,
    baseline: [`after ${withCommas(effort.changes / 10)}`, early[place] / MB],
    limit: (1.1 * early[place]) / MB,
  });
  return [
    heap('Server', 0),
    heap('Wall', 1),
    {
      label: 'Resident memory, peak through those changes',
      unit: 'MB',
      value: (await server.usage()).peakBytes / MB,
      baseline: null,
      limit: 700,
    },
  ];
};
