import type { PoolName } from '../engine/faults.ts';
import type { World } from '../engine/world.ts';
import { type Group, setsOf } from './ocean.ts';
import { closeBatch, type Roll, type RollNode, rollsOf } from './rolls.ts';

/** Takes each of the group's nodes that a roll has reached one stage further. */
export function advanceRolls(world: World, group: Group, pool: PoolName): void {
  const { cloud, now } = world;
  const own = new Set(setsOf(cloud, group).map(({ name }) => name));
  for (const roll of rollsOf(cloud, group.aks)) {
    for (let batch = 0; batch !== roll.batch; closeBatch(roll, now)) {
      batch = roll.batch;
      for (const node of roll.nodes.filter((one) => one.batch === batch)) {
        if (!['TO_BE_REPLACED', 'IN_PROGRESS'].includes(node.status)) continue;
        if (!cloud.findInstance(node.set, node.instanceId)) node.status = 'DID_NOT_REPLACE';
        else if (own.has(node.set.name)) node.status = advance(world, group, pool, roll, node);
      }
    }
  }
}

function advance(world: World, { aks }: Group, pool: PoolName, roll: Roll, node: RollNode): string {
  const { cloud, faults, now } = world;
  const { set, name, instanceId } = node;
  const { zone, protection } = cloud.findInstance(set, instanceId) ?? {};
  if (protection) return 'COULD_NOT_BE_REPLACED';
  node.successor ??= cloud.addInstance(set, {
    createdAt: now,
    zone,
    provisioning: 'Creating',
  }).instanceId;
  const successor = cloud.findInstance(set, node.successor);
  if (faults.has('never-ready', pool) || !world.hasWaited(`${roll.id} ${name}`))
    return 'IN_PROGRESS';
  if (!successor || faults.has('bootstrap-failed', pool)) {
    cloud.removeInstance(set, node.successor);
    return 'COULD_NOT_BE_REPLACED';
  }
  if (roll.config.respectPdb && world.workloads.drain(aks.name, name, pool).refusals.length > 0) {
    cloud.removeInstance(set, node.successor);
    return 'NOT_REPLACED_DUE_TO_PDB';
  }
  cloud.putInstance(set, { ...successor, provisioning: 'Succeeded' });
  cloud.removeInstance(set, instanceId);
  return 'REPLACED';
}
