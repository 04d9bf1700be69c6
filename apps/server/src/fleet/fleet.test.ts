import { ManualClock } from '@rollcall/clock/manual';
import {
  capiFixtures,
  fleetOf,
  NOW,
  reading,
  TEST_POLICY,
  trim,
} from '@rollcall/providers/testing';
import * as fc from 'fast-check';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { Clouds } from '../sources/clouds.ts';
import { keys } from '../store/keys.ts';
import { ObjectStore } from '../store/object-store.ts';
import { CloudScope } from './cloud-scope.ts';
import { Fleet } from './fleet.ts';
import { TrackedView } from './tracked-view.ts';

const { cluster, condition, controlPlane, deployment, machine, machinePool, poolMachine } =
  capiFixtures;
const SHOP = [...cluster(), controlPlane(), ...deployment(), machine('a'), machine('b')];
const MACHINE = 'cluster.x-k8s.io/Machine';

function setUp(objects = SHOP, nodes = () => null) {
  const clock = new ManualClock(NOW);
  const store = new ObjectStore(clock);
  const fleet = new Fleet(
    store,
    { clouds: new Clouds(), cloudScope: new CloudScope(['*']), policy: TEST_POLICY, nodes },
    clock,
    pino({ level: 'silent' }),
  );
  const cover = (type, state, staleSince = null) =>
    store.setCoverage('main', type, { state, message: null, staleSince });
  for (const object of objects.map((raw) => trim(raw))) {
    store.upsert(object);
    cover(object.type, 'complete');
  }
  return {
    clock,
    store,
    fleet,
    cover,
    pool: () => fleet.pools().find(({ name }) => name === 'shop-md'),
  };
}

test('a change re-projects only its own cluster', () => {
  const { store, fleet } = setUp();
  for (const raw of SHOP) store.upsert(trim(raw, 'other'));
  fleet.flush();
  const before = fleet.clusters();
  store.upsert(trim(machine('c')));
  fleet.flush();
  expect(fleet.clusters().filter((row) => !before.includes(row))).toMatchObject([
    { sourceId: 'main', instances: { healthy: 3 } },
  ]);
});

test('the first change is published at once, and a burst is coalesced', async () => {
  const { clock, store, fleet } = setUp();
  await clock.advance(1000);
  const publishedAt = [];
  fleet.changed.listen(() => publishedAt.push(clock.now() - NOW));
  for (const name of ['c', 'd', 'e']) {
    store.upsert(trim(machine(name)));
    await clock.advance(5);
  }
  await clock.advance(1000);
  expect(publishedAt).toEqual([1000, 1020]);
});

test('a cluster is held back until the kinds that it reads are listed', () => {
  const { fleet, cover } = setUp();
  cover(MACHINE, 'loading');
  fleet.flush();
  expect(fleet.clusters()).toEqual([]);
  cover(MACHINE, 'complete');
  fleet.flush();
  expect(fleet.clusters()).toHaveLength(1);
});

test('a sweep of many clusters is spread over flushes, and a change does not wait behind it', async () => {
  const { clock, store, fleet } = setUp([]);
  const servers = Array.from({ length: 12 }, (_, n) => `s${n}`);
  for (const server of servers) for (const raw of SHOP) store.upsert(trim(raw, server));
  await clock.advance(1000);
  const sent = [];
  fleet.changes.listen(({ clusterIds }) => sent.push(...clusterIds));
  const renewed = () => fleet.clusters().filter(({ id }) => sent.includes(id));
  for (const { id } of fleet.clusters()) fleet.invalidateGradually(keys.nodes(id));
  store.upsert(trim(machine('c'), 's11'));
  await clock.advance(0);
  expect(renewed()).toHaveLength(3);
  expect(renewed().map(({ sourceId }) => sourceId)).toContain('s11');
  await clock.advance(100);
  expect(renewed()).toHaveLength(12);
});

test('a request sees the writes that have arrived, and leaves a sweep to its own pace', async () => {
  const { clock, store, fleet } = setUp([]);
  for (const server of ['s0', 's1', 's2']) for (const raw of SHOP) store.upsert(trim(raw, server));
  await clock.advance(1000);
  const sent = [];
  fleet.changes.listen(({ clusterIds }) => sent.push(...clusterIds));
  for (const { id } of fleet.clusters()) fleet.invalidateGradually(keys.nodes(id));
  fleet.flush();
  expect(sent).toEqual([]);
  store.upsert(trim(machine('c'), 's2'));
  fleet.flush();
  expect(sent.map((id) => fleet.clusterRow(id))).toMatchObject([
    { sourceId: 's2', instances: { healthy: 3 } },
  ]);
});

