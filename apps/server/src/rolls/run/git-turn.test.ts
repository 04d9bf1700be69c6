import { expect, test } from 'vitest';
import { RUNNING } from '../explain/status.ts';
import { waitingOf, withGates } from '../records/gates.ts';
import { NOT_BEGUN } from '../records/record-shapes.ts';
import { DEFAULT_PACING, desiredStateOf, waveStage } from '../records/waves.ts';
import { withEarlyMerges } from './git-turn.ts';
import { withPoolStatus } from './settle.ts';

const at = (time) => `2027-01-05T${time}:00.000Z`;
const windows = [{ days: ['tue'], start: '01:00', end: '05:00', timeZone: 'UTC' }];
const pool = (poolId, wave, turn) => ({
  poolId,
  name: poolId,
  clusterName: poolId,
  clusterId: poolId,
  wave,
  git: { tool: 'Flux' },
  turn: { ...NOT_BEGUN, ...turn },
});
const roll = {
  wish: 'run',
  wave: 0,
  finishedAt: null,
  events: [],
  pacing: DEFAULT_PACING,
  change: { field: 'image', value: '2027.1.1' },
  stages: [{ ...waveStage(0, DEFAULT_PACING), windows }],
  pools: [pool('a', 0, { startedAt: at('01:00') }), pool('b', 1)],
};

test('a pool asks for its merge only inside its window, though its rollout could not be stopped', () => {
  const waiting = withPoolStatus(roll, 'a', { ...RUNNING, awaitsGit: true }, at('01:00'));
  expect(waitingOf(withGates(waiting, Date.parse(at('02:00')))).for).toBe('git');
  const closed = withGates(waiting, Date.parse(at('06:00')));
  expect([waitingOf(closed).for, desiredStateOf(closed, 'a')]).toEqual(['window', 'pause']);
  expect(waitingOf(withGates(closed, Date.parse('2027-01-12T01:00Z'))).for).toBe('git');
  const arrived = withPoolStatus(waiting, 'a', RUNNING, at('03:00'));
  expect(waitingOf(withGates(arrived, Date.parse(at('06:00'))))).toBeNull();
});

test('a merge for a later stage is reported once, and one that is due is not', () => {
  const fleetOn = (version) => ({ poolRow: () => ({ image: `ubuntu · ${version}` }) });
  expect(withEarlyMerges(roll, fleetOn('2026.11.2'), at('02:00'))).toBe(roll);
  const said = withEarlyMerges(roll, fleetOn('2027.1.1'), at('02:00'));
  expect(said.events).toMatchObject([{ level: 'warning', message: expect.stringMatching(/^b: /) }]);
  expect(withEarlyMerges(said, fleetOn('2027.1.1'), at('03:00'))).toBe(said);
});
