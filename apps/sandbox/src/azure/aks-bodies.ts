import type { ResourceBody } from './bodies.ts';
import { type AzureCloud, instanceHostName, instanceResourceId } from './cloud.ts';
import type { AksClusterRecord, AksPoolRecord } from './records.ts';

function clusterId({ subscriptionId, resourceGroup, name }: AksClusterRecord): string {
  return `/subscriptions/${subscriptionId}/resourcegroups/${resourceGroup}/providers/Microsoft.ContainerService/managedClusters/${name}`;
}

export function aksClusterBody(cluster: AksClusterRecord): ResourceBody {
  const powerState = { code: cluster.power ?? 'Running' };
  const { forcesUpgradesUntil: until } = cluster;
  return {
    id: clusterId(cluster),
    location: cluster.location,
    name: cluster.name,
    type: 'Microsoft.ContainerService/ManagedClusters',
    properties: {
      provisioningState: cluster.provisioning ?? 'Succeeded',
      powerState,
      kubernetesVersion: cluster.version,
      currentKubernetesVersion: cluster.version,
      nodeResourceGroup: cluster.nodeResourceGroup,
      upgradeSettings: until && {
        overrideSettings: { forceUpgrade: true, until: new Date(until).toISOString() },
      },
      agentPoolProfiles: cluster.pools.map((pool) => ({
        name: pool.name,
        count: pool.count,
        vmSize: pool.size,
        type: 'VirtualMachineScaleSets',
        enableAutoScaling: pool.autoscaled ?? false,
        scaleDownMode: pool.deallocates ? 'Deallocate' : 'Delete',
        scaleSetPriority: pool.spot ? 'Spot' : undefined,
        provisioningState: pool.provisioning ?? 'Succeeded',
        powerState,
        orchestratorVersion: pool.version,
        currentOrchestratorVersion: pool.version,
        mode: pool.mode,
        nodeImageVersion: pool.nodeImageVersion,
        upgradeSettings: { maxSurge: '10%' },
      })),
    },
  };
}

export function upgradeProfileBody(cluster: AksClusterRecord, pool: AksPoolRecord): ResourceBody {
  return {
    id: `${clusterId(cluster)}/agentPools/${pool.name}/upgradeProfiles/default`,
    name: 'default',
    properties: {
      kubernetesVersion: pool.version,
      osType: 'Linux',
      latestNodeImageVersion: cluster.latestNodeImageVersion ?? pool.nodeImageVersion,
    },
  };
}

/** A machine has its Node's name. */
export function machineBodies(
  cloud: AzureCloud,
  cluster: AksClusterRecord,
  pool: AksPoolRecord,
): (ResourceBody & { name: string })[] {
  const set = cloud.agentPoolSet(cluster, pool.name);
  if (!set) return [];
  return cloud.instances(set).map(({ instanceId }) => {
    const name = instanceHostName(set, instanceId).toLowerCase();
    return {
      id: `${clusterId(cluster)}/agentPools/${pool.name}/machines/${name}`,
      name,
      properties: { resourceId: instanceResourceId(set, instanceId) },
    };
  });
}
