import { describe, expect, it } from 'vitest';
import type { JsonRecord } from '@rollcall/model/json';
import type { Memo, RollMethod, RollProcedure, DesiredState } from '../../core/roll.ts';
import { fleetOf, minutesAgo, NOW, orderOf, reading, type World } from '../../testing/index.ts';
import {
  APPS,
  type Fields,
  OPERATION,
  withFields,
  zonedShoot,
} from '../../testing/gardener-edits.ts';
import {
  cluster,
  condition,
  deployment,
  machine,
  NAMESPACE,
  worker,
} from '../../testing/gardener-fixtures.ts';

const OLD = { 'status.gardener.version': 'v1.131.9' };
const SENT = { way: 'rollout', sentAt: String(NOW - 1000) };
const STATE = 'status.lastOperation.state';
const STAMP = 'spec.template.metadata.annotations.rollout-workers';
const PENDING = { 'status.manualWorkerPoolRollout.pendingWorkersRollouts': [{ name: 'apps' }] };
const UNREADY = { 'status.currentStatus.phase': 'Unknown' };
const LEAVING = { 'metadata.deletionTimestamp': minutesAgo(1) };

interface Given {
  /** Null leaves the garden out. */
  shoot?: Fields | null;
  /** By name: a Machine `m11` to `m32`, a deployment `z1` to `z3`, or its set. Null removes it. */
  seed?: Record<string, Fields | null>;
  chosen?: string[];
  acknowledged?: string[];

  method?: 'roll' | 'follow';
  world?: World;
}

function seedOf(changes: Given['seed'] = {}): JsonRecord[] {
  const objects: Record<string, JsonRecord> = {
    cluster: cluster({ spec: { shoot: zonedShoot() } }),
    worker: worker({ status: { lastOperation: { state: 'Succeeded' } } }),
  };
  for (const zone of [1, 2, 3]) {
    const name = `${NAMESPACE}-apps-z${zone}`;
    const counts = { spec: { replicas: 2 }, status: { availableReplicas: 2 } };
    objects[`z${zone}`] = deployment({ metadata: { name }, ...counts });
    const set = { name: `set${zone}`, labels: { name } };
    objects[set.name] = deployment({ kind: 'MachineSet', metadata: set, ...counts });
    for (const id of [`m${zone}1`, `m${zone}2`]) {
      const ownerReferences = [{ kind: 'MachineSet', name: set.name }];
      objects[id] = machine({
        metadata: { name: id, uid: id, labels: { name, node: id }, ownerReferences },
      });
    }
  }
  return Object.entries(objects)
    .filter(([id]) => changes[id] !== null)
    .map(([id, object]) => withFields(structuredClone(object), changes[id] ?? {}));
}

function draftOf({ shoot = {}, seed, world }: Given) {
  const garden = shoot ? [zonedShoot(shoot)] : [];
  return fleetOf(garden, { ...world, elsewhere: { seed: seedOf(seed) } }).pool('apps').draft;
}

function setUp(given: Given = {}) {
  const draft = draftOf(given);
  const order = { ...orderOf(draftOf({}), given.chosen), acknowledged: given.acknowledged ?? [] };
  const procedure = (draft[given.method ?? 'roll'] as RollMethod)(order) as RollProcedure;
  const live = { object: draft.object, serverTime: NOW };
  return {
    procedure,
    plan: () => procedure.plan(live),
    next: (memo: Memo = {}, desiredState: DesiredState = 'run'): any =>
      procedure.next(live, memo, desiredState),
  };
}

const codes = (given: Given) =>
  setUp(given)
    .plan()
    .checks.map(({ level, code }) => `${level} ${code}`);
const GONE = Object.fromEntries(['m11', 'm12', 'm21', 'm22', 'm31', 'm32'].map((id) => [id, null]));

