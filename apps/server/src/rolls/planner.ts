import type { PoolPlan, RollCheck, RollPlan } from '@rollcall/model';
import {
  type Check,
  type FleetObject,
  kindOf,
  type LiveOwner,
  present,
  type RollProcedure,
  toFleetObject,
} from '@rollcall/providers';
import type { PoolInCluster } from '../fleet/fleet.ts';
import { found } from '../problem.ts';
import { KubernetesSource } from '../sources/kubernetes-source.ts';
import type { WholeObject } from '../sources/object-source.ts';
import type { Sources } from '../sources/sources.ts';
import { commonChecks } from './checks.ts';
import { checkQuota } from './quota.ts';

export interface PlannedRoll extends RollPlan {
  targets: PoolInCluster[];
}

/** Reads a pool's object from its API server, since nothing is written on the strength of a cache. */
export async function readOwner(
  sources: Sources,
  { draft: { object } }: PoolInCluster,
): Promise<LiveOwner> {
  return toLiveOwner(await sources.byId(object.sourceId).read(object), object);
}

export function apiServerOf(sources: Sources, { sourceId }: FleetObject): KubernetesSource {
  const source = sources.byId(sourceId);
  return found(source instanceof KubernetesSource ? source : undefined, 'API server');
}

/** The pool's object, and then its members, so that they are never the older of the two. */
export async function readWithMembers(
  sources: Sources,
  pool: PoolInCluster,
  { type, labelSelector }: NonNullable<RollProcedure['members']>,
): Promise<LiveOwner> {
  const live = await readOwner(sources, pool);
  const { object } = live;
  const items = await apiServerOf(sources, object).select(type, object.namespace, labelSelector);
  return {
    ...live,
    members: items.map((raw) => toFleetObject(raw, found(kindOf(type), 'kind'), object)),
  };
}

export function toLiveOwner({ raw, serverTime }: WholeObject, object: FleetObject): LiveOwner {
  return { object: toFleetObject(raw, found(kindOf(object.type), 'kind'), object), serverTime };
}

export async function planPool(
  sources: Sources,
  pool: PoolInCluster,
  rival: string | undefined,
): Promise<{ plan: PoolPlan; checks: Check[] }> {
  const { row, draft } = pool;
  const named = {
    poolId: row.id,
    name: row.name,
    clusterName: row.clusterName,
    instances: row.staleSince ? null : draft.members.length,
  };
  const blank = {
    ...named,
    batch: null,
    lowestCapacity: null,
    highestCapacity: null,
    steps: [],
    pause: null,
    cancel: null,
  };
  if (typeof draft.roll === 'string') {
    return { plan: blank, checks: [{ code: 'unsupported', level: 'refuse', message: draft.roll }] };
  }
  const common = commonChecks(pool, rival);
  if (row.staleSince) return { plan: blank, checks: common };
  const { checks, ...plan } = draft.roll.plan(await readOwner(sources, pool));
  const quota = await checkQuota(
    sources.azure,
    pool,
    (plan.highestCapacity ?? 0) - (row.desired ?? 0),
  );
  return { plan: { ...named, ...plan }, checks: present([...checks, ...common, quota]) };
}

const LEVELS: RollCheck['level'][] = ['refuse', 'warn', 'ok'];

export async function planRoll(
  sources: Sources,
  poolIds: readonly string[],
  rivalOf: (poolId: string) => string | undefined,
  overall: Check[],
): Promise<PlannedRoll> {
  sources.fleet.flush();
  const targets = poolIds.map((id) => found(sources.fleet.pool(id), `pool as "${id}"`));
  const pools: PoolPlan[] = [];
  const checks: RollCheck[] = overall.map((check) => ({ ...check, poolId: null }));
  for (const target of targets) {
    const poolId = target.row.id;
    const planned = await planPool(sources, target, rivalOf(poolId));
    pools.push(planned.plan);
    checks.push(...planned.checks.map((check) => ({ ...check, poolId })));
  }
  const [first, second] = targets;
  const single = first?.row.role === 'control-plane' ? first.row.name : null;
  return {
    targets,
    pools,
    checks: checks.toSorted((a, b) => LEVELS.indexOf(a.level) - LEVELS.indexOf(b.level)),
    confirmName: second ? `${targets.length} pools` : single,
  };
}
