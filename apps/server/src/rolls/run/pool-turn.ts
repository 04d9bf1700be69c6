import { fullPoolName } from '@rollcall/model/words';
import { isDeepStrictEqual } from 'node:util';
import { needsOf, plural, present, type RollProcedure } from '@rollcall/providers';
import type { PoolInCluster } from '../../fleet/fleet.ts';
import type { Sources } from '../../fleet/sources.ts';
import { blindness, eventsBetween, measure, withLiveMembers } from '../explain/progress.ts';
import {
  blocked,
  failed,
  LEFT_AS_IT_IS,
  PAUSED,
  type RollStatus,
  SUCCEEDED,
} from '../explain/status.ts';
import { needsApproval } from '../gateways/acting.ts';
import { DEPTH, observe } from '../gateways/observe.ts';
import { originalsKept } from '../plan/already-current.ts';
import { hasArrived } from '../plan/carried-change.ts';
import { floorOf, objectionTo } from '../plan/checks.ts';
import { type PlannedTurn, planPool } from '../plan/plan-pool.ts';
import { gateOf, withoutRepair } from '../records/gates.ts';
import { lockPool } from '../records/locks.ts';
import { orderOf, procedureOf, rosterOf } from '../records/order.ts';
import type { PlannedPool, PoolRecord, RollRecord } from '../records/record-shapes.ts';
import { poolRecordId, ROLL, ROLL_POOL, storePart } from '../records/records.ts';
import { desiredStateOf, stageOf } from '../records/waves.ts';
import { Advance, type TurnContext } from './advance.ts';
import { carryChange } from './change-turn.ts';
import { poolOf, presenceOf } from './find-pool.ts';
import { awaitChange, MERGED_EARLY } from './git-turn.ts';
import { atTurnOf, heldByGoal, isSettling } from './goal-turn.ts';
import { lenderOf } from './lending.ts';
import { withStart } from './settle.ts';

/** One step of one pool's roll. Null means that there is nothing to say yet, so ask again soon. */
export async function takeTurn(
  context: TurnContext,
  whole: RollRecord,
  planned: PlannedPool,
): Promise<RollStatus | null> {
  const roll = atTurnOf(whole, planned);
  const { sources, records, access, actor, clock } = context;
  const { poolId, turn } = planned;
  const desiredState = desiredStateOf(roll, poolId);
  const recordId = poolRecordId(roll.id, poolId);
  const stored = await records.read(ROLL_POOL, recordId);
  if (stored?.done) return SUCCEEDED;
  if (!stored && turn.startedAt) return lostRecord(fullPoolName(planned));
  sources.fleet.flush();
  const pool = poolOf(sources, planned);
  if (desiredState === 'cancel' && stored) {
    const ending = await cancelAtOnce(context, roll, planned, pool, stored);
    if (ending !== undefined) return ending;
  }
  if (desiredState === 'pause' && !stored) return PAUSED;
  if (!pool) return missing(sources, planned);
  // A pause needs only the pool's own object, so it is tried even when the rest cannot be seen.
  const obstacle =
    (desiredState === 'run' && blindness(pool)) ||
    (await access.patchRefusal(actor, pool.draft.object));
  if (obstacle) return blocked(obstacle);
  const recreated = ended(planned, 'was deleted and created again');
  if (pool.draft.object.uid !== planned.uid) return recreated;

  if (!turn.startedAt && desiredState === 'run') {
    const held = await heldAtGate(context, roll, planned, pool);
    if (held !== undefined) return held;
    const settled = heldByGoal(roll, planned, pool, clock.now());
    if (planned.git && settled?.state === 'succeeded')
      return { ...settled, message: `${MERGED_EARLY}. ${settled.message}` };
    if (settled !== undefined) return settled;
    // It was checked but never begun, and may have waited for days since, so it starts afresh.
    if (stored && roll.stages) {
      if (await context.mayWrite())
        await records.deleteIf(ROLL_POOL, recordId, (one) => isDeepStrictEqual(one, stored));
      return null;
    }
  }
  const part = stored ?? (await beginTurn(context, roll, planned, pool));
  if (!part) return null;
  if ('state' in part)
    return part.state === 'blocked' && isSettling(roll, planned, clock.now()) ? null : part;
  if (!turn.startedAt) {
    // The checks take time, in which a window can close, or a person skip the pool.
    if (gateOf(roll, planned, clock.now())) return null;
    const now = new Date(clock.now()).toISOString();
    const at = roll.stages ? now : (part.events[0]?.at ?? now);
    const begun = await records.update(ROLL, roll.id, (current) => withStart(current, poolId, at));
    if (!begun.pools.some((one) => one.poolId === poolId && one.turn.startedAt)) return null;
  }
  const procedure = procedureFor(context, roll, planned, pool, part);
  if (part.change?.isSaved === false)
    return planned.git
      ? awaitChange(context, roll, planned.git, desiredState, pool, part)
      : carryChange(context, roll, desiredState, pool, part, procedure);
  if (typeof procedure === 'string') return blocked(procedure);
  // A procedure that measures its own progress can tell when a node is upgraded in place.
  if (!procedure.progress && (await spareKept(context, roll, pool, part))) return null;
  const live = await observe(context, pool, needsOf(procedure, part.memo), DEPTH.owner);
  if (live.object.uid !== planned.uid) return recreated;
  const wasHeld = turn.state === 'paused' || turn.state === 'blocked';
  return new Advance(context, {
    rollId: roll.id,
    desiredState,
    pool,
    procedure,
    part,
    wasHeld,
  }).from(live);
}

