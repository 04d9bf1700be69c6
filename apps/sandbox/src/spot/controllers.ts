import { isDeepStrictEqual } from 'node:util';
import type { AksClusterRecord } from '../azure/cloud.ts';
import { type Controller, controller } from '../engine/controller.ts';
import type { World } from '../engine/world.ts';
import { manage, settingsOf } from './crossplane.ts';
import { GROUP, type Managed, OCEAN, type Settings } from './kinds.ts';
import { reportNodes } from './nodes.ts';
import { findAks, groupIdOf, oceanIdOf, scale, setsOf } from './ocean.ts';
import { advanceRolls } from './replacing.ts';
import { isRolling, startRoll } from './rolls.ts';

// What Spot's Crossplane provider, and Ocean behind it, do with each of the two kinds.

/** Under `conditionedRoll`, only an edit to one of these rolls. */
const ROLLING_FIELDS = [
  'availabilityZones',
  'vnetSubnetIds',
  'podSubnetIds',
  'kubernetesVersion',
  'maxPodsPerNode',
  'enableNodePublicIp',
  'osDiskSizeGb',
  'osDiskType',
  'osSku',
  'labels',
  'tags',
  'taints',
];

function minorOf(version: string | undefined): number {
  return Number(version?.split('.')[1]);
}

// The CRDs check none of these.
function refusalOf(settings: Settings, controlPlane: string): string | undefined {
  const { minCount = 0, maxCount = -1, osDiskSizeGb = -1, kubernetesVersion } = settings;
  if (maxCount >= 0 && minCount > maxCount) return 'minCount is above maxCount';
  if (osDiskSizeGb !== -1 && (osDiskSizeGb < 32 || osDiskSizeGb > 1023)) {
    return 'osDiskSizeGB must be from 32 to 1023';
  }
  return minorOf(kubernetesVersion) > minorOf(controlPlane)
    ? `kubernetesVersion ${kubernetesVersion} is newer than the control plane`
    : undefined;
}

function rollAfterEdit(
  { cloud, now }: World,
  aks: AksClusterRecord,
  before: Settings | undefined,
  after: Settings,
): void {
  const [policy] = after.updatePolicy ?? [];
  const [config] = policy?.rollConfig ?? [];
  // Without a rollConfig the provider crashes before it asks for the roll.
  if (!before || !policy?.shouldRoll || !config) return;
  const fields = policy.conditionedRoll ? ROLLING_FIELDS : Object.keys({ ...before, ...after });
  const changed = (field: string): boolean =>
    field !== 'id' &&
    field !== 'updatePolicy' &&
    !isDeepStrictEqual(before[field] ?? -1, after[field] ?? -1);
  // It sends an unset respectPdb as false, and drops Spot's answer.
  if (fields.some(changed)) startRoll(cloud, aks, { respectPdb: false, ...config }, now);
}

function reconcileOcean(world: World, object: Managed): void {
  const settings = settingsOf(object);
  const id = oceanIdOf(settings.aksClusterName ?? '');
  const aks = findAks(world.cloud, id);
  manage(world, object, {
    id,
    refusal: aks ? refusalOf(settings, aks.version) : 'no such AKS cluster',
    apply: (before) => aks && rollAfterEdit(world, aks, before, settings),
  });
}

function reconcileGroup(world: World, object: Managed): void {
  const { cloud, now } = world;
  const settings = settingsOf(object);
  const id = groupIdOf(settings.oceanId ?? '', object.metadata.name);
  const aks = findAks(cloud, settings.oceanId);
  if (!aks) return manage(world, object, { id, refusal: 'no such Ocean cluster' });
  const group = { aks, id };
  // Ocean carries on whether or not Crossplane does.
  advanceRolls(world, group, object);
  manage(world, object, {
    id,
    refusal: refusalOf(settings, aks.version),
    apply(before) {
      rollAfterEdit(world, aks, before, settings);
      if (!isRolling(cloud, aks)) scale(cloud, group, settings, now);
    },
    remove: () => setsOf(cloud, group).forEach((set) => cloud.removeScaleSet(set)),
  });
  reportNodes(world, group, object);
}

export const SPOT_CONTROLLERS: Controller[] = [
  controller(OCEAN, reconcileOcean),
  controller(GROUP, reconcileGroup),
];
