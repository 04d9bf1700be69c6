import { type OceanNode, type OceanRoll, unread } from '@rollcall/model';
import { describe, expect, it } from 'vitest';
import { clusterDetail, poolDetail } from '../rollcall/details.ts';
import { aksNode } from '../testing/aks-fixtures.ts';
import {
  fleetOf,
  instanceOf,
  inventoryOf,
  minutesAgo,
  reading,
  scaleSetIn,
  SUBSCRIPTION,
  type TestFleet,
  type World,
} from '../testing/index.ts';
import {
  condition,
  group,
  node,
  ocean,
  type Parts,
  READY,
  roll,
  SET,
} from '../testing/spot-fixtures.ts';

const spotWith = (nodes: OceanNode[], rolls: OceanRoll[] = [], extra = {}): World => ({
  ocean: () => reading({ nodes, rolls }, extra),
});
const shop = (parts: Parts = {}, world: World = {}) =>
  fleetOf([ocean(), group('web', parts)], world);
const codes = ({ findings }: TestFleet) => findings.map(({ code }) => code);
const detail = (fleet: TestFleet) => poolDetail(fleet.projected[0]!, fleet.pool('web'));
const facts = (parts: Parts) =>
  Object.fromEntries(
    detail(shop(parts)).sections.flatMap((one) =>
      one.facts.map(({ label, text }) => [label, text]),
    ),
  );
const rolling = (policy: object) => ({
  forProvider: { updatePolicy: [{ shouldRoll: true, ...policy }] },
});

const set = scaleSetIn('nodes', SET);
function azureWith(ids: number[], version = '1.33.5', poolVersion = version): World {
  const aks: any = {
    resourceId: '/aks',
    name: 'SHOP',
    version,
    pools: [{ name: 'omnp1', version: poolVersion }],
  };
  const vms = ids.map((id) => instanceOf(set, id));
  return {
    azure: () => ({ ...inventoryOf({ scaleSets: [set], vms }), aksClusters: reading([aks]) }),
  };
}

describe('without Spot', () => {
  it('has no counts, and is as healthy as Crossplane says', () => {
    const fleet = shop();
    const expected = {
      provider: 'spot',
      health: 'healthy',
      desired: null,
      ready: null,
      outdated: null,
    };
    expect([...fleet.clusters, ...fleet.pools]).toMatchObject([expected, expected]);
    expect(detail(fleet).witnesses.node.state).toBe('not-connected');
  });

  it.each([
    ['unknown', []],
    ['rolling', [condition('Ready', 'False', 'Creating', 10)]],
    ['degraded', [condition('Ready', 'False', 'Unavailable')]],
  ])('is %s by its conditions', (health, conditions) => {
    expect(shop({ conditions }).pools[0]!.health).toBe(health);
    expect(fleetOf([ocean({ conditions })]).clusters[0]!.health).toBe(health);
  });
});

describe('grouping', () => {
  it('shows groups whose cluster has no object, or that name none', () => {
    const fleet = fleetOf([group('web'), group('lost', { forProvider: { oceanId: null } })]);
    expect(fleet.pools.map(({ clusterName, name }) => [clusterName, name])).toEqual([
      ['no-ocean-cluster', 'lost'],
      ['o-1', 'web'],
    ]);
    expect(clusterDetail(fleet.projected[1]!).facts[0]!.note).toContain('no OceanAks object');
  });

  it('keeps ids when Spot assigns its own, and apart between servers', () => {
    const pending = { atProvider: { id: null } };
    const [before, after] = [fleetOf([ocean(pending), group('web', pending)]), shop()];
    expect(before.clusters.map(({ id }) => id)).toContain(after.clusters[0]!.id);
    expect(before.pools[0]!.id).toBe(after.pools[0]!.id);
    const both = shop({}, { elsewhere: { other: [ocean(), group('web')] } });
    expect(new Set([...both.clusters, ...both.pools].map(({ id }) => id)).size).toBe(4);
  });

  it('takes an id from the external name, unless that is only a name', () => {
    const named = (name: string) =>
      shop(
        {
          atProvider: { id: null },
          metadata: { annotations: { 'crossplane.io/external-name': name } },
        },
        spotWith([node(1)]),
      ).pool('web').row.ready;
    expect([named('vng-web'), named('web')]).toEqual([1, null]);
  });

  it('counts each node once, whether its group has two objects, none, or does not exist', () => {
    const observer = group('a-copy', {
      atProvider: { id: 'vng-web' },
      spec: { managementPolicies: ['Observe'] },
    });
    const nodes = [
      node(1),
      node(2, { groupId: 'vng-x', groupName: 'gpu' }),
      node(3, { groupId: null }),
    ];
    const { pools, clusters } = fleetOf(
      [ocean(), observer, group('web'), group('idle')],
      spotWith(nodes),
    );
    expect(pools.map(({ name, ready, health }) => [name, ready, health])).toEqual([
      ['idle', 0, 'healthy'],
      ['web', 1, 'healthy'],
      ['shop-gpu', 1, 'healthy'],
      ['shop-ungrouped', 1, 'healthy'],
    ]);
    expect(clusters[0]).toMatchObject({ ready: 3, desired: null });
  });
});

