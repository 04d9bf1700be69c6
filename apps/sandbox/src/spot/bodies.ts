import { type AksClusterRecord, type AzureCloud, POOL_TAG } from '../azure/cloud.ts';
import { privateIp } from '../engine/addresses.ts';
import { uuidFrom } from '../engine/random.ts';
import type { Managed } from './kinds.ts';
import {
  type Group,
  type Node,
  NODE_NETWORK,
  nodeName,
  nodesOf,
  oceanIdOf,
  setsOf,
} from './ocean.ts';
import { type Roll, rollsOf } from './rolls.ts';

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
    ipAddress: privateIp(name, NODE_NETWORK),
    operatingSystem: 'linux',
    architecture: 'amd64',
    nodeStatus:
      provisioning === 'Succeeded' && power === 'running' && !instance.isHung ? 'TRUE' : 'UNKNOWN',
    registrationStatus: joined ? 'Registered' : 'Unregistered',
    createdAt: new Date(instance.createdAt).toISOString(),
    labels: {
      'kubernetes.io/hostname': name,
      agentpool: set.tags?.[POOL_TAG],
      'kubernetes.azure.com/cluster': set.resourceGroup.slice(0, 63),
    },
  };
}

export function rollItems(cloud: AzureCloud, aks: AksClusterRecord): object[] {
  return rollsOf(cloud, aks).map((roll) => rollItem(aks, roll));
}

export function rollItem(aks: AksClusterRecord, roll: Roll): object {
  const { id, scope, status, config, nodes } = roll;
  const replaced = nodes.filter((node) => node.status === 'REPLACED').length;
  return {
    id,
    oceanId: oceanIdOf(aks.name),
    type: 'manual',
    scope,
    status,
    currentBatch: roll.batch,
    numOfBatches: nodes.at(-1)?.batch,
    comment: config.comment,
    respectPdb: config.respectPdb,
    respectRestrictScaleDown: config.respectRestrictScaleDown ?? false,
    batchMinHealthyPercentage: config.batchMinHealthyPercentage,
    progress: {
      progressPercentage: Math.round((100 * replaced) / nodes.length),
      detailedStatus: {
        rollNodes: nodes.map((node) => ({ nodeName: node.name, status: node.status })),
      },
    },
    createdAt: new Date(roll.createdAt).toISOString(),
    updatedAt: new Date(roll.updatedAt).toISOString(),
  };
}
