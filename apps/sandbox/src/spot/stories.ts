import { LATEST_NODE_IMAGE } from '../aks/images.ts';
import type { AksClusterRecord } from '../azure/cloud.ts';
import { withMetadata, withSpec } from '../engine/objects.ts';
import type { World } from '../engine/world.ts';
import { DAY, type History, HOUR, MINUTE } from '../seed/history.ts';
import { labelsAt, type Site } from '../seed/sites.ts';
import { PAUSED } from './crossplane.ts';
import { GROUP, type Managed, OCEAN, type Settings } from './kinds.ts';
import { reportSystemNodes } from './nodes.ts';
import { type Group, groupIdOf, nodePoolSet, nodesOf, oceanIdOf, setsOf } from './ocean.ts';
import { startRoll } from './rolls.ts';

const BROKEN = 1;
const WITHOUT_OCEAN_OBJECT = 2;
const SYSTEM_SIZE = 'Standard_D4s_v5';
const ZONES = ['1', '2', '3'];

function aksAt({ name, location, subscriptionId, version }: Site): AksClusterRecord {
  const bare = version.slice(1);
  const nodeImageVersion = 'AKSUbuntu-2204gen2containerd-202611.12.0';
  return {
    subscriptionId,
    resourceGroup: `rg-${name}`,
    name,
    location,
    nodeResourceGroup: `MC_rg-${name}_${name}_${location}`,
    version: bare,
    usesEntra: true,
    latestNodeImageVersion: LATEST_NODE_IMAGE,
    pools: [
      {
        name: 'system',
        count: 2,
        size: SYSTEM_SIZE,
        version: bare,
        nodeImageVersion,
        mode: 'System',
      },
    ],
  };
}

function groupAt(site: Site, suffix: string): Group {
  return { aks: aksAt(site), id: groupIdOf(oceanIdOf(site.name), `${site.name}-${suffix}`) };
}

function createOcean(world: World, site: Site): void {
  const aks = aksAt(site);
  const network = `/subscriptions/${aks.subscriptionId}/resourceGroups/${aks.resourceGroup}/providers/Microsoft.Network/virtualNetworks/${site.name}-vnet`;
  const forProvider = {
    name: site.name,
    controllerClusterId: site.name,
    aksClusterName: aks.name,
    aksResourceGroupName: aks.resourceGroup,
    aksInfrastructureResourceGroupName: aks.nodeResourceGroup,
    aksRegion: aks.location,
    availabilityZones: ZONES,
    vnetSubnetIds: [`${network}/subnets/nodes`],
    minCount: 0,
    maxCount: 100,
    autoscaler: [
      { autoscaleIsEnabled: true, resourceLimits: [{ maxVcpu: 800, maxMemoryGib: 3200 }] },
    ],
  };
  world.create(
    OCEAN,
    { name: site.name, labels: labelsAt(site) },
    { forProvider, providerConfigRef: { name: 'default' } },
  );
}

function createGroup(
  world: World,
  site: Site,
  suffix: string,
  settings: Settings,
  initProvider?: Settings,
): void {
  const forProvider = {
    name: suffix,
    oceanId: oceanIdOf(site.name),
    availabilityZones: ZONES,
    fallbackToOndemand: true,
    osType: 'Linux',
    osSku: 'Ubuntu',
    osDiskSizeGb: 128,
    osDiskType: 'Managed',
    labels: { workload: suffix },
    tags: labelsAt(site),
    ...settings,
  };
  const spec = { forProvider, initProvider, providerConfigRef: { name: 'default' } };
  world.create(GROUP, { name: `${site.name}-${suffix}` }, spec);
}

function createGroups(world: World, site: Site, isBroken: boolean): void {
  const rollConfig = [
    { batchSizePercentage: 25, respectPdb: true, vngIds: [groupAt(site, 'general').id] },
  ];
  createGroup(world, site, 'general', {
    minCount: 4,
    maxCount: 20,
    spotPercentage: 75,
    headrooms: [{ cpuPerUnit: 1000, memoryPerUnit: 2048, gpuPerUnit: 0, numOfUnits: 2 }],
    filters: [
      { minVcpu: 4, maxVcpu: 16, minMemoryGib: 16, maxMemoryGib: -1, architectures: ['x86_64'] },
    ],
    updatePolicy: [{ shouldRoll: true, conditionedRoll: true, rollConfig }],
  });
  const batch = {
    minCount: 2,
    maxCount: 50,
    spotPercentage: 100,
    taints: [{ key: 'workload', value: 'batch', effect: 'NoSchedule' }],
    linuxOsConfig: [{ sysctls: [{ vmMaxMapCount: 262_144 }] }],
    filters: [{ minVcpu: 8, vmTypes: ['generalPurpose'], excludeSeries: ['Bs'] }],
    ...(isBroken && {
      updatePolicy: [{ shouldRoll: true, rollConfig: [{ batchSizePercentage: 20 }] }],
    }),
  };
  createGroup(world, site, 'batch', batch, { maxPodsPerNode: 60 });
  if (isBroken)
    createGroup(world, site, 'ingress', { minCount: 2, maxCount: 4, spotPercentage: 0 });
}

function edit(world: World, name: string, change: (group: Managed) => Managed): void {
  const group = world.get(GROUP, undefined, name);
  if (group) world.update(change(group));
}

function breakCluster(history: History, site: Site): void {
  history.ago(3 * DAY, (world) =>
    edit(world, `${site.name}-ingress`, (group) =>
      withMetadata(group, { annotations: { ...group.metadata.annotations, [PAUSED]: 'true' } }),
    ),
  );
  history.ago(5 * HOUR, (world) => {
    const kubernetesVersion = `1.${Number(site.version.split('.')[1]) + 1}`;
    edit(world, `${site.name}-batch`, (group) =>
      withSpec(group, { forProvider: { ...group.spec.forProvider, kubernetesVersion } }),
    );
  });
  history.ago(50 * MINUTE, ({ cloud, now }) => {
    const general = groupAt(site, 'general');
    const [, second] = nodesOf(cloud, setsOf(cloud, general));
    if (!second) return;
    startRoll(cloud, general.aks, { vngIds: [general.id] }, now - 10 * MINUTE);
    cloud.putInstance(second.set, {
      ...second.instance,
      protection: 'all-actions',
      provisioning: 'Updating',
      isHung: true,
      changedAt: now,
    });
  });
}

export function seedOcean(history: History, site: Site, ordinal: number): void {
  history.ago(site.ageMs, (world) => {
    const { cloud, now } = world;
    const system = nodePoolSet(aksAt(site), 'system', SYSTEM_SIZE, now);
    cloud.putAksCluster(aksAt(site));
    cloud.putScaleSet(system);
    cloud.addInstance(system, { createdAt: now });
    cloud.addInstance(system, { createdAt: now });
    reportSystemNodes(world, aksAt(site), system);
    if (ordinal !== WITHOUT_OCEAN_OBJECT) createOcean(world, site);
    createGroups(world, site, ordinal === BROKEN);
  });
  history.ago(6 * DAY, ({ cloud, now }) => {
    const general = groupAt(site, 'general');
    startRoll(cloud, general.aks, { vngIds: [general.id] }, now - 20 * MINUTE);
  });
  if (ordinal === BROKEN) breakCluster(history, site);
}
