import { aksClusterBody, machineBodies, upgradeProfileBody } from './aks-bodies.ts';
import { POLICIES } from './buckets.ts';
import { errorReply, type Reply, type World } from './exchange.ts';
import { accepted } from './operations.ts';
import type { AksClusterRecord, AksPoolRecord, ResourceRef } from './records.ts';
import { type Charge, metered } from './throttling.ts';

// A write is only accepted here. The AKS simulation finds it in the pool's record and carries it out.

export interface AksRequest {
  method: string;
  url: URL;
  cluster: ResourceRef;
  /** What follows the cluster's name, as in "/agentPools/apps/machines". */
  rest: string;
  body: unknown;
}

const POOL_PATH = /^\/agentPools\/([^/]+)\/(.+)$/;

function isBusy({ provisioning = 'Succeeded' }: AksClusterRecord | AksPoolRecord): boolean {
  return !['Succeeded', 'Failed', 'Canceled'].includes(provisioning);
}

function begin(
  world: World,
  url: URL,
  cluster: AksClusterRecord,
  pool: AksPoolRecord,
  change: Partial<AksPoolRecord>,
): Reply {
  if (cluster.power === 'Stopped' || isBusy(cluster) || isBusy(pool)) {
    const message = `Another operation is in progress on ${cluster.name} or ${pool.name}, or the cluster is stopped.`;
    return errorReply(409, 'OperationNotAllowed', message);
  }
  const operation = world.cloud.beginOperation();
  world.cloud.putAksPool(cluster, { ...pool, ...change, operation });
  return accepted(url, 'Microsoft.ContainerService', cluster, operation);
}

function deleteMachines(
  world: World,
  { url, body }: AksRequest,
  cluster: AksClusterRecord,
  pool: AksPoolRecord,
): Reply {
  const { machineNames = [] } = body as { machineNames?: string[] };
  const known = machineBodies(world.cloud, cluster, pool).map(({ name }) => name);
  if (machineNames.length === 0 || machineNames.some((name) => !known.includes(name))) {
    return errorReply(400, 'InvalidParameter', `Name machines that ${pool.name} has.`);
  }
  if (pool.mode === 'System' && known.length - machineNames.length < 2) {
    return errorReply(400, 'InvalidParameter', 'A System pool must keep two nodes.');
  }
  const change = { provisioning: 'DeletingMachines', deleting: machineNames };
  return begin(world, url, cluster, pool, change);
}

function answerPool(world: World, request: AksRequest, cluster: AksClusterRecord): Reply {
  const [, name, action] = POOL_PATH.exec(request.rest) ?? [];
  const pool = cluster.pools.find((candidate) => candidate.name === name);
  if (!pool) return errorReply(404, 'NotFound', `There is no agent pool ${name}.`);
  switch (`${request.method} ${action}`) {
    case 'GET upgradeProfiles/default':
      return { status: 200, body: upgradeProfileBody(cluster, pool) };
    case 'GET machines':
      return { status: 200, body: { value: machineBodies(world.cloud, cluster, pool) } };
    case 'POST deleteMachines':
      return deleteMachines(world, request, cluster, pool);
    case 'POST upgradeNodeImageVersion':
      return begin(world, request.url, cluster, pool, {
        provisioning: 'UpgradingNodeImageVersion',
        nodeImageVersion: cluster.latestNodeImageVersion ?? pool.nodeImageVersion,
      });
    default:
      return errorReply(400, 'InvalidResourceType', 'The simulator lacks this path.');
  }
}

/** Answers for one AKS cluster, or something in it. */
export function answerAks(world: World, request: AksRequest): Reply {
  const { subscriptionId, resourceGroup, name } = request.cluster;
  const cluster = world.cloud.findAksCluster(request.cluster);
  if (!cluster) return errorReply(404, 'ResourceNotFound', `There is no AKS cluster ${name}.`);
  const isCluster = request.method === 'GET' && request.rest === '';
  const charge: Charge = isCluster
    ? [POLICIES.aksCluster, `${subscriptionId}/${resourceGroup}/${name}`]
    : [POLICIES.aksOthers, subscriptionId];
  return metered(world, subscriptionId, [charge], () =>
    isCluster
      ? { status: 200, body: aksClusterBody(cluster) }
      : answerPool(world, request, cluster),
  );
}
