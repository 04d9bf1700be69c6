import type { RollScope } from '@rollcall/model';
import {
  type Original,
  type PoolDraft,
  type ProjectedPool,
  type RollOrder,
  type RollProcedure,
  watchOnly,
  controllerOf,
} from '@rollcall/providers';
import { upgradeStepOf } from '@rollcall/providers/goals';
import { deadInstances, nodeProcedure } from '@rollcall/providers/mending';
import type { PoolInCluster } from '../../fleet/fleet.ts';
import type { PoolRecord } from './record-shapes.ts';

export type Roster = Pick<PoolRecord, 'originals' | 'spared'>;

/** A name can be used again, and a Machine's UID cannot. */
export function keyOf({ name, uid }: Pick<Original, 'name' | 'uid'>): string {
  return uid ?? name;
}

export function memberKey({ name, machine }: PoolDraft['members'][number]): string {
  return machine?.uid ?? name;
}

/** Divides the pool's members into those to replace and the others. */
export function rosterOf(
  pool: ProjectedPool,
  scope: RollScope = 'all',
  chosen: readonly string[] = [],
): Roster {
  const { draft, instances } = pool;
  const dead = deadInstances(pool);
  const rows = new Map(instances.map((instance) => [instance.name, instance]));
  const keys = new Set(chosen);
  const members = draft.members.map(({ name, machine }): Original => ({
    name,
    uid: machine?.uid ?? null,
    vmId: rows.get(name)?.vm.vmId ?? null,
    ...(dead.has(name) && { wasDead: true }),
  }));
  const isMeant = (member: Original): boolean =>
    scope === 'chosen'
      ? keys.has(keyOf(member))
      : scope === 'all' || rows.get(member.name)?.outdated === true;
  return { originals: members.filter(isMeant), spared: members.filter((one) => !isMeant(one)) };
}

export function orderOf(
  pool: ProjectedPool,
  { originals, spared }: Roster,
  terms: Omit<RollOrder, 'originals' | 'spared' | 'dead' | 'isWhole'>,
): RollOrder {
  const candidates = originals.filter(({ wasDead }) => wasDead);
  const names = candidates.length > 0 ? deadInstances(pool) : null;
  const dead = candidates.filter(({ name }) => names?.has(name));
  return { ...terms, originals, spared, dead, isWhole: spared.length === 0 };
}

/** The procedure, or why there is none. */
export function procedureOf(
  pool: PoolInCluster,
  order: RollOrder,
  isSelfRolling: boolean,
): RollProcedure | string {
  const { action = 'replace' } = order;
  if (action !== 'replace') return nodeProcedure(action, pool, order);
  const step = upgradeStepOf(pool, order.change);
  if (typeof step === 'string') return step;
  if (step?.procedure) return step.procedure(order);
  const watch = watchOnly(controllerOf(pool.row));
  // An empty pool needs only the edit, so that it does not come back on the old version.
  if (step && order.isWhole && order.originals.length === 0) return watch(order);
  const { roll, follow = watch } = pool.draft;
  if (typeof roll === 'string') return roll;
  return isSelfRolling ? follow(order) : roll(order);
}
