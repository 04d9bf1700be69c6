import type { World } from '../../engine/world.ts';
import { isV1beta2 } from '../generations.ts';
import { ANNOTATION, type DrainLimit, type Machine } from '../kinds.ts';
import { hasAnnotation, poolOf } from '../relations.ts';

const UNIT_SECONDS: Record<string, number> = { h: 3600, m: 60, s: 1 };
const BLOCKED_POD = 'shop/checkout-7d9c6b5f4-x2k8q';
const REFUSAL =
  "Cannot evict pod as it would violate the pod's disruption budget. The disruption budget checkout needs 2 healthy pods and has 2 currently";

function timeoutSeconds({ deletion, nodeDrainTimeout = '' }: DrainLimit): number {
  const parts = [...nodeDrainTimeout.matchAll(/([\d.]+)([hms])/g)];
  return (
    deletion?.nodeDrainTimeoutSeconds ??
    parts.reduce(
      (total, [, amount, unit = '']) => total + Number(amount) * (UNIT_SECONDS[unit] ?? 0),
      0,
    )
  );
}

export function needsDrain(machine: Machine): boolean {
  return machine.status?.nodeRef !== undefined && !hasAnnotation(machine, ANNOTATION.skipDrain);
}

/** What a deleted Machine says while its Node drains. Nothing, once the drain is over. */
export function drainMessage(world: World, machine: Machine): string | undefined {
  if (!needsDrain(machine)) return undefined;
  const startedAt = machine.metadata.deletionTimestamp ?? '';
  const heading = `Drain not completed yet (started at ${startedAt}):`;
  if (!world.hasWaited('drain')) return heading;
  const seconds = timeoutSeconds(machine.spec);
  if (!world.faults.has('drain-blocked', poolOf(machine))) return undefined;
  if (seconds > 0 && world.hasPassed(Date.parse(startedAt) + seconds * 1000)) return undefined;
  return isV1beta2(world)
    ? `${heading}\n* Pod ${BLOCKED_POD}: ${REFUSAL.replace('C', 'c')}`
    : `${heading}\n* Pods with eviction failed:\n  * ${REFUSAL}: ${BLOCKED_POD}`;
}
