import { capiFixtures, fleetOf } from '@rollcall/providers/testing';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { blocked, failed, RUNNING, SUCCEEDED } from '../explain/status.ts';
import { isBetweenWaves, statusOf, withPoolStatus, withStart, withStatus } from '../run/settle.ts';
import { afterSoak, judgeGone, judgeSoak } from '../run/soak.ts';
import { NOT_BEGUN } from './record-shapes.ts';
import { holdsPool, DEFAULT_PACING, turnsOf, waveAt, wavesOf, desiredStateOf } from './waves.ts';

const at = (seconds) => new Date(Date.UTC(2026, 11, 1, 12, 0, seconds)).toISOString();
const CANCELLED = { state: 'cancelled', message: null };

/** Each letter is a pool's cluster. */
function rollOf(clusters, given) {
  const pacing = { ...DEFAULT_PACING, ...given };
  const pools = clusters.split('').map((clusterId, place) => ({
    poolId: `p${place}`,
    name: `p${place}`,
    clusterName: 'p',
    clusterId,
    wave: waveAt(place, pacing),
    turn: NOT_BEGUN,
  }));
  return { pacing, pools, wave: 0, wish: 'run', state: 'pending', finishedAt: null, events: [] };
}

function step(roll, statuses, seconds = 0, soak = []) {
  let next = roll;
  for (const [poolId, status] of Object.entries(statuses))
    next = withPoolStatus(withStart(next, poolId, at(seconds)), poolId, status, at(seconds));
  if (isBetweenWaves(next)) next = afterSoak(next, soak, at(seconds));
  const status = statusOf(next);
  return status ? withStatus(next, status, at(seconds)) : next;
}

const turns = (roll) => turnsOf(roll).map(({ poolId }) => poolId);
const states = (roll) => wavesOf(roll).map(({ state }) => state);

test('a canary, then waves of the size asked for', () => {
  expect(wavesOf(rollOf('abcdef', { canary: 1, waveSize: 3 }))).toMatchObject([
    { name: 'Canary', poolIds: ['p0'] },
    { name: 'Wave 2', poolIds: ['p1', 'p2', 'p3'] },
    { name: 'Wave 3', poolIds: ['p4', 'p5'] },
  ]);
});

test('a roll whose first pool was done in one step is no longer pending', () => {
  expect(step(rollOf('ab', {}), { p0: SUCCEEDED }).state).toBe('running');
});

test('the next wave waits for the soak, for a resume, and for an unready replacement', () => {
  const soaking = step(rollOf('ab', { canary: 1, soakSeconds: 30 }), { p0: SUCCEEDED });
  expect(states(soaking)).toEqual(['soaking', 'waiting']);
  expect(turns(step(soaking, {}, 29))).toEqual([]);
  expect(step({ ...soaking, wish: 'pause' }, {}, 30)).toMatchObject({ wave: 0, state: 'paused' });
  expect(step(soaking, {}, 30, [['p0', blocked('Not Ready')]])).toMatchObject({
    wave: 0,
    state: 'blocked',
  });
  expect(turns(step(soaking, {}, 30))).toEqual(['p1']);
});

test('a canary that fails its soak ends the roll, even without stopOnFailure', () => {
  const roll = rollOf('ab', { canary: 1, soakSeconds: 30, stopOnFailure: false });
  const ended = step(step(roll, { p0: SUCCEEDED }), {}, 10, [['p0', failed('Node not ready')]]);
  expect(ended).toMatchObject({ state: 'failed', message: 'p0: Node not ready' });
  expect(states(ended)).toEqual(['failed', 'stopped']);
});

test('a failed replacement winds down every pool under way before the roll fails', () => {
  const fatal = { ...blocked('No boot'), isFatal: true };
  const halting = step(rollOf('abc', { concurrency: 2 }), { p0: fatal, p1: RUNNING });
  expect(turns(halting).map((poolId) => desiredStateOf(halting, poolId))).toEqual([
    'cancel',
    'cancel',
  ]);
  expect(step(halting, { p0: CANCELLED }).finishedAt).toBeNull();
  expect(step(halting, { p0: CANCELLED, p1: { ...CANCELLED, message: 'Goes on' } })).toMatchObject({
    state: 'failed',
    message: 'p0: No boot\np1: Goes on',
  });
  expect(desiredStateOf(step(rollOf('a'), { p0: fatal }), 'p0')).toBe('run');
});