describe('the way', () => {
  const on = (version: string | undefined, more: Fields = {}): Given => ({
    shoot: { 'status.gardener.version': version, ...more },
  });

  it.each<[string, Given]>([
    ['rollout', on('v1.135.0')],
    ['rollout', on('v1.132.5')],
    ['rollout', on('v1.133.4')],
    ['rollout', on('v1.134.3')],
    ['rollout', on('v1.132.0', { [`${APPS}.zones`]: ['1'] })],
    ['machines', on('v1.132.4')],
    ['machines', on('v1.133.3')],
    ['machines', on('v1.134.2')],
    ['machines', on('v1.131.9')],
    ['machines', on(undefined)],
    ['machines', on('v1.135.0', { [`${APPS}.updateStrategy`]: 'AutoInPlaceUpdate' })],
    ['machines', { chosen: ['m21'] }],
    ['machines', { shoot: null }],
  ])('is %s for %j', (way, given) => {
    expect(setUp(given).next().memo.way).toBe(way);
  });

  it('stays the same when Gardener is upgraded', () => {
    expect(setUp().next({ way: 'machines', removing: 'm11' }).action).toBe('delete');
  });

  it('needs the seed, and Machines that something would replace', () => {
    expect(fleetOf([zonedShoot()]).pool('apps').row.rollRefusal).toContain('seed');
    expect(draftOf({ seed: { m11: { 'metadata.ownerReferences': [] } } }).roll).toContain('m11');
  });

  it('reads the Machines from the seed', () => {
    expect(setUp().procedure.needs).toMatchObject({
      members: {
        near: { server: 'seed', namespace: NAMESPACE },
        labelSelector: expect.stringContaining('-z3)'),
      },
    });
  });
});

describe('the plan', () => {
  it('shows the dip of zones that get no surge, and of one by one', () => {
    expect(setUp().plan()).toMatchObject({
      batch: 3,
      lowestCapacity: 4,
      highestCapacity: 7,
      drainer: 'forces',
      checks: [],
    });
    expect(setUp({ shoot: OLD }).plan()).toMatchObject({
      batch: 1,
      lowestCapacity: 5,
      drainer: 'forces',
      checks: [],
    });
  });

  const REFUSALS: [string, Given][] = [
    ['frozen', { seed: { set2: { 'metadata.labels.freeze': 'True' } } }],
    ['frozen', { seed: { z3: { 'status.conditions': [condition('Frozen', 'True')] } } }],
    [
      'control-plane-down',
      { shoot: { 'status.conditions': [condition('ControlPlaneHealthy', 'False')] } },
    ],
    ['paused', { shoot: { 'spec.hibernation.enabled': true } }],
    ['paused', { shoot: { 'status.hibernated': true } }],
    ['paused', { seed: { z1: { 'spec.paused': true } } }],
    ['deleting', { shoot: LEAVING }],
    ['failed', { shoot: { [STATE]: 'Failed' } }],
    ['failed', { shoot: { [STATE]: 'Error' } }],
    ['gardener-busy', { shoot: { [STATE]: 'Processing' } }],
    ['gardener-busy', { shoot: { [OPERATION]: 'rotate-ca-start' } }],
    ['gardener-busy', { shoot: { 'metadata.generation': 2, 'status.observedGeneration': 1 } }],
    ['gardener-busy', { shoot: PENDING }],
    ['already-changing', { seed: { z1: { [STAMP]: 'now' } } }],
    ['already-changing', { seed: { m32: { 'spec.class.name': 'old' } } }],
    ['not-synced', { shoot: { [`${APPS}.machine.type`]: 'Standard_D4s_v5' } }],
    ...['True', 'true', '1'].map((value) => [
      'no-drain',
      { seed: { m11: { 'metadata.labels.force-deletion': value } } },
    ]),
  ];

  it.each(REFUSALS)('refuses, and begins nothing, as %s: %j', (code, given) => {
    for (const shoot of [{ ...given.shoot }, { ...given.shoot, ...OLD }]) {
      expect(codes({ ...given, shoot })).toEqual([`refuse ${code}`]);
      expect(setUp({ ...given, shoot }).next().action).toMatch(/wait|block|fail/);
    }
  });

  const lone = { z2: { 'spec.replicas': 1 }, m22: null };
  const confined = { 'spec.maintenance.confineSpecUpdateRollout': true };

  it.each<[string[], Given]>([
    [['warn single-node-zone'], { seed: lone }],
    [[], { seed: lone, shoot: { [`${APPS}.maxSurge`]: 3 } }],
    [['warn single-node-zone'], { seed: lone, chosen: ['m21'] }],
    [[], { seed: lone, chosen: ['m11'] }],
    [['warn releases-edits'], { shoot: confined }],
    [['refuse change-waits'], { shoot: confined, method: 'follow' }],
    [['warn shoot-unchecked'], { shoot: null }],
    [
      ['refuse gardener-busy', 'warn shoot-unchecked'],
      { shoot: null, seed: { worker: { [STATE]: 'Processing' } } },
    ],
    [[], { seed: { m21: UNREADY }, chosen: ['m21'] }],
    [['refuse pool-health'], { seed: { m21: UNREADY }, chosen: ['m11'] }],
  ])('says %j for %j', (expected, given) => {
    expect(codes(given)).toEqual(expected);
  });
});