test("what a cluster's going calls for is projected in the same flush", () => {
  const { store, fleet } = setUp();
  for (const raw of SHOP) store.upsert(trim(raw, 'other'));
  fleet.flush();
  const other = fleet.clusters().find(({ sourceId }) => sourceId === 'other');
  fleet.projected.listen(([, projected]) => projected ?? fleet.invalidate(keys.nodes(other.id)));
  const sent = [];
  fleet.changes.listen(({ clusterIds }) => sent.push(clusterIds));
  for (const raw of SHOP) store.remove(trim(raw).id);
  fleet.flush();
  expect(sent).toEqual([expect.arrayContaining([other.id])]);
});

test("a change in a source's state keeps no drafts, and whoever asks has them made once", () => {
  const { fleet, cover } = setUp();
  fleet.flush();
  cover(MACHINE, 'unreadable');
  fleet.flush();
  let projections = 0;
  fleet.projected.listen(() => projections++);
  const [{ id }] = fleet.clusters();
  expect(fleet.cluster(id)).toBe(fleet.cluster(id));
  expect(projections).toBe(1);
});

test('the feed has the rows that changed, and the others keep their identity', () => {
  const { store, fleet, pool } = setUp();
  fleet.flush();
  const [plane] = fleet.pools();
  const [a, b] = fleet.instancesOf(pool().id);
  const sent = [];
  fleet.changes.listen((changes) => sent.push(changes));
  store.upsert(trim(machine('b', { status: { conditions: [condition('NodeReady', 'False')] } })));
  store.upsert(trim(machine('brief')));
  store.remove(trim(machine('brief')).id);
  fleet.flush();
  expect(sent).toMatchObject([
    {
      clusters: [{ before: { ready: 2 }, after: { ready: 1 } }],
      pools: [{ before: { ready: 2 }, after: { ready: 1 } }],
      instances: [{ before: b, after: { name: 'b', ready: false } }],
      findings: [{ before: undefined, after: { code: 'node-not-ready' } }],
      hosts: [],
    },
  ]);
  expect(fleet.pools()[0]).toBe(plane);
  expect(fleet.instance(a.id)).toBe(a);
  store.upsert(trim(machine('a')));
  fleet.flush();
  expect(sent[1]).toMatchObject({ clusters: [], pools: [], instances: [], findings: [] });
  expect(sent[1].clusterIds).toEqual([plane.clusterId]);
});

test('a cluster that waits for a list is not projected again until it comes', () => {
  let reads = 0;
  const { store, fleet, cover, pool } = setUp(SHOP, () => (reads++, null));
  cover(MACHINE, 'loading');
  fleet.flush();
  reads = 0;
  store.upsert(trim(machine('c')));
  fleet.flush();
  expect(reads).toBe(0);
  cover(MACHINE, 'complete');
  fleet.flush();
  expect(pool()).toMatchObject({ ready: 3 });
});

const sick = machine('b', { status: { conditions: [condition('NodeReady', 'False', 1)] } });

test('a finding appears when its grace period ends, with no change to prompt it', async () => {
  const { clock, fleet } = setUp([...SHOP, sick]);
  await clock.advance(4 * 60_000 - 1);
  expect(fleet.findings()).toEqual([]);
  await clock.advance(1);
  expect(fleet.findings()).toMatchObject([{ code: 'node-not-ready' }]);
});

test('but not from data that has gone stale', async () => {
  const { clock, fleet, cover, pool } = setUp([...SHOP, sick]);
  cover(MACHINE, 'stale', NOW);
  await clock.advance(60 * 60_000);
  expect(fleet.findings()).toEqual([]);
  expect(pool()).toMatchObject({ health: 'unknown', ready: null });
});

test('a scale, which leaves no time in the object, gets its grace period too', async () => {
  const { clock, store, fleet, pool } = setUp();
  store.upsert(trim(deployment({ metadata: { generation: 2 }, spec: { replicas: 3 } })[0]));
  await clock.advance(1000);
  expect([pool().health, fleet.findings()]).toEqual(['rolling', []]);
  await clock.advance(5 * 60_000);
  expect(fleet.findings()).toMatchObject([{ code: 'not-synced' }]);
});

test('a deleted Node gets its grace period from when it was seen to go', async () => {
  let names = ['a', 'b'];
  const nodes = () => reading(names.map((name) => ({ name, ready: true, addresses: [] })));
  const { clock, fleet, pool } = setUp(SHOP, nodes);
  const see = async (present, minutes) => {
    names = present;
    fleet.invalidate(keys.nodes(pool().clusterId));
    await clock.advance(minutes * 60_000);
    return [pool().health, ...fleet.findings().map(({ code }) => code)];
  };
  await clock.advance(10 * 60_000);
  expect(await see(['a'], 4)).toEqual(['degraded']);
  expect(await see(['a', 'b'], 1)).toEqual(['healthy']);
  expect(await see(['a'], 3)).toEqual(['degraded']);
  expect(await see(['a'], 3)).toEqual(['degraded', 'node-not-ready']);
});

