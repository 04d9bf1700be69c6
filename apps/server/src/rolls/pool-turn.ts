import { plural, present } from '@rollcall/providers';
import type { PoolInCluster } from '../fleet/fleet.ts';
import { KubernetesSource } from '../sources/kubernetes-source.ts';
import type { Sources } from '../sources/sources.ts';
import { Advance, type TurnContext } from './advance.ts';
import { lockPool } from './locks.ts';
import { planPool, readOwner } from './planner.ts';
import { blindness, originalsOf } from './progress.ts';
import {
  type PlannedPool,
  type PoolRecord,
  poolRecordId,
  ROLL,
  ROLL_POOL,
  type RollRecord,
} from './records.ts';
import { blocked, failed, PAUSED, type Verdict } from './verdict.ts';

/** One step of one pool's roll. Null means that there is nothing to say yet, so ask again soon. */
export async function takeTurn(
  context: TurnContext,
  roll: RollRecord,
  planned: PlannedPool,
): Promise<Verdict | null> {
  const { sources, records } = context;
  const place = roll.pools.indexOf(planned) + 1;
  const stored = await records.read(ROLL_POOL, poolRecordId(roll.id, planned.poolId));
  // The mirror, which chose this pool, is behind.
  if (stored?.done) return null;
  if (!stored && roll.begun >= place) return lostRecord(planned.name);
  sources.fleet.flush();
  const pool = sources.fleet.pool(planned.poolId);
  // Where Rollcall made the surge, a cancel must first give it back.
  const unwinds =
    stored &&
    pool &&
    !blindness(pool) &&
    typeof pool.draft.roll === 'object' &&
    pool.draft.roll.members;
  if (roll.wish === 'cancel' && !unwinds)
    return {
      state: 'cancelled',
      message: stored ? await leftBehind(sources, pool, planned, stored) : null,
    };
  if (!stored && roll.wish === 'pause') return PAUSED;
  if (!pool) return missing(sources, planned);
  // A pause needs only the pool's own object, so it is tried even when the rest cannot be seen.
  const procedure = pool.draft.roll;
  const blind = roll.wish === 'run' && blindness(pool);
  if (blind) return blocked(blind);
  if (typeof procedure === 'string') return blocked(procedure);
  const live = await readOwner(sources, pool);
  if (live.object.uid !== planned.uid)
    return failed(`${planned.name} was deleted and created again.`);
  const part = stored ?? (await begin(context, roll, pool));
  if ('state' in part) return part;
  if (roll.begun < place)
    await records.update(ROLL, roll.id, (now) => ({ ...now, begun: Math.max(now.begun, place) }));
  return new Advance(context, { rollId: roll.id, wish: roll.wish, pool, procedure, part }).from(
    live,
  );
}

/** A later pool's turn may come hours after its plan, so its checks and its lock are tried again. */
async function begin(
  { sources, records, clock }: TurnContext,
  roll: RollRecord,
  pool: PoolInCluster,
): Promise<PoolRecord | Verdict> {
  const { id: poolId, name } = pool.row;
  const { checks } = await planPool(sources, pool, undefined);
  const objection =
    checks.find(({ level }) => level === 'refuse') ??
    checks.find(({ level, code }) => level === 'warn' && !roll.acknowledged.includes(code));
  if (objection)
    return blocked(`${name} cannot be rolled now (${objection.code}). ${objection.message}`);
  await lockPool(records, roll.id, poolId, clock.now());
  const originals = originalsOf(pool);
  const at = new Date(clock.now()).toISOString();
  const id = poolRecordId(roll.id, poolId);
  await records.create(ROLL_POOL, id, {
    originals,
    memo: {},
    done: false,
    replaced: 0,
    instances: originals.map((original) => ({ name: original.name, stage: 'old' as const })),
    progressAt: at,
    events: [
      { at, level: 'info', message: `Began ${name}, with ${plural(originals.length, 'instance')}` },
    ],
  });
  return (await records.read(ROLL_POOL, id)) ?? lostRecord(name);
}

function lostRecord(name: string): Verdict {
  return failed(
    `The record of ${name} was removed or altered, and beginning again could roll it twice. Any roll time, pause or surge that was written stays.`,
  );
}

/** Only its API server can say that a pool is gone: this server may just not be watching it. */
async function missing(sources: Sources, planned: PlannedPool): Promise<Verdict | null> {
  const { server, sourceId, type, namespace, name, clusterName } = planned;
  const source = sources.objectSources.find((one) =>
    one.server ? one.server === server : one.id === sourceId,
  );
  if (source?.status().state === 'connecting') return null;
  if (!(source instanceof KubernetesSource) || !source.server)
    return blocked(`${name} cannot be seen: the API server of ${clusterName} is not connected.`);
  return (await source.isGone(type, namespace, name))
    ? failed(`${name} no longer exists.`)
    : blocked(`${name} exists, but this server cannot watch it. Check its rights and --namespace.`);
}

/** Looks at the object first, since the last write may have landed without being recorded. */
async function leftBehind(
  sources: Sources,
  pool: PoolInCluster | undefined,
  { name, uid }: PlannedPool,
  { memo, originals }: PoolRecord,
): Promise<string | null> {
  const unread = `${name} could not be read, so any roll time, pause or surge that was written stays.`;
  const procedure = pool?.draft.roll;
  if (!pool || typeof procedure !== 'object') return unread;
  const live = await readOwner(sources, pool).catch(() => undefined);
  if (!live) return present([unread, procedure.leftByCancel(memo)]).join(' ');
  if (live.object.uid !== uid) return null;
  for (let known = memo; ;) {
    const step = procedure.next(live, known, 'pause', new Set(originals.map((one) => one.uid)));
    if (step.action === 'fail') return step.message;
    if (step.action !== 'remember') return procedure.leftByCancel(known);
    known = step.memo;
  }
}
