import { expect, test } from 'vitest';
import { DEFAULT_PACING } from '../records/waves.ts';
import { estimate } from './estimate.ts';
import { stage } from './stages.ts';

const NOW = Date.parse('2027-01-04T09:00:00Z');

const candidates = [
  ['pay', 'prod'],
  ['odd', null],
  ['try', 'staging'],
  ['sick', 'dev', 'failed'],
  ['toy', 'dev'],
].flatMap(([name, environment, health = 'healthy']) =>
  ['cp', 'md'].map((pool) => ({
    row: {
      name: `${name}-${pool}`,
      clusterId: name,
      running: { images: [], versions: [], sizes: [] },
    },
    cluster: { id: name, name, environment, health, labels: {} },
    needsApproval: false,
  })),
);

function staged(request, given = candidates) {
  const { pools, stages } = stage(given, request, DEFAULT_PACING, NOW);
  return stages?.map((one, wave) => ({
    ...one,
    pools: pools
      .filter((pool) => pool.wave === wave)
      .map(({ candidate }) => candidate.row.name)
      .join(),
  }));
}

test('a goal goes through a healthy canary, dev, stage and prod, and the unknown go with prod', () => {
  expect(staged({ goal: {} })).toMatchObject([
    { name: 'Canary', isCanary: true, pools: 'toy-cp,toy-md' },
    { name: 'dev', pools: 'sick-cp,sick-md' },
    { name: 'stage', pools: 'try-cp,try-md' },
    { name: 'prod', pools: 'pay-cp,pay-md,odd-cp,odd-md' },
  ]);
});

test.each([
  ['another dev cluster', ['toy'], 'sick'],
  ['a stage cluster', ['toy', 'sick'], 'try'],
  ['none in production', ['toy', 'sick', 'try'], 'toy'],
])('for a canary that would replace no node, it takes %s', (_title, kept, canary) => {
  const given = candidates.map((one) => ({ ...one, keepsNodes: kept.includes(one.cluster.id) }));
  expect(staged({ goal: {} }, given)[0].pools).toBe(`${canary}-cp,${canary}-md`);
});

test("pools that no stage takes go last, behind the last stage's gates", () => {
  expect(
    staged({ stages: [{ filter: 'env:qa' }, { filter: 'env:prod', approval: true }] }),
  ).toMatchObject([
    { name: 'env:prod', needsApproval: true },
    { name: 'The rest', needsApproval: true },
  ]);
});

test('a request with no gate has no stages, unless a cluster requires an approval', () => {
  expect(staged({})).toBeUndefined();
  expect(staged({}, [{ ...candidates[0], needsApproval: true }])).toMatchObject([
    { name: 'Wave 1', needsApproval: true },
  ]);
});

test.each([
  [{ notBefore: 'tonight' }, /time with its zone/],
  [{ notBefore: '2027-01-05T01:00:00' }, /time with its zone/],
  [{ stages: [{ filter: 'evn:dev' }] }, /no field “evn”/],
  [{ stages: [{ filter: 'env:qa', windows: [{ timeZone: 'Mars' }] }] }, /not a time zone/],
  [{ stages: [{}], pacing: { canary: 1 } }, /not both/],
])('%j is refused', (request, message) => {
  expect(() => staged(request)).toThrow(message);
});

test('an estimate follows soaks, and stops when a window closes', () => {
  const windows = [{ days: ['tue', 'wed'], start: '01:00', end: '02:00', timeZone: 'UTC' }];
  const stages = [
    { concurrency: 2, soakSeconds: 7200, windows: [] },
    { concurrency: 1, soakSeconds: 60, windows },
  ];
  const pool = (wave, clusterId, instances) => ({
    wave,
    clusterId,
    instances,
    batch: 1,
    stopsAtWindow: true,
  });
  const pools = [pool(0, 'a', 3), pool(0, 'a', 1), pool(0, 'b', 2), pool(1, 'c', 8)];
  expect(estimate(pools, (wave) => stages[wave], NOW).stages).toMatchObject([
    {
      from: '2027-01-04T09:00:00.000Z',
      to: '2027-01-04T09:40:00.000Z',
      soakUntil: '2027-01-04T11:40:00.000Z',
    },
    { from: '2027-01-05T01:00:00.000Z', to: '2027-01-06T01:20:00.000Z' },
  ]);
  const [free, held] = estimate(pools, (wave) => stages[wave], NOW).stages;
  const span = (day, from, to) => ({
    from: `2027-01-0${day}T${from}:00.000Z`,
    to: `2027-01-0${day}T${to}:00.000Z`,
  });
  expect([free.runs, free.windows]).toEqual([[span(4, '09:00', '09:40')], []]);
  expect(held.runs).toEqual([span(5, '01:00', '02:00'), span(6, '01:00', '01:20')]);
  expect(held.windows).toEqual([span(5, '01:00', '02:00'), span(6, '01:00', '02:00')]);
});

test('in an upgrade, no pool is given an earlier stage than its control plane', () => {
  const cluster = candidates.slice(0, 2).map((one, place) => ({
    ...one,
    row: { ...one.row, role: place === 0 ? 'control-plane' : 'worker' },
  }));
  const stages = [{ filter: 'role:worker' }, { name: 'Later' }];
  const names = (goal) => staged({ stages, goal }, cluster).map(({ pools }) => pools);
  expect(names({ image: 'newest' })).toHaveLength(2);
  expect(names({ version: '1.35' })).toHaveLength(1);
});