describe('with Spot', () => {
  it('joins nodes to instances by their base-36 names, and lets either list lag', () => {
    const fleet = shop({}, { ...spotWith([node(16), node(40)]), ...azureWith([16, 7]) });
    const { instances, row } = fleet.pool('web');
    expect(
      instances.map(({ machine, vm, node: seen }) => [
        machine.presence,
        vm.name ?? vm.presence,
        seen.presence,
      ]),
    ).toEqual([
      ['not-applicable', `${SET}_16`, 'present'],
      ['not-applicable', 'unknown', 'present'],
      ['not-applicable', `${SET}_7`, 'unknown'],
    ]);
    expect([row.health, row.ready, codes(fleet)]).toEqual(['healthy', 2, []]);
  });

  it('needs a subnet or a node label to know the subscription', () => {
    const presence = (subscriptionId: string | null) =>
      fleetOf([ocean({ forProvider: { vnetSubnetIds: [] } }), group('web')], {
        ...spotWith([node(1, { subscriptionId })]),
        ...azureWith([1]),
      }).pool('web').instances[0]!.vm.presence;
    expect([presence(null), presence(SUBSCRIPTION)]).toEqual(['unknown', 'present']);
  });

  it('is unknown until Spot answers, and keeps its rows when Spot stops', () => {
    expect(shop({}, { ocean: () => unread(null) }).pools).toMatchObject([
      { health: 'unknown', ready: null },
    ]);
    const fleet = shop(
      {},
      spotWith([node(1)], [roll('IN_PROGRESS', { 1: 'IN_PROGRESS' })], { stale: true }),
    );
    const silent = { health: 'unknown', summary: 'Spot not answering', ready: null };
    expect([...fleet.clusters, ...fleet.pools]).toMatchObject([silent, silent]);
    expect(fleet.pool('web').instances).toMatchObject([{ health: 'unknown', ready: null }]);
  });

  it('shows a roll on the group that it touches, and raises nothing', () => {
    const young = { createdAt: minutesAgo(2), status: 'FALSE' };
    const nodes = [
      node(1, { status: 'UNKNOWN' }),
      node(2, young),
      node(3, { ...young, registration: 'Unregistered' }),
      node(0, { name: 'aks-omnp2-22222222-vmss000000', groupId: 'vng-db' }),
    ];
    const rolls = [roll('IN_PROGRESS', { 0: 'REPLACED', 1: 'IN_PROGRESS' })];
    const fleet = fleetOf([ocean(), group('web'), group('db')], spotWith(nodes, rolls));
    expect(fleet.pools).toMatchObject([
      { health: 'healthy' },
      { health: 'rolling', summary: 'Ocean roll, batch 1 of 2, 50%' },
    ]);
    expect(codes(fleet)).toEqual([]);
    expect(detail(fleet).sections[0]!.table!.rows[0]![3]!.text).toBe(
      '1 replaced, 1 being replaced',
    );
  });

  it('is not healthy below its minimum', () => {
    const health = (minutes: number, nodes: OceanNode[]) =>
      shop(
        { atProvider: { minCount: 2 }, metadata: { creationTimestamp: minutesAgo(minutes) } },
        spotWith(nodes),
      ).pools[0]!.health;
    expect([health(1, []), health(60, []), health(60, [node(1), node(2)])]).toEqual([
      'rolling',
      'degraded',
      'healthy',
    ]);
  });

  it('calls nodes outdated when their AKS pool runs another version', () => {
    const outdated = (runs: string) =>
      shop({}, { ...spotWith([node(1)]), ...azureWith([1], '1.33.5', runs) }).pools[0]!.outdated;
    expect([outdated('1.32.9'), outdated('1.33.5')]).toEqual([1, 0]);
  });
});

