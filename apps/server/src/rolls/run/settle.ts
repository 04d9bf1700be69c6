import type { Blocker, RollEvent } from '@rollcall/model';
import { fullPoolName } from '@rollcall/model/words';
import { plural, present } from '@rollcall/providers';
import {
  blocked,
  failed,
  isFinal,
  PAUSED,
  PENDING,
  RUNNING,
  SUCCEEDED,
  type RollStatus,
} from '../explain/status.ts';
import { FOR_GIT, waitingOf } from '../records/gates.ts';
import type { PlannedPool, RollRecord, Turn } from '../records/record-shapes.ts';
import { withEvents } from '../records/records.ts';
import { byWave, hasFailed, stopperOf, stageOf, turnsOf } from '../records/waves.ts';

// How a roll's record follows from what its pools' steps found.

const ANNOUNCEMENTS: Record<RollStatus['state'], Pick<RollEvent, 'level' | 'message'>> = {
  pending: { level: 'info', message: 'Waiting' },
  running: { level: 'info', message: 'Running' },
  paused: { level: 'warning', message: 'Paused' },
  blocked: { level: 'warning', message: 'Blocked' },
  succeeded: { level: 'success', message: 'Succeeded' },
  failed: { level: 'error', message: 'Failed' },
  cancelled: { level: 'warning', message: 'Cancelled' },
};

/** Upstream's words can be of any length, and a record cannot. */
const LONGEST_MESSAGE = 3000;
const LONGEST_FIELD = 1000;
const MOST_TOLD_IN_FULL = 10;

export function withStart(roll: RollRecord, poolId: string, at: string): RollRecord {
  const pool = roll.pools.find((one) => one.poolId === poolId);
  if (!pool || pool.turn.startedAt || pool.turn.finishedAt) return roll;
  const waves = byWave(roll.pools);
  const peers = waves[pool.wave] ?? [];
  const isFirst = waves.length > 1 && peers.every(({ turn }) => !turn.startedAt);
  const message = `${stageOf(roll, pool.wave).name} started: ${plural(peers.length, 'pool')}`;
  return withTurn(roll, pool, { startedAt: at }, isFirst ? [{ at, level: 'info', message }] : []);
}

export function withPoolStatus(
  roll: RollRecord,
  poolId: string,
  status: RollStatus,
  at: string,
): RollRecord {
  const pool = roll.pools.find((one) => one.poolId === poolId);
  if (!pool || roll.finishedAt) return roll;
  const { turn } = pool;
  // Only a soak reopens a pool, to fail it.
  if (turn.finishedAt && (turn.state !== 'succeeded' || status.state !== 'failed')) return roll;
  const said = status.message?.slice(0, LONGEST_MESSAGE) ?? null;
  // A pool on its own harms no other, so it waits for a person.
  const failure =
    turn.failure ?? (status.isFatal && !turn.skipped && roll.pools.length > 1 ? said : null);
  const isGivenUp = failure !== null && isFinal(status.state);
  const next: Partial<Turn> = {
    state: isGivenUp ? 'failed' : status.state,
    message: isFinal(status.state)
      ? present([failure ?? turn.skipped, said]).join('\n') || null
      : said,
    blocker: (failure && turn.blocker) || (status.blocker ? clipped(status.blocker) : null),
    finishedAt: isFinal(status.state) ? (turn.finishedAt ?? at) : null,
    failure,
    ...gitWaiting(turn, status),
    ...((status.isLent || turn.isLent) && { isLent: status.isLent ?? false }),
  };
  const told = roll.pools.filter((one) => one.turn.finishedAt && one.turn.message).length;
  if (next.finishedAt && told >= MOST_TOLD_IN_FULL)
    Object.assign(next, { message: shortened(next.message ?? null), blocker: null, failure: null });
  const isNews = next.state === 'failed' && roll.pools.length > 1;
  const message = `${fullPoolName(pool)} failed: ${firstLine(next.message)}`;
  return withTurn(roll, pool, next, isNews ? [{ at, level: 'error', message }] : []);
}

function gitWaiting({ awaitsGit, waiting, skipped }: Turn, status: RollStatus): Partial<Turn> {
  if (status.awaitsGit && !skipped) return { awaitsGit: true, waiting: waiting ?? FOR_GIT };
  return awaitsGit ? { awaitsGit: false, ...(waiting?.for === 'git' && { waiting: null }) } : {};
}

export function withNextWave(roll: RollRecord, wave: number, at: string): RollRecord {
  if (roll.wave !== wave || roll.wish !== 'run' || roll.finishedAt) return roll;
  const { name, soakSeconds } = stageOf(roll, wave);
  const event: RollEvent = roll.pools.some((pool) => pool.wave === wave && hasFailed(pool))
    ? { at, level: 'warning', message: `${name} ended with a failure` }
    : {
        at,
        level: 'success',
        message: `${name} ${soakSeconds ? 'passed its soak' : 'done'}`,
      };
  return { ...roll, wave: wave + 1, events: withEvents(roll.events, [event]) };
}

