import type { PoolPlan, RollCheck } from '@rollcall/model';
import type { JsonRecord } from './json.ts';
import type { FleetObject, ObjectType } from './object.ts';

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
  /** What the procedure's `members` finds, where that was read too. */
  members?: FleetObject[];
}

export type RollWish = 'run' | 'pause' | 'cancel';

/** What a procedure remembers between steps. It is stored in the roll's record. */
export type Memo = Record<string, string | boolean | null>;

/**
 * - `remember`: store the memo, then ask again. An intent is always stored before it is acted on.
 * - `write`: patch the pool's object or `target`, guarded by its resourceVersion, then ask again.
 * - `delete`: likewise.
 * - `wait`: nothing to do yet. `underWay` means that the controller has what it needs. A pool that
 *   `holdsSurge` is not done, however it looks. An `urgent` wait is for a moment that must not be missed.
 */
export type RollStep =
  | { action: 'remember'; memo: Memo; note?: string }
  | { action: 'write'; patch: JsonRecord; target?: FleetObject }
  | { action: 'delete'; target: FleetObject }
  | { action: 'wait'; underWay: boolean; holdsSurge?: true; urgent?: true }
  | { action: 'block'; message: string }
  | { action: 'fail'; message: string };

/** Given the same observation, `next` gives the same step, so a crash between any two is safe. */
export interface RollProcedure {
  plan(live: LiveOwner): ProcedurePlan;
  /**
   * Set where Rollcall removes the instances itself. They are read live before every write, and a
   * cancel is followed through `next` until it waits with nothing under way.
   */
  members?: { type: ObjectType; labelSelector: string };
  /** `originals` are the UIDs of the Machines that the pool had when its turn began. */
  next(
    live: LiveOwner,
    memo: Memo,
    wish: RollWish,
    originals: ReadonlySet<string | null>,
  ): RollStep;
  /** What cancelling now would leave behind. */
  leftByCancel(memo: Memo): string | null;
}
