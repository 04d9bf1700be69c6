import {
  formatTime,
  isDeleting,
  withFinalizer,
  withMetadata,
  withoutFinalizer,
} from '../engine/objects.ts';
import type { World } from '../engine/world.ts';
import type { Condition, Managed, Settings } from './kinds.ts';

export const PAUSED = 'crossplane.io/paused';
const EXTERNAL_NAME = 'crossplane.io/external-name';
const FINALIZER = 'finalizer.managedresource.crossplane.io';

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

/** Undefined until it exists in Spot. */
function observedOf({ status }: Managed): Settings | undefined {
  return status?.atProvider?.id ? status.atProvider : undefined;
}

/** Once it exists, a field that only `initProvider` sets stays as Spot has it. */
export function settingsOf(object: Managed): Settings {
  const { spec } = object;
  const observed = observedOf(object);
  const initial = Object.entries(spec.initProvider ?? {}).map(
    ([field, value]): [string, unknown] => [field, observed ? observed[field] : value],
  );
  return { ...Object.fromEntries(initial), ...spec.forProvider };
}

/** Crossplane's loop, which is the same for every managed resource. */
export function manage(world: World, object: Managed, external: External): void {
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
  const before = observedOf(object);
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
