import type { Condition, Health } from '@rollcall/model';
import { list, pick, text, time } from './json.ts';
import { reachesInto } from './patterns.ts';
import type { KindSpec } from './provider.ts';
import { maskSecrets } from './secrets.ts';
import { shared } from './shared.ts';

export type ConditionState = Omit<Condition, 'objectKind' | 'objectName' | 'since'>;

/** Only the times differ between healthy objects of a kind, so they are kept apart from the rest. */
export interface KeptConditions {
  states: readonly ConditionState[];
  since: readonly (string | null)[];
}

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

const mayHoldSecrets = new WeakMap<KindSpec, boolean>();

/** Masking is slow, so it is left out for a kind none of whose patterns could match a condition. */
export function keepMaskedConditions(raw: unknown, kind: KindSpec): KeptConditions {
  if (!mayHoldSecrets.has(kind)) {
    const reaches = (pattern: string): boolean => HOMES.some((home) => reachesInto(pattern, home));
    mayHoldSecrets.set(kind, kind.secrets?.some(reaches) ?? false);
  }
  return keepConditions(mayHoldSecrets.get(kind) ? maskSecrets(kind, pick(raw, HOMES)) : raw);
}

/** From every API generation, one per type, the current generation's first. */
export function keepConditions(raw: unknown): KeptConditions {
  const byType = new Map<string, unknown>();
  for (const home of HOMES) {
    for (const condition of list(raw, home)) {
      const type = text(condition, 'type');
      if (type && !byType.has(type)) byType.set(type, condition);
    }
  }
  const states: ConditionState[] = [];
  const times: (string | null)[] = [];
  for (const [type, condition] of byType) {
    const status = text(condition, 'status') ?? 'Unknown';
    states.push({
      type,
      status,
      health: judge(type, status, text(condition, 'severity')),
      reason: text(condition, 'reason'),
      message: text(condition, 'message'),
    });
    times.push(time(condition, 'lastTransitionTime'));
  }
  // Equal times then take one string.
  return { states: shared(states), since: times.map((one) => times[times.indexOf(one)] ?? null) };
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
