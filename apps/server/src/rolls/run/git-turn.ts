import type { GitOwner } from '@rollcall/model';
import { fullPoolName } from '@rollcall/model/words';
import { describeGitOwner } from '@rollcall/model/stage-words';
import type { DesiredState, PoolChange } from '@rollcall/providers';
import type { Fleet, PoolInCluster } from '../../fleet/fleet.ts';
import { blocked, PAUSED, type RollStatus, RUNNING } from '../explain/status.ts';
import { isValue } from '../plan/already-current.ts';
import { describeChange, hasArrived } from '../plan/carried-change.ts';
import type { PoolRecord, RollRecord } from '../records/record-shapes.ts';
import { poolRecordId, storePart, withEvents } from '../records/records.ts';
import { termsOf } from '../records/terms.ts';
import { turnsOf } from '../records/waves.ts';
import type { TurnContext } from './advance.ts';
import { recount } from './change-turn.ts';

export const MERGED_EARLY = 'Its change arrived from Git before its turn';

/** The step of a pool whose change is to come from Git, and is not recorded as having come. */
export async function awaitChange(
  context: TurnContext,
  { id, change }: RollRecord,
  git: GitOwner,
  desiredState: DesiredState,
  pool: PoolInCluster,
  part: PoolRecord,
): Promise<RollStatus | null> {
  if (!change || !part.change) return null;
  const name = fullPoolName(pool.row);
  const recordId = poolRecordId(id, pool.row.id);
  const arrived = await hasArrived(context, pool, change);
  if (arrived === true) {
    const at = new Date(context.clock.now()).toISOString();
    const message = `${name}: ${git.tool} set ${describeChange(change)}`;
    const saved = { change: { ...part.change, isSaved: true }, progressAt: at };
    await storePart(context.records, recordId, part, saved, [{ at, level: 'info', message }]);
    // What it ends as, under a pause or a cancel, is for the next step to say.
    return desiredState === 'run' ? RUNNING : null;
  }
  const unwatched = 'If its patch is merged, it takes effect all the same.';
  if (desiredState === 'cancel') {
    const message = arrived
      ? `Rollcall cannot tell whether the change reached ${name}. ${arrived}`
      : `The change had not reached ${name}.`;
    return { state: 'cancelled', message: `${message} ${unwatched}` };
  }
  if (arrived === false) await recount(context, id, pool, part);
  const waiting = { awaitsGit: true, isAtRest: true } as const;
  if (desiredState === 'pause') return { ...PAUSED, ...waiting };
  if (arrived !== false) return { ...blocked(arrived), ...waiting };
  const message = `Merge its patch. ${describeGitOwner(git)} will then set ${describeChange(change)}.`;
  return { ...RUNNING, message, ...waiting };
}

/** Says, once, of each pool that still waits for its turn, that its patch was merged without it. */
export function withEarlyMerges(
  roll: RollRecord,
  fleet: Pick<Fleet, 'poolRow' | 'clusterRow'>,
  at: string,
): RollRecord {
  const due = new Set(turnsOf(roll));
  const early = roll.pools.filter((planned) => {
    const { poolId, git, turn } = planned;
    const { change } = termsOf(roll, planned);
    if (!git || !change || turn.mergedEarly || turn.finishedAt || due.has(planned)) return false;
    return specHas(fleet.poolRow(poolId) ?? fleet.clusterRow(poolId) ?? {}, change);
  });
  if (early.length === 0) return roll;
  return {
    ...roll,
    pools: roll.pools.map((one) =>
      early.includes(one) ? { ...one, turn: { ...one.turn, mergedEarly: true } } : one,
    ),
    events: withEvents(
      roll.events,
      early.map((pool) => ({
        at,
        level: 'warning',
        message: `${fullPoolName(pool)}: ${MERGED_EARLY}, so no approval or window holds it back.`,
      })),
    ),
  };
}

function specHas(
  row: Partial<Record<PoolChange['field'], string | null>>,
  change: PoolChange,
): boolean {
  // An image's label ends in its version.
  return isValue(row[change.field]?.split(/[\s:]/).at(-1), change);
}