describe('findings', () => {
  const paused = (minutes: number, value = 'true') => ({
    metadata: { annotations: { 'crossplane.io/paused': value } },
    conditions: [READY, condition('Synced', 'False', 'ReconcilePaused', minutes)],
  });
  const failed = roll('FAILED', { 1: 'COULD_NOT_BE_REPLACED' });
  const unjoined = (minutes: number) =>
    node(1, { registration: 'Unregistered', status: 'UNKNOWN', createdAt: minutesAgo(minutes) });
  const deleting = (minutes: number) =>
    shop({ metadata: { deletionTimestamp: minutesAgo(minutes) } });

  it.each<[string, TestFleet, TestFleet]>([
    [
      'not-synced',
      shop({ conditions: [READY, condition('Synced', 'False', 'ReconcileError')] }),
      shop({ conditions: [READY, condition('Synced', 'True', 'ReconcileSuccess')] }),
    ],
    [
      'not-synced',
      shop({ conditions: [READY, condition('LastAsyncOperation', 'False', 'AsyncUpdateFailure')] }),
      shop(paused(90, 'false')),
    ],
    ['left-paused', shop(paused(90)), shop(paused(30))],
    [
      'left-paused',
      shop({ spec: { managementPolicies: [] } }),
      shop({ spec: { managementPolicies: ['Observe'] } }),
    ],
    [
      'roll-hits-whole-cluster',
      shop(rolling({ rollConfig: [{ vngIds: [] }] })),
      shop(rolling({ rollConfig: [{ vngIds: ['vng-web'] }] })),
    ],
    [
      'roll-hits-whole-cluster',
      shop(rolling({})),
      shop({ ...rolling({}), spec: { managementPolicies: ['Observe'] } }),
    ],
    [
      'operation-failed',
      shop({}, spotWith([node(1)], [failed])),
      shop({}, spotWith([node(2)], [roll('COMPLETED', { 1: 'REPLACED' }, 5), failed])),
    ],
    [
      'operation-failed',
      shop({}, spotWith([node(1)], [roll('FAILED', {})])),
      shop({}, spotWith([node(1)], [roll('STOPPED', {})])),
    ],
    [
      'node-not-ready',
      shop({}, spotWith([node(1, { status: 'UNKNOWN' })])),
      shop({}, spotWith([node(1)])),
    ],
    ['provisioning-stuck', shop({}, spotWith([unjoined(30)])), shop({}, spotWith([unjoined(5)]))],
    [
      'version-skew',
      shop({ forProvider: { kubernetesVersion: '1.29' } }, azureWith([])),
      shop({ forProvider: { kubernetesVersion: '1.30' } }, azureWith([])),
    ],
    ['deletion-stuck', deleting(40), deleting(5)],
  ])('raises and clears %s (%#)', (code, raised, cleared) => {
    expect([codes(raised), codes(cleared)]).toEqual([[code], []]);
  });

  it('puts a failed roll on its pool, with its own time and evidence', () => {
    const fleet = shop({}, spotWith([node(1)], [failed]));
    expect(fleet.findings).toMatchObject([
      {
        poolId: fleet.pools[0]!.id,
        since: minutesAgo(30),
        evidence: expect.stringContaining(`${node(1).name}: COULD_NOT_BE_REPLACED`),
      },
    ]);
  });

  it('does not pause the groups of a paused cluster', () => {
    const { clusters, pools } = fleetOf([ocean(paused(90)), group('web')]);
    expect([clusters[0]!.health, pools[0]!.health]).toEqual(['paused', 'healthy']);
  });
});

