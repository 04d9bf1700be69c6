import type { RollChange } from '@rollcall/model';
import type { RollWish } from '@rollcall/providers';
import type { PoolInCluster } from '../fleet/fleet.ts';
import type { TurnContext } from './advance.ts';
import { describeChange, hasChange, saveChange } from './carried-change.ts';
import { storePart } from './part.ts';
import type { PoolRecord, RollRecord } from './record-shapes.ts';
import { poolRecordId } from './records.ts';
import { blocked, LEFT_AS_IT_IS, PAUSED, type Verdict } from './verdict.ts';

/**
 * The step of a pool whose change is not recorded as saved. Null once it is.
 * The record holds the originals by now, and the change is a value, so a second try is safe.
 */
export async function carryChange(
  context: TurnContext,
  roll: RollRecord,
  wish: RollWish,
  pool: PoolInCluster,
  part: PoolRecord,
): Promise<Verdict | null> {
  if (!roll.change || !part.change) return null;
  const reason = `Roll ${roll.id}: ${roll.reason}`.slice(0, 1000);
  if (wish === 'run') {
    const refusal = await saveChange(context, pool, roll.change, reason, () => context.mayWrite());
    if (refusal) return blocked(refusal);
  } else {
    const halt = await haltUnlessSaved(context, wish, pool, roll.change);
    if (halt) return halt;
  }
  const at = new Date(context.clock.now()).toISOString();
  await storePart(
    context.records,
    poolRecordId(roll.id, pool.row.id),
    part,
    { change: { ...part.change, isSaved: true }, progressAt: at },
    [{ at, level: 'info', message: `${pool.row.name}: set ${describeChange(roll.change)}` }],
  );
  return null;
}

/** A save may have landed without being recorded, and the controller is then already rolling. */
async function haltUnlessSaved(
  context: TurnContext,
  wish: Exclude<RollWish, 'run'>,
  pool: PoolInCluster,
  change: RollChange,
): Promise<Verdict | null> {
  const { name } = pool.row;
  const isSaved = await hasChange(context, pool, change);
  if (isSaved === true) return null;
  if (isSaved === false)
    return wish === 'pause'
      ? PAUSED
      : { state: 'cancelled', message: `The change was not saved on ${name}.` };
  const doubt = `Whether the change was saved on ${name} cannot be told. ${isSaved}`;
  return wish === 'pause'
    ? blocked(doubt)
    : { state: 'cancelled', message: `${doubt} ${LEFT_AS_IT_IS}` };
}
