import type { Health, PoolProgress, RollState, RollSummary } from '@rollcall/model';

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

export type RunningRoll = PoolProgress & { rollId: string };

/** The rolls under way, by the id of each pool and each cluster that they touch. */
export function runningRolls(rolls: RollSummary[]): Map<string, RunningRoll> {
  const running = new Map<string, RunningRoll>();
  for (const roll of rolls.filter(isUnderWay)) {
    for (const pool of roll.pools.filter(isUnderWay)) {
      for (const id of [pool.poolId, pool.clusterId]) {
        if (!running.has(id)) running.set(id, { ...pool, rollId: roll.id });
      }
    }
  }
  return running;
}
