import { expect, test } from 'vitest';
import { NOT_BEGUN } from '../records/record-shapes.ts';
import { DEFAULT_PACING } from '../records/waves.ts';
import { followUpsOf } from './follow-ups.ts';
import { stage } from './stages.ts';

const windows = [{ days: ['tue'], start: '01:00', end: '05:00', timeZone: 'UTC' }];
const PROD = { name: 'prod', approval: true, windows };
const candidates = ['dev-a', 'dev-b', 'prod-a', 'prod-b'].map((id) => ({
  row: { id, name: id, clusterId: id, running: { images: [], versions: [], sizes: [] } },
  cluster: { id, name: id, environment: id.split('-')[0], health: 'healthy', labels: {} },
  needsApproval: false,
}));

/** A roll that ended with only these pools done. */
function ended(request, done, changedFrom) {
  const first = stage(candidates, request, DEFAULT_PACING, 0);
  const { stages, notBefore, windows: weekly } = request;
  return {
    ...request,
    scope: 'all',
    pacing: DEFAULT_PACING,
    finishedAt: '2027-01-05T02:00:00Z',
    stages: first.stages,
    asked: { stages, notBefore, windows: weekly },
    pools: first.pools.map(({ candidate: { row }, wave }) => ({
      poolId: row.id,
      clusterId: row.clusterId,
      wave,
      changedFrom,
      turn: { ...NOT_BEGUN, state: done.includes(row.id) ? 'succeeded' : 'cancelled' },
    })),
  };
}

function stageOfEach(request) {
  const left = candidates.filter(({ row }) => request.poolIds.includes(row.id));
  const again = stage(left, request, DEFAULT_PACING, 0);
  return Object.fromEntries(
    again.pools.map(({ candidate, wave }) => [candidate.row.id, again.stages[wave]]),
  );
}

const retried = (stages, done) =>
  stageOfEach(followUpsOf(ended({ stages }, done), () => undefined, {}).retry);

const ALL = candidates.map(({ row }) => row.id);
const SAVED = () => ({ change: { isSaved: true } });
const size = (value) => ({ field: 'size', value });
const version = (value) => ({ field: 'version', value });

test('a rollback keeps the approvals and windows of its pools, and no start time', () => {
  const notBefore = '1970-02-01T00:00:00Z';
  const stages = [{ canary: 1 }, { filter: 'env:dev' }, { ...PROD, notBefore }];
  const roll = ended({ stages, notBefore, change: size('new') }, ALL, size('old'));
  const { rollbacks } = followUpsOf(roll, SAVED, {});
  expect(rollbacks).toMatchObject([
    { change: size('old'), poolIds: ['dev-a', 'dev-b', 'prod-b', 'prod-a'] },
  ]);
  expect(stageOfEach(rollbacks[0])).toMatchObject({
    'dev-a': { isCanary: true, notBefore: null },
    'dev-b': { needsApproval: false, windows: [] },
    'prod-a': { needsApproval: true, windows, notBefore: null },
  });
});

test("a goal's rollback goes through the stages that the goal had by default", () => {
  const roll = ended({ goal: { size: 'new' }, windows }, ALL, size('old'));
  expect(stageOfEach(followUpsOf(roll, SAVED, {}).rollbacks[0])).toMatchObject({
    'dev-a': { name: 'Canary', windows },
    'prod-a': { name: 'prod', windows },
  });
});

test.each([
  ['v1.33.6', 'capz', 'MachineDeployment', true],
  ['v1.34.2', 'capz', 'MachineDeployment', false],
  ['v1.33.6', 'capz', 'Cluster', false],
  ['v1.33.6', 'aks', 'MachinePool', false],
  ['v1.33.6', 'gardener', 'Shoot', false],
])('from %s, %s can take a %s back to v1.33.5: %s', (to, provider, kind, isOffered) => {
  const roll = ended({ change: version(to) }, ALL, version('v1.33.5'));
  const actions = () => [{ name: 'version', target: { kind } }];
  const fleet = { pool: () => ({ cluster: { row: { provider } }, draft: { actions } }) };
  const { rollbacks, note } = followUpsOf(roll, SAVED, fleet);
  expect([rollbacks.length, note]).toEqual(
    isOffered ? [1, undefined] : [0, expect.stringContaining('4 pools cannot be rolled back')],
  );
});

test('a retry does not make a canary of a pool that was behind an approval and a window', () => {
  const gated = { needsApproval: true, windows };
  const pools = { 'prod-a': gated, 'prod-b': gated };
  expect(retried([{ canary: 2 }, PROD], ['dev-a', 'dev-b'])).toMatchObject(pools);
  expect(retried([{ canary: 2 }, PROD], ['dev-a'])).toMatchObject({
    ...pools,
    'dev-b': { isCanary: true },
  });
});

test('each canary stage keeps its own count, and the last still gates the rest', () => {
  const stages = [{ filter: 'env:stage' }, { canary: 2 }, { ...PROD, canary: 1 }];
  expect(retried(stages, ['dev-a', 'dev-b'])).toMatchObject({
    'prod-a': { isCanary: true, needsApproval: true },
    'prod-b': { isCanary: false, needsApproval: true },
  });
  expect(retried(stages, ['dev-a', 'dev-b', 'prod-a'])).toMatchObject({
    'prod-b': { isCanary: false, needsApproval: true },
  });
});

test('pools whose image Azure chose are said to have no way back', () => {
  const roll = ended({ goal: { image: 'newest' } }, []);
  Object.assign(roll.pools[0], {
    goal: { pinned: false },
    turn: { state: 'succeeded', startedAt: '2027-01-05T01:00:00Z' },
  });
  expect(followUpsOf(roll, () => undefined, {}).note).toMatch(/^1 pool cannot be rolled back/);
});