/** Undefined if it may begin. An approval stands only while its giver may still patch the pool. */
async function heldAtGate(
  context: TurnContext,
  roll: RollRecord,
  planned: PlannedPool,
  pool: PoolInCluster,
): Promise<RollStatus | null | undefined> {
  const { approval, name } = stageOf(roll, planned.wave);
  if (!approval) return needsApproval(context, planned) ? null : undefined;
  const refusal = await context.access.patchRefusal(approval.actor, pool.draft.object);
  return refusal ? blocked(`${name} needs approving again. ${refusal}`) : undefined;
}

/** Takes off the list the originals that a controller will not replace. True if there were any. */
async function spareKept(
  { records, clock }: TurnContext,
  { id, change }: RollRecord,
  pool: PoolInCluster,
  part: PoolRecord,
): Promise<boolean> {
  if (!change || !part.change?.isSelfRolling || blindness(pool)) return false;
  const kept = originalsKept(part, pool, change);
  if (kept.length === 0) return false;
  const roster = {
    originals: part.originals.filter((one) => !kept.includes(one)),
    spared: [...part.spared, ...kept],
  };
  const at = new Date(clock.now()).toISOString();
  const message = `${fullPoolName(pool.row)}: Keeping ${plural(kept.length, 'node')} already on ${change.value}`;
  await storePart(records, poolRecordId(id, pool.row.id), part, roster, [
    { at, level: 'info', message },
  ]);
  return true;
}

function procedureFor(
  { allowLegacyRolls: allowLegacy }: TurnContext,
  { id: rollId, action, scope, change, options: given }: RollRecord,
  { defaults, acknowledged, git }: PlannedPool,
  pool: PoolInCluster,
  part: PoolRecord,
): RollProcedure | string {
  const options = { ...defaults, ...given };
  const order = orderOf(pool, part, {
    rollId,
    action,
    scope,
    change,
    options,
    acknowledged,
    allowLegacy,
    throughGit: git !== undefined,
    isBorrowed: part.isBorrowed ?? false,
  });
  return procedureOf(pool, order, part.change?.isSelfRolling ?? false);
}

function ended({ name, turn }: PlannedPool, how: string): RollStatus {
  return failed(present([`${name} ${how}.`, turn.startedAt && LEFT_AS_IT_IS]).join(' '));
}

async function missing(sources: Sources, planned: PlannedPool): Promise<RollStatus | null> {
  const { name, clusterName } = planned;
  switch (await presenceOf(sources, planned)) {
    case 'connecting':
    case 'seen':
      return null;
    case 'gone':
      return ended(planned, 'no longer exists');
    case 'disconnected':
      return blocked(`${name} cannot be seen: the API server of ${clusterName} is not connected.`);
    case 'unlisted':
      return blocked(
        `${name} cannot be seen: ${clusterName} is no longer among the clusters found in Azure. If it was deleted, cancel the roll. Otherwise check the credential's roles and --azure-subscription.`,
      );
    case 'hidden':
      return blocked(
        `${name} cannot be seen. If it still exists, check this server's rights and --namespace.`,
      );
  }
}

/** As `takeTurn`, but undefined where there is a surge or a cordon to give back first. */
async function cancelAtOnce(
  context: TurnContext,
  roll: RollRecord,
  planned: PlannedPool,
  pool: PoolInCluster | undefined,
  part: PoolRecord,
): Promise<RollStatus | null | undefined> {
  const { name, uid } = planned;
  const cancelled = (...said: (string | null | false)[]): RollStatus => ({
    state: 'cancelled',
    message: present(said).join(' ') || null,
  });
  const unread = `${name} could not be read.`;
  if (part.change?.isSaved === false) {
    if (!pool) throw new Error(unread);
    if (pool.draft.object.uid !== uid) return cancelled();
    if (planned.git) return awaitChange(context, roll, planned.git, 'cancel', pool, part);
    const procedure = procedureFor(context, roll, planned, pool, part);
    return carryChange(context, roll, 'cancel', pool, part, procedure);
  }

  const procedure = pool && procedureFor(context, roll, planned, pool, part);
  // A server that has just started sees little. Failed steps are tried again for about a minute.
  if (part.unwinds && (!pool || typeof procedure !== 'object' || blindness(pool)))
    throw new Error(unread);
  if (!pool || typeof procedure !== 'object') return cancelled(unread, LEFT_AS_IT_IS);
  const left = procedure.leftByCancel(part.memo);
  if (procedure.unwinds) {
    const forbidden = await context.access.patchRefusal(context.actor, pool.draft.object);
    return forbidden ? cancelled(forbidden, left) : undefined;
  }
  // The last write may have landed without being recorded.
  const live = await observe(context, pool, needsOf(procedure, part.memo)).catch(() => undefined);
  if (!live) return cancelled(unread, LEFT_AS_IT_IS, left);
  if (live.object.uid !== uid) return cancelled();
  if (!procedure.progress && !blindness(pool)) {
    const { instances, replaced } = measure(
      part,
      withLiveMembers(pool, live),
      part.change !== null,
    );
    const events = eventsBetween(
      part.instances,
      instances,
      new Date(context.clock.now()).toISOString(),
    );
    await storePart(
      context.records,
      poolRecordId(roll.id, planned.poolId),
      part,
      { instances, replaced },
      events,
    );
  }
  for (let known = part.memo; ;) {
    const step = procedure.next(live, known, 'pause');
    if (step.action === 'fail') return cancelled(step.message);
    if (step.action !== 'remember') return cancelled(procedure.leftByCancel(known));
    known = step.memo;
  }
}

