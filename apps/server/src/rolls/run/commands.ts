import type { ApproveRequest, RollEvent, SkipRequest } from '@rollcall/model';
import { fullPoolName } from '@rollcall/model/words';
import type { Actor } from '../../access/caller.ts';
import { found, ProblemError } from '../../lib/problem.ts';
import type { PlannedPool, RollRecord } from '../records/record-shapes.ts';
import { withEvents } from '../records/records.ts';
import { controlPlaneBefore } from '../records/terms.ts';
import { stageOf } from '../records/waves.ts';

// What approving and skipping do to a record. The runner acts on it at its next step.

function assertOpen({ finishedAt, state, wish }: RollRecord): void {
  if (finishedAt) throw new ProblemError(409, `This roll has ended: its state is ${state}.`);
  if (wish === 'cancel') throw new ProblemError(409, 'This roll is being cancelled.');
}

/** Without a `stage`, only the one that is reached, so that a second click approves nothing more. */
export function stageToApprove(roll: RollRecord, { stage = roll.wave }: ApproveRequest): number {
  assertOpen(roll);
  const { name, needsApproval } = found(
    roll.pools.some(({ wave }) => wave === stage) ? stageOf(roll, stage) : undefined,
    'stage',
  );
  if (stage < roll.wave) throw new ProblemError(409, `${name} has ended.`);
  if (!needsApproval)
    throw new ProblemError(
      409,
      `${name} needs no approval. To approve a later stage, give its index as "stage".`,
    );
  return stage;
}

export function approverRefusal(
  { user }: Pick<RollRecord, 'user'>,
  actor: Actor | null,
): string | null {
  if (!actor) return 'An approval needs sign-in, to tell one person from another.';
  if (actor.user.toLowerCase() === user.toLowerCase())
    return 'You started this roll, so someone else must approve it.';
  return actor.user.startsWith('system:') ? 'An approval must come from a person.' : null;
}

/** A later approval takes the place of an earlier one, whose giver may have lost their rights. */
export function withApproval(
  roll: RollRecord,
  stage: number,
  actor: Actor,
  comment: string | null,
  at: string,
): RollRecord {
  const before = stageOf(roll, stageToApprove(roll, { stage }));
  if (before.approval?.actor.user === actor.user) return roll;
  const event: RollEvent = {
    at,
    level: 'success',
    message: `${before.name} approved by ${actor.user}${comment ? `: ${comment}` : ''}`,
  };
  return {
    ...roll,
    stages: roll.stages?.with(stage, { ...before, approval: { actor, at, comment } }),
    events: withEvents(roll.events, [event]),
  };
}

/** A pool that is under way is wound down as by a cancel. */
export function withSkip(
  roll: RollRecord,
  { poolId, reason }: SkipRequest,
  user: string,
  at: string,
): RollRecord {
  const pool = found(
    roll.pools.find((one) => one.poolId === poolId),
    'pool in this roll',
  );
  if (pool.turn.skipped) return roll;
  assertOpen(roll);
  if (pool.turn.finishedAt || pool.turn.failure)
    throw new ProblemError(
      409,
      `${fullPoolName(pool)} has already ${pool.turn.state === 'succeeded' ? 'been rolled' : 'failed'}.`,
    );
  const skipped = `Skipped by ${user}: ${reason.trim()}`;
  const ended = { state: 'cancelled', message: skipped, blocker: null, finishedAt: at } as const;
  const skip = ({ turn, ...rest }: PlannedPool): PlannedPool => ({
    ...rest,
    turn: { ...turn, skipped, waiting: null, ...(!turn.startedAt && ended) },
  });
  // The pools of a control plane that is not upgraded could never begin.
  const isMeant = (one: PlannedPool): boolean =>
    one === pool || (!one.turn.finishedAt && controlPlaneBefore(roll, one) === pool);
  return {
    ...roll,
    pools: roll.pools.map((one) => (isMeant(one) ? skip(one) : one)),
    events: withEvents(roll.events, [
      { at, level: 'warning', message: `${fullPoolName(pool)}. ${skipped}` },
    ]),
  };
}
