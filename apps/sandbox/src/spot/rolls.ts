import type { AksClusterRecord, AzureCloud, ScaleSetRecord } from '../azure/cloud.ts';
import type { RollConfig } from './kinds.ts';
import { managedSets, type Node, nodeName, nodesOf, POOL_TAG, setsOf } from './ocean.ts';

// A roll is kept in tags on the scale sets that it covers, so each set remembers only its latest.

/** In epoch milliseconds. */
const STARTED_TAG = 'sandbox-roll-started';
const SCOPE_TAG = 'sandbox-roll-scope';
/** The ids of the instances that it set out to replace. */
const INSTANCES_TAG = 'sandbox-roll-instances';

export interface Roll {
  startedAt: number;
  scope: string | undefined;
  sets: ScaleSetRecord[];
  /** The node that it has reached. It fails at one that is protected. */
  next: Node | undefined;
}

export function rolledIds({ tags }: ScaleSetRecord): number[] {
  return tags?.[INSTANCES_TAG]?.match(/\d+/g)?.map(Number) ?? [];
}

function select(
  cloud: AzureCloud,
  aks: AksClusterRecord,
  { vngIds, nodePoolNames, nodeNames }: RollConfig,
): [scope: string, nodes: Node[]] {
  const all = nodesOf(cloud, managedSets(cloud, aks));
  if (vngIds?.length)
    return [
      'Vng',
      nodesOf(
        cloud,
        vngIds.flatMap((id) => setsOf(cloud, { aks, id })),
      ),
    ];
  if (nodePoolNames?.length)
    return [
      'Node Pool',
      all.filter(({ set }) => nodePoolNames.includes(set.tags?.[POOL_TAG] ?? '')),
    ];
  if (nodeNames?.length)
    return [
      'Node',
      all.filter(({ set, instance }) => nodeNames.includes(nodeName(set, instance.instanceId))),
    ];
  return ['Cluster', all];
}

export function startRoll(
  cloud: AzureCloud,
  aks: AksClusterRecord,
  config: RollConfig,
  now: number,
): void {
  const [scope, nodes] = select(cloud, aks, config);
  for (const [set, own] of Map.groupBy(nodes, (node) => node.set)) {
    const ids = own.map(({ instance }) => instance.instanceId).join();
    cloud.putScaleSet({
      ...set,
      tags: { ...set.tags, [STARTED_TAG]: `${now}`, [SCOPE_TAG]: scope, [INSTANCES_TAG]: ids },
    });
  }
}

export function rollsOf(cloud: AzureCloud, aks: AksClusterRecord): Roll[] {
  const rolled = managedSets(cloud, aks).filter((set) => rolledIds(set).length > 0);
  return [...Map.groupBy(rolled, ({ tags }) => Number(tags?.[STARTED_TAG]))].map(
    ([startedAt, sets]) => ({
      startedAt,
      scope: sets[0]?.tags?.[SCOPE_TAG],
      sets,
      next: nodesOf(cloud, sets).find(({ set, instance }) =>
        rolledIds(set).includes(instance.instanceId),
      ),
    }),
  );
}