test('whatever happens, waves keep their order, their limits and their stop', async () => {
  const pacings = fc.record({
    canary: fc.nat(2),
    waveSize: fc.integer({ min: 1, max: 4 }),
    concurrency: fc.integer({ min: 1, max: 3 }),
    stopOnFailure: fc.boolean(),
  });
  const statuses = fc.constantFrom(
    RUNNING,
    SUCCEEDED,
    SUCCEEDED,
    SUCCEEDED,
    blocked('Held'),
    failed('Broke'),
  );
  const clusters = fc.stringMatching(/^[a-d]{1,8}$/);
  const property = fc.property(
    clusters,
    pacings,
    fc.array(statuses, { maxLength: 20 }),
    (letters, pacing, script) => {
      let roll = rollOf(letters, pacing);
      const failures = [];
      for (let count = 0; !roll.finishedAt; count++) {
        expect(count).toBeLessThan(50);
        const open = turnsOf(roll);
        const mustStop = failures.some(
          ({ wave }) => pacing.stopOnFailure || (pacing.canary && wave === 0),
        );
        expect(open.length).toBeLessThanOrEqual(pacing.concurrency);
        expect(new Set(open.map(({ clusterId }) => clusterId)).size).toBe(open.length);
        expect(open.filter(({ turn }) => mustStop && !turn.startedAt)).toEqual([]);
        const unfinished = roll.pools.filter(({ turn }) => !turn.finishedAt);
        expect(open.filter(({ wave }) => unfinished.some((other) => other.wave < wave))).toEqual(
          [],
        );
        const found = open.map((pool) => [pool, script.shift() ?? SUCCEEDED]);
        failures.push(...found.filter(([, { state }]) => state === 'failed').map(([pool]) => pool));
        roll = step(
          roll,
          Object.fromEntries(found.map(([{ poolId }, status]) => [poolId, status])),
        );
      }
      expect(roll.state).toBe(failures.length > 0 ? 'failed' : 'succeeded');
    },
  );
  await fc.assert(property, { seed: 7655, numRuns: 300 });
});

test.each([
  ['Ready', 'c', 'True', 60, undefined],
  ['not Ready for a minute', 'c', 'False', 1, 'blocked'],
  ['not Ready for long', 'c', 'False', 20, 'failed'],
  ['fine, beside an old Machine that is not', 'spared', 'False', 20, undefined],
])('the soak of a replacement that is %s', (_name, name, status, minutes, state) => {
  const { cluster, condition, deployment, machine } = capiFixtures;
  const conditions = [condition('NodeReady', status, minutes)];
  const machines = ['c', 'spared'].map((one) =>
    machine(one, one === name ? { status: { conditions } } : {}),
  );
  const pool = fleetOf([...cluster(), ...deployment(), ...machines]).pool('shop-md');
  expect(judgeSoak('shop-md', pool, { spared: [{ uid: 'Machine-spared' }] })?.state).toBe(state);
});

test('a soak holds while a health check is taking a replacement away', () => {
  const { cluster, deployment, machine } = capiFixtures;
  const leaving = machine('c', { metadata: { deletionTimestamp: at(0) } });
  const pool = fleetOf([...cluster(), ...deployment(), leaving, machine('d')]).pool('shop-md');
  expect(judgeSoak('shop-md', pool, { spared: [] })?.state).toBe('blocked');
});

test('500 wordy failures add well under half a ConfigMap to a record', () => {
  const words = 'x'.repeat(50_000);
  const blocker = { message: words, evidence: words, facts: [{ label: 'Pod', value: words }] };
  let roll = rollOf('a'.repeat(500), { stopOnFailure: false });
  for (const { poolId } of roll.pools) {
    roll = step(roll, { [poolId]: { ...blocked(words), blocker, isFatal: true } });
    roll = step(roll, { [poolId]: CANCELLED });
  }
  expect(roll.pools.filter(({ turn }) => turn.state === 'failed')).toHaveLength(500);
  expect(roll.pools[499].turn.message).toContain('Check the pool for an extra node');
  expect(JSON.stringify(roll).length).toBeLessThan(450_000);
});

test.each([
  ['the only canary', { canary: 1 }, 'failed'],
  ['one of two canaries', { canary: 2 }, undefined],
  ['a pool of an ordinary wave', { waveSize: 1 }, undefined],
])('the soak of %s, deleted after its turn', (_name, pacing, state) => {
  let roll = rollOf('abc', { ...pacing, soakSeconds: 30 });
  for (const { poolId } of roll.pools.filter(({ wave }) => wave === 0))
    roll = step(roll, { [poolId]: SUCCEEDED });
  expect(judgeGone(roll, 'p0', new Set(['p0']))?.state).toBe(state);
});

test('a roll in stages leaves a pool free that cannot begin, or that queues behind a wait for Git', () => {
  const holds = (own, sibling) => {
    const pools = [own, sibling].map((turn, poolId) => ({
      poolId: String(poolId),
      clusterId: 'shop',
      wave: 0,
      turn: { ...NOT_BEGUN, ...turn },
    }));
    return holdsPool({ wave: 0, stages: [], pools } as any, '0');
  };
  expect(holds({}, { startedAt: 'now' })).toBe(true);
  expect(holds({}, { startedAt: 'now', awaitsGit: true })).toBe(false);
  expect(holds({ state: 'blocked' }, {})).toBe(false);
  expect(holds({ state: 'blocked', startedAt: 'now' }, {})).toBe(true);
});