describe('views', () => {
  it('shows -1 as unset', () => {
    const shown = facts({
      forProvider: {
        minCount: 0,
        maxCount: -1,
        spotPercentage: -1,
        filters: [{ minMemoryGib: 3.5, maxMemoryGib: -1 }],
      },
    });
    expect(shown).toMatchObject({ Bounds: 'Min 0, max unset', Memory: 'At least 3.5 GiB' });
    expect(shown).not.toHaveProperty('Spot share');
  });

  it('says what an edit does', () => {
    expect(facts({})['A roll starts on']).toBe('No edit');
    expect(facts(rolling({ rollConfig: [{}] }))).toMatchObject({
      'A roll starts on': 'Every edit',
      'It replaces': 'Every node of the cluster',
      PodDisruptionBudgets: 'Ignored',
    });
    expect(
      facts(
        rolling({ conditionedRoll: true, rollConfig: [{ vngIds: ['vng-web'], respectPdb: true }] }),
      ),
    ).toMatchObject({
      'A roll starts on': 'An edit to node settings',
      'It replaces': 'This group',
      PodDisruptionBudgets: 'Respected',
    });
  });

  it("shows Spot's values where edits never reach it, and lists initProvider", () => {
    const parts = {
      forProvider: { maxCount: 9 },
      atProvider: { minCount: 3, maxCount: 5 },
      spec: { managementPolicies: ['Observe'], initProvider: { minCount: 1 } },
    };
    expect(facts(parts)).toMatchObject({
      Bounds: 'Min 3, max 5',
      Edits: 'Never reach Spot',
      'Deleting the object': 'Leaves it in Spot',
    });
    const tables = detail(shop(parts)).sections.flatMap(({ table }) => table?.rows ?? []);
    expect(tables.map((row) => row.map(({ text }) => text))).toEqual([
      ['maxCount', '9', '5'],
      ['minCount', '1'],
    ]);
  });
});

describe('a fault that Spot or Crossplane does not date', () => {
  const unsynced = { conditions: [READY, condition('Synced', 'False', 'ReconcileError', 0)] };

  it.each<[string, number, Parts, OceanNode[]]>([
    ['node-not-ready', 5, {}, [node(1, { status: 'UNKNOWN' }), node(2)]],
    ['pool-short', 15, { atProvider: { minCount: 2 } }, [node(1)]],
    ['not-synced', 5, unsynced, [node(1)]],
  ])('raises %s once it has been seen for %i minutes', (code, grace, parts, nodes) => {
    const after = (minutes: number) =>
      shop(parts, { ...spotWith(nodes), onset: minutesAgo(minutes) });
    expect([after(grace - 1).pools[0]!.health, codes(after(grace - 1))]).toEqual(['degraded', []]);
    expect(codes(after(grace))).toEqual([code]);
  });
});

it('believes a Node that is Ready over Spot, which says that it is not', () => {
  const quiet = node(1, { status: 'UNKNOWN' });
  const world = { ...spotWith([quiet]), onset: minutesAgo(10) };
  const fleet = shop({}, { ...world, nodes: reading([aksNode(quiet.name)]) });
  expect(codes(shop({}, world))).toEqual(['node-not-ready']);
  expect([codes(fleet), fleet.pools[0]]).toMatchObject([[], { health: 'healthy', ready: 1 }]);
});

it('reports an Ocean roll that has not moved for two hours', () => {
  const after = (minutes: number) =>
    codes(shop({}, spotWith([node(1)], [roll('IN_PROGRESS', { 1: 'TO_BE_REPLACED' }, minutes)])));
  expect([after(119), after(121)]).toEqual([[], ['no-progress']]);
});

it("believes a Node that is Ready, and not Spot's older word on it", () => {
  const { name } = node(1);
  const own: any = { name, providerId: null, ready: true, since: null, addresses: [] };
  const fleet = shop({}, { ...spotWith([node(1, { status: 'UNKNOWN' })]), nodes: reading([own]) });
  expect(codes(fleet)).toEqual([]);
});

it('counts the Nodes as out of sight while Spot is silent, though the cluster answers', () => {
  const lacks = (stale: boolean) =>
    shop({}, { ...spotWith([node(1)], [], { stale }), nodes: reading([]) }).projected[0]!
      .lacksNodes;
  expect([lacks(false), lacks(true)]).toEqual([false, true]);
});
