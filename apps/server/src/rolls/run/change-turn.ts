import type { RollChange } from '@rollcall/model';
import { fullPoolName } from '@rollcall/model/words';
import {
  type FleetObject,
  needsOf,
  present,
  type RollProcedure,
  type DesiredState,
} from '@rollcall/providers';
import type { PoolInCluster } from '../../fleet/fleet.ts';
import { blindness } from '../explain/progress.ts';
import { blocked, LEFT_AS_IT_IS, notKept, PAUSED, type RollStatus } from '../explain/status.ts';
import { type Observation, observe } from '../gateways/observe.ts';
import { describeChange, hasChange, saveChange } from '../plan/carried-change.ts';
import { rosterOf } from '../records/order.ts';
import { poolRecordId, storePart } from '../records/records.ts';
import type { PoolRecord, RollRecord } from '../records/record-shapes.ts';
import type { TurnContext } from './advance.ts';
import { sendWrite } from './effects.ts';

/**
 * The step of a pool whose change is not recorded as saved. Null once it is.
 * The record holds the originals by now, and the change is a value, so a second try is safe.
 */
export async function carryChange(
  context: TurnContext,
  roll: RollRecord,
  desiredState: DesiredState,
  pool: PoolInCluster,
  part: PoolRecord,
  procedure: RollProcedure | string,
): Promise<RollStatus | null> {
  if (!roll.change || !part.change) return null;
  const reason = `Roll ${roll.id}: ${roll.reason}`.slice(0, 1000);
  if (desiredState === 'run') {
    // Without its procedure, nothing would keep the controller to the promised pace.
    if (typeof procedure === 'string') return blocked(procedure);
    const first = await writeFirst(context, desiredState, pool, procedure);
    if (typeof first === 'object') return blocked(notKept(first.name));
    if (first !== 'done') return null;
    const refusal = await saveChange(context, pool, roll.change, reason, () => context.mayWrite());
    if (refusal) return blocked(refusal);
  } else {
    const halt = await haltUnlessSaved(context, desiredState, pool, roll.change, procedure);
    if (halt?.isAtRest) await recount(context, roll.id, pool, part);
    if (halt) return halt;
  }
  const at = new Date(context.clock.now()).toISOString();
  await storePart(
    context.records,
    poolRecordId(roll.id, pool.row.id),
    part,
    { change: { ...part.change, isSaved: true }, progressAt: at },
    [
      {
        at,
        level: 'info',
        message: `${fullPoolName(pool.row)}: Set ${describeChange(roll.change)}`,
      },
    ],
  );
  return null;
}

/** A change can wait for days, in which an autoscaler or a repair adds nodes that will need it too. */
export async function recount(
  { records }: TurnContext,
  rollId: string,
  pool: PoolInCluster,
  part: PoolRecord,
): Promise<void> {
  if (blindness(pool)) return;
  const roster = rosterOf(pool);
  const instances = roster.originals.map(({ name }) => ({ name, stage: 'old' as const }));
  await storePart(records, poolRecordId(rollId, pool.row.id), part, { ...roster, instances }, []);
}

/**
 * Makes the procedure's write that comes before the change. It is `done` if none was left to make,
 * and an object is one that accepted the write but does not show it.
 */
async function writeFirst(
  context: TurnContext,
  desiredState: Exclude<DesiredState, 'pause'>,
  pool: PoolInCluster,
  procedure: RollProcedure,
): Promise<'done' | 'sent' | 'interrupted' | FleetObject> {
  if (!procedure.beforeChange) return 'done';
  const look = (): Promise<Observation> => observe(context, pool, needsOf(procedure));
  const live = await look();
  const step = procedure.beforeChange(live, desiredState);
  if (!step) return 'done';
  if (!(await context.mayWrite())) return 'interrupted';
  const target = step.target ?? live.object;
  await sendWrite(context, target, step);
  return procedure.beforeChange(await look(), desiredState) ? target : 'sent';
}

/** A save may have landed without being recorded, and the controller is then already rolling. */
async function haltUnlessSaved(
  context: TurnContext,
  desiredState: Exclude<DesiredState, 'run'>,
  pool: PoolInCluster,
  change: RollChange,
  procedure: RollProcedure | string,
): Promise<RollStatus | null> {
  const name = fullPoolName(pool.row);
  const isSaved = await hasChange(context, pool, change);
  if (isSaved === true) return null;
  if (isSaved === false) {
    if (desiredState === 'pause') return { ...PAUSED, isAtRest: true };
    const left =
      typeof procedure === 'object' &&
      procedure.beforeChange &&
      (await writeFirst(context, desiredState, pool, procedure)) !== 'sent' &&
      procedure.leftByCancel({});
    const message = present([`The change was not saved on ${name}.`, left]).join(' ');
    return { state: 'cancelled', message };
  }
  const doubt = `Rollcall cannot tell whether the change was saved on ${name}. ${isSaved}`;
  return desiredState === 'pause'
    ? blocked(doubt)
    : { state: 'cancelled', message: `${doubt} ${LEFT_AS_IT_IS}` };
}
