import type { Condition, Health } from '@rollcall/model';
import { list, present, text, time } from './json.ts';
import type { FleetObject } from './object.ts';

export type ObjectCondition = Omit<Condition, 'objectKind' | 'objectName'>;

// For these, False is the resting state.
const HEALTH_WHEN_TRUE: Record<string, Health> = {
  Paused: 'paused',
  Deleting: 'rolling',
  RollingOut: 'rolling',
  ScalingUp: 'rolling',
  ScalingDown: 'rolling',
  Remediating: 'rolling',
  Updating: 'rolling',
  Progressing: 'rolling',
  Frozen: 'degraded',
  ReplicaFailure: 'degraded',
  // A Gardener Machine carries its Node's conditions.
  MemoryPressure: 'degraded',
  DiskPressure: 'degraded',
  PIDPressure: 'degraded',
  NetworkUnavailable: 'degraded',
  KernelDeadlock: 'degraded',
  ReadonlyFilesystem: 'degraded',
  FrequentKubeletRestart: 'degraded',
  FrequentContainerdRestart: 'degraded',
  FrequentUnregisterNetDevice: 'degraded',
};

const HOMES = [
  'status.conditions',
  'status.v1beta2.conditions',
  'status.deprecated.v1beta1.conditions',
];

const cache = new WeakMap<FleetObject, ObjectCondition[]>();

/** An object's conditions from every API generation, one per type, the current generation's first. */
export function conditionsOf(object: FleetObject | null | undefined): ObjectCondition[] {
  if (!object) return [];
  let conditions = cache.get(object);
  if (!conditions) {
    const all = present(HOMES.flatMap((home) => list(object, home)).map(toCondition));
    conditions = all.filter(({ type }, index) => all.findIndex((c) => c.type === type) === index);
    cache.set(object, conditions);
  }
  return conditions;
}

/** The first of these types that the object has. */
export function conditionOf(
  object: FleetObject | null | undefined,
  ...types: string[]
): ObjectCondition | undefined {
  const conditions = conditionsOf(object);
  return present(types.map((type) => conditions.find((c) => c.type === type)))[0];
}

export function conditionRows(objects: readonly FleetObject[]): Condition[] {
  return objects.flatMap((object) =>
    conditionsOf(object).map((condition) => ({
      objectKind: object.kind,
      objectName: object.name,
      ...condition,
    })),
  );
}

/** The controller's own words for a failure that it recorded. */
export function failureOf(object: FleetObject | null | undefined): string | null {
  const field = (name: string): string | null =>
    text(
      object,
      `status.failure${name}`,
      `status.deprecated.v1beta1.failure${name}`,
      `status.error${name}`,
    );
  return present([field('Reason'), field('Message')]).join(': ') || null;
}

/** What an object says about itself. Health is null where it says nothing. */
export function selfReport(object: FleetObject): { health: Health | null; message: string | null } {
  const failure = failureOf(object);
  if (failure) return { health: 'failed', message: failure };
  if (object.deletingSince) return { health: 'rolling', message: 'Deleting' };
  const summary = conditionOf(object, 'Ready', 'Available');
  if (!summary) return { health: null, message: null };
  const message = summary.health === 'healthy' ? null : (summary.message ?? summary.reason);
  return { health: summary.health, message };
}

function toCondition(raw: unknown): ObjectCondition | null {
  const type = text(raw, 'type');
  if (!type) return null;
  const status = text(raw, 'status') ?? 'Unknown';
  return {
    type,
    status,
    health: judge(type, status, text(raw, 'severity')),
    reason: text(raw, 'reason'),
    message: text(raw, 'message'),
    since: time(raw, 'lastTransitionTime'),
  };
}

function judge(type: string, status: string, severity: string | null): Health {
  if (status === 'Progressing') return 'rolling';
  if (status !== 'True' && status !== 'False') return 'unknown';
  if (Object.hasOwn(HEALTH_WHEN_TRUE, type)) {
    return status === 'True' ? (HEALTH_WHEN_TRUE[type] as Health) : 'healthy';
  }
  if (status === 'True') return 'healthy';
  if (severity === 'Info') return 'rolling';
  return severity === 'Error' ? 'failed' : 'degraded';
}