describe('a rollout', () => {
  it('is asked for together with a mark', () => {
    expect(setUp().next({ way: 'rollout' }).patch.metadata.annotations).toEqual({
      'gardener.cloud/operation': 'rollout-workers=apps',
      'rollcall/last-rollout': 'r1/apps',
    });
  });

  it.each<[string, Given]>([
    ['the mark', { shoot: { 'metadata.annotations.rollcall/last-rollout': 'r1/apps' } }],
    ['the operation', { shoot: { [OPERATION]: 'rollout-workers=apps' } }],
    ['the status', { shoot: PENDING }],
    [
      'the templates',
      { seed: { z1: { [STAMP]: 'a' }, z2: { [STAMP]: 'a' }, z3: { [STAMP]: 'a' } } },
    ],
    ['the result', { seed: GONE }],
  ])('is recognised after a crash by %s', (_name, given) => {
    expect(setUp(given).next({ way: 'rollout' }).memo.sentAt).toBe(String(NOW));
  });

  it("is not mistaken for an earlier roll's", () => {
    const shoot = { 'metadata.annotations.rollcall/last-rollout': 'r0/apps' };
    expect(setUp({ shoot }).next({ way: 'rollout' }).action).toBe('write');
  });

  it.each<[string, Given, Memo, DesiredState, object]>([
    ['held back by a pause', {}, { way: 'rollout' }, 'pause', { action: 'wait', underWay: false }],
    ['not pausable later', {}, SENT, 'pause', { action: 'block' }],
    [
      'not done before its operation',
      { shoot: PENDING, seed: GONE },
      SENT,
      'run',
      { holdsSurge: true },
    ],
    [
      "held while Gardener retries its Worker's wait",
      {
        shoot: {
          [STATE]: 'Error',
          'status.lastErrors': [{ description: 'Waiting until machines are available (5/6)...' }],
        },
        seed: GONE,
      },
      SENT,
      'run',
      { holdsSurge: true },
    ],
    [
      'blocked by a failure',
      { shoot: { [STATE]: 'Failed' } },
      SENT,
      'run',
      { blocker: { code: 'operation-failed' } },
    ],
    [
      'never repeated',
      {},
      { ...SENT, sentAt: '1' },
      'run',
      { message: expect.stringContaining('has not replaced m11') },
    ],
    [
      'not finished by hibernation',
      { shoot: { 'status.hibernated': true }, seed: GONE },
      SENT,
      'run',
      { action: 'fail' },
    ],
  ])('is %s', (_name, given, memo, desiredState, step) => {
    expect(setUp(given).next(memo, desiredState)).toMatchObject(step);
  });

  it('shows as a change when it was begun elsewhere', () => {
    const draft = draftOf({ seed: { z1: { [STAMP]: 'now' } } });
    expect(draft.changing).toBe(true);
    expect(draft.members.filter((one) => one.differences?.length).map((one) => one.name)).toEqual([
      'm11',
      'm12',
    ]);
  });
});

