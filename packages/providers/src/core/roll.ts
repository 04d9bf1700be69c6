import type { PoolPlan, RollCheck } from '@rollcall/model';
import type { JsonRecord } from './json.ts';
import type { FleetObject } from './object.ts';

export type Check = Omit<RollCheck, 'poolId'>;

export interface ProcedurePlan extends Pick<
  PoolPlan,
  'batch' | 'lowestCapacity' | 'highestCapacity' | 'steps' | 'pause' | 'cancel'
> {
  checks: Check[];
}

export interface LiveOwner {
  /** The pool's object, read from the API server a moment ago. */
  object: FleetObject;
  /** The API server's clock at that read. */
  serverTime: number;
}

/** What a procedure remembers between steps. It is stored in the roll's record. */
export type Memo = Record<string, string | boolean | null>;

/**
 * - `remember`: store the memo, then ask again. An intent is always stored before it is acted on.
 * - `write`: patch the pool's object, guarded by its resourceVersion, then ask again.
 * - `wait`: nothing to do yet. `underWay` means that the controller has what it needs.
 */
export type RollStep =
  | { action: 'remember'; memo: Memo; note?: string }
  | { action: 'write'; patch: JsonRecord }
  | { action: 'wait'; underWay: boolean }
  | { action: 'block' | 'fail'; message: string };

/** Given the same observation, `next` gives the same step, so a crash between any two is safe. */
export interface RollProcedure {
  plan(live: LiveOwner): ProcedurePlan;
  next(live: LiveOwner, memo: Memo, wish: 'run' | 'pause'): RollStep;
  /** What cancelling now would leave behind. */
  leftByCancel(memo: Memo): string | null;
}