test('but one that was gone at the start is reported at once, as in a report', () => {
  const { fleet } = setUp(SHOP, () => reading([{ name: 'a', ready: true, addresses: [] }]));
  fleet.flush();
  expect(fleet.findings()).toMatchObject([{ code: 'node-not-ready' }]);
});

test('a condition that is dated anew by each retry still outlasts its grace period', async () => {
  const { clock, store, fleet } = setUp();
  for (let minute = 0; minute < 6; minute++) {
    const said = { severity: 'Error', reason: 'Failed', message: `Refused request ${minute}` };
    const conditions = [condition('SubnetsReady', 'False', -minute, said)];
    store.upsert(trim({ ...cluster()[1], status: { conditions } }));
    await clock.advance(60_000);
  }
  expect(fleet.findings()).toMatchObject([
    { since: new Date(NOW).toISOString(), message: expect.stringContaining('request 5') },
  ]);
});

test('a projection that throws leaves its cluster showing as unknown', () => {
  let isBroken = false;
  const { store, fleet } = setUp(SHOP, () => {
    if (!isBroken) return null;
    isBroken = false;
    throw new Error('A bug');
  });
  fleet.flush();
  const [{ id }] = fleet.clusters();
  isBroken = true;
  store.upsert(trim(machine('c')));
  fleet.flush();
  expect(fleet.clusters()).toMatchObject([{ id, name: 'shop', health: 'unknown' }]);
});

test('after any order of changes, the fleet equals a fleet built from scratch', async () => {
  const variants = [
    ...SHOP,
    sick,
    ...machinePool(),
    poolMachine(1),
    ...cluster({ spec: { paused: true } }),
    ...deployment({ spec: { replicas: 5 } }),
    machine('a', { spec: { clusterName: 'elsewhere' } }),
    machine('a', {}, null),
  ];
  const step = fc.record({
    raw: fc.constantFrom(...variants),
    remove: fc.boolean(),
    flush: fc.boolean(),
  });
  const byId = (rows) => rows.toSorted((a, b) => a.id.localeCompare(b.id));
  const sorted = ({ clusters, pools, findings }) => [clusters, pools, findings].map(byId);
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 40, size: 'max' }), (steps) => {
      const { store, fleet, cover } = setUp([]);
      for (const raw of variants) cover(trim(raw).type, 'complete');
      const rows = () => ({
        clusters: fleet.clusters(),
        pools: fleet.pools(),
        findings: fleet.findings(),
      });
      const truth = new Map();
      for (const { raw, remove, flush } of steps) {
        const object = trim(raw);
        if (remove) store.remove(object.id);
        else store.upsert(object);
        if (remove) truth.delete(object.id);
        else truth.set(object.id, raw);
        if (flush) fleet.flush();
      }
      fleet.flush();
      const expected = sorted(fleetOf([...truth.values()]));
      expect(sorted(rows())).toEqual(expected);
    }),
    { seed: 7655, numRuns: 150 },
  );
});

test('each Machine keeps its own Node, as Nodes change, come, go and move in their list', async () => {
  const list = fc.uniqueArray(
    fc.record({ name: fc.constantFrom('a', 'b', 'other'), ready: fc.boolean() }),
    { selector: ({ name }) => name },
  );
  await fc.assert(
    fc.property(fc.array(list, { minLength: 3 }), (lists) => {
      let nodes = [];
      const { fleet, pool } = setUp(SHOP, () =>
        reading(nodes.map((node) => ({ ...node, addresses: [node.name] }))),
      );
      fleet.flush();
      for (nodes of lists) {
        fleet.invalidate(keys.nodes(pool().clusterId));
        fleet.flush();
        const joined = fleet
          .instancesOf(pool().id)
          .filter(({ node }) => node.presence === 'present')
          .map(({ name, node, addresses }) => [name, [node.ready, ...addresses]]);
        const own = nodes.filter(({ name }) => name !== 'other');
        expect(new Map(joined)).toEqual(
          new Map(own.map(({ name, ready }) => [name, [ready, name]])),
        );
      }
    }),
    { seed: 7655, numRuns: 50 },
  );
});

test('a projection learns of departures from the lists that it read, as well as from its members', () => {
  const { store } = setUp();
  store.remove(trim(machine('a')).id);
  const view = new TrackedView(
    store,
    {
      clouds: new Clouds(),
      cloudScope: new CloudScope(['*']),
      policy: TEST_POLICY,
      nodes: () => null,
    },
    'root|another',
    NOW,
  );
  expect(view.departed()).toEqual([]);
  view.list('main', MACHINE, 'team');
  expect(view.departed()).toMatchObject([{ object: { name: 'a' }, at: NOW }]);
});
