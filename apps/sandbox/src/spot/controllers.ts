import { isDeepStrictEqual } from 'node:util';
import type { AksClusterRecord } from '../azure/cloud.ts';
import { type Controller, controller } from '../engine/controller.ts';
import {
  formatTime,
  isDeleting,
  withFinalizer,
  withMetadata,
  withoutFinalizer,
} from '../engine/objects.ts';
import type { World } from '../engine/world.ts';
import { type Condition, GROUP, type Managed, OCEAN, type Settings } from './kinds.ts';
import { reportNodes } from './nodes.ts';
import { findAks, groupIdOf, oceanIdOf, scale, setsOf } from './ocean.ts';
import { advanceRolls } from './replacing.ts';
import { isRolling, startRoll } from './rolls.ts';

export const PAUSED = 'crossplane.io/paused';
const EXTERNAL_NAME = 'crossplane.io/external-name';
const FINALIZER = 'finalizer.managedresource.crossplane.io';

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

/** Spot's side of one object. */
interface External {
  id: string;
  /** Why Spot would not take the settings. */
  refusal: string | undefined;
  apply?(before: Settings | undefined): void;
  remove?(): void;
}

type Report = Omit<Condition, 'lastTransitionTime'>;

const SYNCED: Report = { type: 'Synced', status: 'True', reason: 'ReconcileSuccess' };

function report(world: World, object: Managed, reports: Report[], atProvider?: Settings): void {
  const conditions = new Map(object.status?.conditions?.map((one) => [one.type, one]));
  for (const next of reports) {
    const last = conditions.get(next.type);
    if (last?.reason === next.reason && last.message === next.message) continue;
    conditions.set(next.type, { ...next, lastTransitionTime: formatTime(world.now) });
  }
  world.setStatus(object, {
    atProvider: atProvider ?? object.status?.atProvider ?? {},
    conditions: [...conditions.values()],
  });
}

function allows({ spec }: Managed, action: string): boolean {
  return (spec.managementPolicies ?? ['*']).some((policy) => policy === '*' || policy === action);
}

/** Once it exists, a field that only `initProvider` sets stays as Spot has it. */
function settingsOf({ spec, status }: Managed): Settings {
  const observed = status?.atProvider?.id ? status.atProvider : undefined;
  const initial = Object.entries(spec.initProvider ?? {}).map(
    ([field, value]): [string, unknown] => [field, observed ? observed[field] : value],
  );
  return { ...Object.fromEntries(initial), ...spec.forProvider };
}

/** Crossplane's loop, which is the same for every managed resource. */
function manage(world: World, object: Managed, external: External): void {
  const { annotations, finalizers } = object.metadata;
  if (annotations?.[PAUSED] === 'true') {
    const message = 'Reconciliation is paused by an annotation';
    return report(world, object, [
      { ...SYNCED, status: 'False', reason: 'ReconcilePaused', message },
    ]);
  }
  if (isDeleting(object)) {
    if (allows(object, 'Delete') && object.spec.deletionPolicy !== 'Orphan') external.remove?.();
    return world.update(withoutFinalizer(object, FINALIZER));
  }
  if (!finalizers?.includes(FINALIZER)) return world.update(withFinalizer(object, FINALIZER));
  const before = object.status?.atProvider?.id ? object.status.atProvider : undefined;
  const creating: Report[] = before ? [] : [{ type: 'Ready', status: 'False', reason: 'Creating' }];
  if (before && !allows(object, 'Update')) return report(world, object, [SYNCED]);
  if (external.refusal) {
    const message = `${before ? 'update' : 'create'} failed: Spot answered 400: ${external.refusal}`;
    return report(world, object, [
      ...creating,
      { ...SYNCED, status: 'False', reason: 'ReconcileError', message },
    ]);
  }
  if (annotations?.[EXTERNAL_NAME] !== external.id) {
    if (!world.hasWaited('creation')) return report(world, object, [...creating, SYNCED]);
    return world.update(
      withMetadata(object, { annotations: { ...annotations, [EXTERNAL_NAME]: external.id } }),
    );
  }
  external.apply?.(before);
  const ready: Report = { type: 'Ready', status: 'True', reason: 'Available' };
  report(world, object, [ready, SYNCED], { ...settingsOf(object), id: external.id });
}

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