/** A later pool's turn may come hours after its plan, so its checks and its lock are tried again. */
async function beginTurn(
  context: TurnContext,
  roll: RollRecord,
  planned: PlannedPool,
  pool: PoolInCluster,
): Promise<PoolRecord | RollStatus | null> {
  const name = fullPoolName(pool.row);
  const { chosen, defaults, git } = planned;
  const isEarly = Boolean(
    git && roll.change && (await hasArrived(context, pool, roll.change)) === true,
  );
  const warning = isEarly && !planned.turn.mergedEarly ? `${name}: ${MERGED_EARLY}.` : null;
  // Its controller is at work or has finished, and a check could stop nothing.
  if (isEarly && planned.isSelfRolling) {
    const roster = rosterOf(pool, roll.scope, chosen);
    return recordTurn(
      context,
      roll,
      pool,
      { roster, isSelfRolling: true, unwinds: false, isBorrowed: false },
      true,
      warning,
    );
  }
  const turn = await planPool(context, pool, {
    ...roll,
    chosen,
    options: { ...defaults, ...roll.options },
    throughGit: git !== undefined,
    arrivedFrom: isEarly ? git : undefined,
    rival: lenderOf(context.records, roll.id, pool.row.id),
  });
  const { plan, checks, roster } = turn;
  if (checks.some(({ code }) => code === 'nothing-to-roll' || code === 'nothing-to-do'))
    return { ...SUCCEEDED, message: `Nothing was left to ${roll.action} when its turn came.` };
  // A node that was dead in the plan may serve again. The next step then asks for the approval.
  if (planned.isRepair && !plan.isRepair) {
    await context.records.update(ROLL, roll.id, (current) => withoutRepair(current, pool.row.id));
    return null;
  }
  // Capacity that other nodes have lost meanwhile is no reason to hold back what costs none.
  const floor =
    roll.action === 'start' ||
    roll.action === 'uncordon' ||
    roster.originals.every(({ wasDead }) => wasDead)
      ? null
      : floorOf(pool.draft, plan.lowestCapacity);
  const objection = objectionTo(planned, checks, floor);
  if (objection)
    return blocked(
      `${roll.action === 'replace' ? `${name} cannot be rolled` : 'It cannot begin'} now (${objection.code}). ${objection.message}`,
    );
  if (git && !plan.git)
    return blocked(`${git.tool} no longer owns ${name}. Skip it, and plan it again.`);
  // Where there is no edit to save, the procedure asks the cloud.
  return recordTurn(context, roll, pool, turn, isEarly || plan.change === null, warning);
}

async function recordTurn(
  { records, clock }: TurnContext,
  roll: RollRecord,
  { row }: PoolInCluster,
  { roster, isSelfRolling, unwinds, isBorrowed }: Omit<PlannedTurn, 'plan' | 'checks' | 'refused'>,
  isSaved: boolean,
  warning: string | null,
): Promise<PoolRecord | RollStatus> {
  const [poolId, name] = [row.id, fullPoolName(row)];
  await lockPool(records, roll.id, poolId, clock.now());
  const { originals } = roster;
  const at = new Date(clock.now()).toISOString();
  const id = poolRecordId(roll.id, poolId);
  const size = originals.length > 0 ? `, with ${plural(originals.length, 'node')}` : '';
  await records.create(ROLL_POOL, id, {
    ...roster,
    unwinds,
    ...(isBorrowed && { isBorrowed }),
    change: roll.change && { isSaved, isSelfRolling },
    memo: {},
    done: false,
    replaced: 0,
    instances: originals.map((original) => ({ name: original.name, stage: 'old' as const })),
    progressAt: at,
    events: [
      { at, level: 'info', message: `Began ${name}${size}` },
      ...(warning ? [{ at, level: 'warning' as const, message: warning }] : []),
    ],
  });
  return (await records.read(ROLL_POOL, id)) ?? lostRecord(name);
}

function lostRecord(name: string): RollStatus {
  return failed(
    `The record of ${name} was removed or altered, and beginning again could roll it twice. ${LEFT_AS_IT_IS}`,
  );
}
