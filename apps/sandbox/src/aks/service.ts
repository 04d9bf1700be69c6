import type {
  AksClusterRecord,
  AksPoolRecord,
  ImageRecord,
  ScaleSetRecord,
} from '../azure/cloud.ts';
import { afterCreation } from '../capz/azure-resources.ts';
import { addInstance, instancesOf, type SetInstance } from '../capz/set-instances.ts';
import { digest, uuidFrom } from '../engine/random.ts';
import type { World } from '../engine/world.ts';

// What AKS itself does, whichever kind of object asks.

const IMAGE = '2204gen2containerd';
const FIRST_IMAGE_VERSION = '202611.09.0';
const LARGEST_POOL = 1000;

export interface PoolRequest extends Pick<
  AksPoolRecord,
  'name' | 'count' | 'size' | 'version' | 'mode'
> {
  zones: string[] | undefined;
}

export function nodeImage(version: string): { nodeImageVersion: string; image: ImageRecord } {
  const gallery = `/subscriptions/${uuidFrom('AKS')}/resourceGroups/AKS-Ubuntu/providers/Microsoft.Compute/galleries/AKSUbuntu`;
  return {
    nodeImageVersion: `AKSUbuntu-${IMAGE}-${version}`,
    image: { id: `${gallery}/images/${IMAGE}/versions/${version}` },
  };
}

export function scaleSetOf(
  world: World,
  aks: AksClusterRecord,
  pool: string,
): ScaleSetRecord | undefined {
  return world.cloud.findScaleSet(scaleSetRef(aks, pool));
}

function scaleSetRef(
  aks: AksClusterRecord,
  pool: string,
): Pick<ScaleSetRecord, 'subscriptionId' | 'resourceGroup' | 'name'> {
  const digits = 10_000_000 + (digest(`${aks.name}/${pool}`).readUInt32BE() % 90_000_000);
  return {
    subscriptionId: aks.subscriptionId,
    resourceGroup: aks.nodeResourceGroup,
    name: `aks-${pool}-${digits}-vmss`,
  };
}

export function putPool(world: World, aks: AksClusterRecord, pool: AksPoolRecord): void {
  const others = aks.pools.filter(({ name }) => name !== pool.name);
  const pools = [...others, pool].toSorted((a, b) => a.name.localeCompare(b.name));
  world.cloud.putAksCluster({ ...aks, pools });
}

function upgradeOf(
  before: AksPoolRecord | undefined,
  version: string,
  instances: SetInstance[],
): AksPoolRecord['upgrade'] {
  const ids = instances.map(({ resourceId }) => resourceId);
  if (before && before.version !== version) return { from: before.version, waiting: ids };
  const waiting = ids.filter((id) => before?.upgrade?.waiting.includes(id));
  return before?.upgrade && waiting.length > 0 ? { ...before.upgrade, waiting } : undefined;
}

/** Scales or upgrades the pool's set to the request. A pool whose last operation failed is left as it is. */
export function runPool(
  world: World,
  aks: AksClusterRecord,
  { zones, ...request }: PoolRequest,
): { pool: AksPoolRecord; instances: SetInstance[] } {
  const before = aks.pools.find(({ name }) => name === request.name);
  const { image, nodeImageVersion } = nodeImage(FIRST_IMAGE_VERSION);
  const set = scaleSetOf(world, aks, request.name) ?? {
    ...scaleSetRef(aks, request.name),
    location: aks.location,
    orchestration: 'Uniform',
    size: request.size,
    image,
    zones,
    createdAt: world.now,
    tags: { 'aks-managed-poolName': request.name },
  };
  world.cloud.putScaleSet(set);
  const existing = instancesOf(world, set);
  if (before?.provisioning === 'Failed') return { pool: before, instances: existing };

  const count = Math.min(request.count, LARGEST_POOL);
  const upgrade = upgradeOf(before, request.version, existing);
  const isOld = ({ resourceId }: SetInstance): boolean =>
    upgrade?.waiting.includes(resourceId) ?? false;
  // An upgrade adds one node, and removes an old one once that has started.
  while (existing.length < count + (upgrade ? 1 : 0))
    existing.push(addInstance(world, set, existing));
  const isSurging = upgrade && existing.some(({ vm }) => vm.provisioning === 'Creating');
  const keptFirst = existing.toSorted((a, b) => Number(isOld(a)) - Number(isOld(b)));
  for (const [position, instance] of keptFirst.entries()) {
    if (position < count || isSurging) instance.change(afterCreation(world, instance.vm));
    else if (world.hasWaited(`delete ${instance.resourceId}`)) instance.remove();
    else instance.change({ provisioning: 'Deleting' });
  }
  const instances = instancesOf(world, set);
  const isScaling = instances.some(
    ({ vm }) => vm.provisioning === 'Creating' || vm.provisioning === 'Deleting',
  );
  const pool = {
    ...request,
    nodeImageVersion: before?.nodeImageVersion ?? nodeImageVersion,
    upgrade,
    provisioning: upgrade ? 'Upgrading' : isScaling ? 'Scaling' : 'Succeeded',
  };
  putPool(world, aks, pool);
  return { pool, instances };
}
