import type { Health, PoolProgress, RollState, RollSummary } from '@rollcall/model';
import { capitalise } from '../../shared/format/words.ts';

export const ROLL_TONES: Record<RollState, Health> = {
  pending: 'rolling',
  running: 'rolling',
  paused: 'paused',
  blocked: 'degraded',
  succeeded: 'healthy',
  failed: 'failed',
  cancelled: 'unknown',
};

export function isUnderWay({ state }: { state: RollState }): boolean {
  return state !== 'succeeded' && state !== 'failed' && state !== 'cancelled';
}

/** A paused roll has a message for as long as one of its pools is still changing. */
export function stateWord({
  state,
  message,
  waitingFor,
  isSkipped,
}: Pick<PoolProgress, 'state' | 'message' | 'waitingFor' | 'isSkipped'>): string {
  if (isSkipped && state !== 'succeeded') return isUnderWay({ state }) ? 'Skipping' : 'Skipped';
  if (waitingFor && state !== 'blocked') return 'Waiting';
  return state === 'paused' && message ? 'Pausing' : capitalise(state);
}

export function awaitsApproval({ state, waitingFor }: RollSummary): boolean {
  return waitingFor === 'approval' && state !== 'blocked';
}

/** Why a roll is blocked, waits or has failed. */
export function holdUpOf({ state, message, waitingFor }: RollSummary): string | null {
  return state === 'blocked' || state === 'failed' || waitingFor ? message : null;
}

type RunningRoll = PoolProgress & { rollId: string; begunElsewhere: boolean };

/** The rolls under way, by the id of each pool and each cluster that they touch. */
export function runningRolls(rolls: RollSummary[]): Map<string, RunningRoll> {
  const pools = rolls
    .filter(isUnderWay)
    .flatMap(({ id: rollId, begunElsewhere, pools: all }) =>
      all.filter(isUnderWay).map((pool) => ({ ...pool, rollId, begunElsewhere })),
    );
  const running = new Map<string, RunningRoll>();
  const rank = (pool: RunningRoll): number =>
    pool.begunElsewhere ? 2 : Number(pool.state === 'pending');
  for (const pool of pools.toSorted((a, b) => rank(a) - rank(b))) {
    for (const id of [pool.poolId, pool.clusterId]) if (!running.has(id)) running.set(id, pool);
  }
  return running;
}
