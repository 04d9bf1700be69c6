import type { AksClusterRecord, AzureCloud } from '../azure/cloud.ts';
import { digest, uuidFrom } from '../engine/random.ts';
import type { Managed } from './kinds.ts';
import {
  type Group,
  hex,
  type Node,
  nodeName,
  nodesOf,
  oceanIdOf,
  POOL_TAG,
  setsOf,
} from './ocean.ts';
import { type Roll, rolledIds, rollsOf } from './rolls.ts';

// The items of Spot's lists, worked out from what is in the cloud.

interface NamedGroup extends Group {
  name: string | undefined;
}

function groupsOf(aks: AksClusterRecord, objects: readonly Managed[]): NamedGroup[] {
  return objects.flatMap(({ status }) => {
    const { id, name, oceanId } = status?.atProvider ?? {};
    return id && oceanId === oceanIdOf(aks.name) ? [{ aks, id, name }] : [];
  });
}

export function nodeItems(
  cloud: AzureCloud,
  aks: AksClusterRecord,
  objects: readonly Managed[],
): object[] {
  const owners = new Map(
    groupsOf(aks, objects).flatMap((group) =>
      setsOf(cloud, group).map((set) => [set, group] as const),
    ),
  );
  const sets = cloud
    .scaleSets()
    .filter(({ resourceGroup }) => resourceGroup === aks.nodeResourceGroup);
  return nodesOf(cloud, sets).map((node) => nodeItem(node, owners.get(node.set)));
}

/** A VM that is being created or has failed has no Node. One that is stopped or updating has a quiet one. */
function nodeItem({ set, instance }: Node, group: NamedGroup | undefined): object {
  const { instanceId, provisioning = 'Succeeded', power = 'running' } = instance;
  const name = nodeName(set, instanceId);
  const joined = provisioning !== 'Creating' && provisioning !== 'Failed';
  return {
    nodeId: uuidFrom(name),
    nodeName: name,
    nodePoolName: set.tags?.[POOL_TAG],
    virtualNodeGroupId: group?.id,
    virtualNodeGroupName: group?.name,
    vmSize: instance.size,
    lifeCycle: set.spot ? 'Spot' : 'OnDemand',
    availabilityZone: instance.zone,
    ipAddress: `10.224.${digest(set.name).readUInt8()}.${4 + (instanceId % 250)}`,
    operatingSystem: 'linux',
    architecture: 'amd64',
    nodeStatus: provisioning === 'Succeeded' && power === 'running' ? 'TRUE' : 'UNKNOWN',
    registrationStatus: joined ? 'Registered' : 'Unregistered',
    createdAt: new Date(instance.createdAt).toISOString(),
    labels: { 'kubernetes.io/hostname': name, agentpool: set.tags?.[POOL_TAG] },
  };
}

export function rollItems(cloud: AzureCloud, aks: AksClusterRecord): object[] {
  return rollsOf(cloud, aks).map((roll) => rollItem(cloud, aks, roll));
}

function rollItem(cloud: AzureCloud, aks: AksClusterRecord, roll: Roll): object {
  const { startedAt, scope, sets } = roll;
  const next = roll.next?.instance;
  const [status, current, waiting] = next?.protection
    ? ['FAILED', 'COULD_NOT_BE_REPLACED', 'DID_NOT_REPLACE']
    : ['IN_PROGRESS', 'IN_PROGRESS', 'TO_BE_REPLACED'];
  const rollNodes = sets.flatMap((set) =>
    rolledIds(set).map((id) => {
      const instance = cloud.findInstance(set, id);
      const state = instance === next ? current : waiting;
      return { nodeName: nodeName(set, id), status: instance ? state : 'REPLACED' };
    }),
  );
  const replaced = rollNodes.filter((node) => node.status === 'REPLACED').length;
  const changes = nodesOf(cloud, sets).map(
    ({ instance }) => instance.changedAt ?? instance.createdAt,
  );
  return {
    id: `scr-${hex(`${aks.name}/${startedAt}`)}`,
    oceanId: oceanIdOf(aks.name),
    type: 'manual',
    scope,
    status: next ? status : 'COMPLETED',
    currentBatch: Math.min(replaced + 1, rollNodes.length),
    numOfBatches: rollNodes.length,
    progress: {
      progressPercentage: Math.round((100 * replaced) / rollNodes.length),
      detailedStatus: { rollNodes },
    },
    createdAt: new Date(startedAt).toISOString(),
    updatedAt: new Date(Math.max(startedAt, ...changes)).toISOString(),
  };
}