/** Whether every pool of the wave has ended, and another wave is to follow. */
export function isBetweenWaves(roll: RollRecord): boolean {
  return (
    roll.pools.every(({ wave, turn }) => wave !== roll.wave || turn.finishedAt) &&
    statusOf(roll) === null
  );
}

/** Null between waves, and until a pool has something to say. */
export function statusOf(roll: RollRecord): RollStatus | null {
  const turns = turnsOf(roll);
  if (turns.length === 0) return ending(roll) ?? (waitingOf(roll) && waitingStatus(roll));
  const states = turns.map(({ turn }) => turn.state);
  const held = turns.find(({ turn }) => turn.state === 'blocked');
  if (held) return blocked(held.turn.message ?? '');
  if (states.every((state) => state === 'paused'))
    return {
      ...PAUSED,
      message: present(turns.map(({ turn }) => turn.message)).join('\n') || null,
    };
  // A pool can end in its first step, and never be seen running.
  const hasBegun =
    roll.state === 'pending' && roll.pools.some(({ turn }) => turn.state === 'succeeded');
  return hasBegun || states.includes('running') ? RUNNING : null;
}

function waitingStatus({ wish, pools }: RollRecord): RollStatus {
  if (wish === 'pause') return PAUSED;
  return pools.some(({ turn }) => turn.startedAt) ? RUNNING : PENDING;
}

function ending(roll: RollRecord): RollStatus | null {
  const { pools, wish } = roll;
  const stopper = stopperOf(roll);
  if (!stopper && wish !== 'cancel' && pools.some(({ turn }) => !turn.finishedAt)) return null;
  const told = [
    ...pools.filter(hasFailed),
    ...pools.filter(({ turn }) => turn.state === 'cancelled' && turn.message),
  ].map((pool) =>
    pools.length > 1 ? `${fullPoolName(pool)}: ${pool.turn.message}` : pool.turn.message,
  );
  const message = told.join('\n').slice(0, LONGEST_MESSAGE);
  const wanted = pools.filter(({ turn }) => !turn.skipped || turn.state !== 'cancelled');
  if (wanted.length === 0) return { state: 'cancelled', message };
  if (wanted.every(({ turn }) => turn.state === 'succeeded'))
    return { ...SUCCEEDED, message: message || null };
  return wish === 'cancel' && !stopper
    ? { state: 'cancelled', message: message || null }
    : failed(message);
}

export function withStatus(roll: RollRecord, status: RollStatus, at: string): RollRecord {
  if (roll.finishedAt) return roll;
  const { state } = status;
  const doubt = roll.wish === 'pause' && state === 'blocked' && 'The pause is not confirmed.';
  const message = present([doubt, status.message]).join(' ') || null;
  const { level, message: headline } = ANNOUNCEMENTS[state];
  const isPausing = state === 'paused' && message !== null;
  const hasSettled =
    state === 'paused' && !isPausing && roll.state === state && roll.message !== null;
  const event = {
    at,
    level,
    message: present([isPausing ? 'Pausing' : headline, firstLine(message)]).join(': '),
  };
  // A pool's beginning is announced already.
  const isNews = roll.state !== state && (roll.state !== 'pending' || state !== 'running');
  return {
    ...roll,
    state,
    message,
    finishedAt: isFinal(state) ? at : null,
    events: withEvents(roll.events, isNews || hasSettled ? [event] : []),
  };
}

function withTurn(
  roll: RollRecord,
  pool: PlannedPool,
  change: Partial<Turn>,
  events: RollEvent[],
): RollRecord {
  return {
    ...roll,
    pools: roll.pools.map((one) =>
      one === pool ? { ...one, turn: { ...one.turn, ...change } } : one,
    ),
    events: withEvents(roll.events, events),
  };
}

function clipped(blocker: Blocker): Blocker {
  return {
    ...blocker,
    message: blocker.message.slice(0, LONGEST_FIELD),
    evidence: blocker.evidence?.slice(0, LONGEST_FIELD) ?? null,
    facts: blocker.facts
      .slice(0, 6)
      .map(({ label, value }) => ({ label, value: value.slice(0, 320) })),
  };
}

/** What is left behind comes last in a message, so a cut must not pass for the whole. */
function shortened(message: string | null): string | null {
  const line = firstLine(message) ?? null;
  return line === message
    ? line
    : `${line}… Check the pool for an extra node, a pause or a cordon.`;
}

function firstLine(message: string | null | undefined): string | undefined {
  return message?.split('\n')[0]?.slice(0, 200);
}