describe('one by one', () => {
  const next = (given: Given, desiredState?: DesiredState) =>
    setUp({ ...given, shoot: OLD }).next({}, desiredState);
  const cordoned = { nodes: reading([{ name: 'm32', unschedulable: true } as any]) };

  it.each<[string, Given]>([
    ['m11', {}],
    ['m22', { seed: { m22: UNREADY, z2: { 'status.availableReplicas': 1 } } }],
    ['m32', { world: cordoned }],
    [
      'm12',
      { seed: { m11: null, z1: { 'spec.replicas': 1 } }, acknowledged: ['single-node-zone'] },
    ],
  ])('takes %s first of %j', (name, given) => {
    expect(next(given).memo.removing).toBe(name);
  });

  it.each<[string, Given]>([
    ['a Machine is leaving', { seed: { m11: LEAVING } }],
    ['a zone is short', { seed: { m11: null } }],
    ['a replica is not yet available', { seed: { z3: { 'status.availableReplicas': 1 } } }],
    ['the autoscaler has asked for more', { seed: { z3: { 'spec.replicas': 3 } } }],
    ['the autoscaler is about to remove one', { seed: { z3: { 'spec.replicas': 1 } } }],
    ['a neighbour is cordoned', { chosen: ['m11'], world: cordoned }],
  ])('waits while %s', (_name, given) => {
    expect(next(given).action).toBe('wait');
  });

  it('stops at two unready originals, and for a pause', () => {
    expect(next({ seed: { m11: UNREADY, m21: UNREADY } }).action).toBe('block');
    expect(next({}, 'pause').action).toBe('wait');
  });
});

it.each([
  ['one by one', OLD, { m11: null, z1: { 'spec.replicas': 1 } }],
  ['a rollout', {}, { m21: null, z2: { 'spec.replicas': 1 } }],
])('%s spares a zone that has since shrunk to one node, unless accepted', (_name, shoot, seed) => {
  expect(setUp({ shoot, seed }).next()).toEqual({
    action: 'block',
    message: expect.stringContaining('Pods that must run in one zone would stop'),
  });
  expect(setUp({ shoot, seed, acknowledged: ['single-node-zone'] }).next().action).toBe('remember');
});

it("names a shoot's kubeconfig only where Gardener keeps one", () => {
  const secretOf = (fields: Fields) =>
    fleetOf([zonedShoot(fields)]).projected[0]!.draft.kubeconfigSecret;
  expect(secretOf({})).toBeNull();
  expect(secretOf({ 'spec.kubernetes.enableStaticTokenKubeconfig': true })).toEqual({
    namespace: 'garden-shop',
    name: 'prod.kubeconfig',
    key: 'kubeconfig',
  });
});

describe('dead Machines', () => {
  const SILENT = { ...UNREADY, 'status.conditions': [condition('Ready', 'Unknown')] };
  const dead = ['m11', 'm12', 'm21'];
  const rollOf = (seed: Given['seed'], shoot: Fields = {}) => {
    const draft = draftOf({
      shoot,
      seed: { m11: SILENT, m12: SILENT, m21: SILENT, m31: SILENT, ...seed },
    });
    const procedure = (draft.roll as RollMethod)(orderOf(draft, dead, dead)) as RollProcedure;
    const live = { object: draft.object, serverTime: NOW };
    return { plan: procedure.plan(live), step: procedure.next(live, {}, 'run') };
  };

  it('go beside other dead ones, though the Shoot has failed for want of them', () => {
    const { plan, step } = rollOf({}, { [STATE]: 'Failed' });
    expect(plan).toMatchObject({ checks: [], batch: 2, lowestCapacity: 2 });
    expect(step).toMatchObject({ memo: { removing: 'm11' } });
  });

  it('leave one to a zone, so that it is not frozen', () => {
    const leaving = { ...SILENT, ...LEAVING };
    expect(rollOf({ m11: leaving }).step).toMatchObject({ memo: { removing: 'm21' } });
    expect(rollOf({ m11: leaving, m21: leaving }).step.action).toBe('wait');
  });

  it('stay where nothing would replace them', () => {
    expect(rollOf({ z1: { 'metadata.labels.freeze': 'True' } }).step.action).toBe('block');
  });
});
