import type { World } from '../engine/world.ts';
import { type Condition, condition, oldCondition } from './conditions.ts';
import type { Machine } from './kinds.ts';
import { isReady } from './machines.ts';
import { isUpToDate } from './up-to-date.ts';

/** The counters of v1beta2. A Machine counts until it is gone. */
export interface Tally {
  replicas: number;
  readyReplicas: number;
  availableReplicas: number;
  upToDateReplicas: number;
}

export function tally(world: World, machines: Machine[]): Tally {
  const ready = machines.filter(isReady).length;
  return {
    replicas: machines.length,
    readyReplicas: ready,
    availableReplicas: ready,
    upToDateReplicas: machines.filter((machine) => isUpToDate(world, machine)).length,
  };
}

function listed(machines: Machine[], type: string): string {
  return machines
    .flatMap(({ metadata, status }) => {
      const found = status?.conditions?.find((entry) => entry.type === type);
      return found?.status === 'False'
        ? `* Machine ${metadata.name}:\n${found.message?.replaceAll(/^/gm, '  ')}`
        : [];
    })
    .toSorted()
    .slice(0, 3)
    .join('\n');
}

/** The v1beta2 conditions of anything that owns Machines. */
export function ownerConditions(
  machines: Machine[],
  counts: Tally,
  desired: number,
  blocker = '',
): Condition[] {
  const { replicas } = counts;
  const scaling = (type: string, holds: boolean, way: string): Condition =>
    condition(type, holds, {
      message: holds ? `Scaling ${way} from ${replicas} to ${desired} replicas${blocker}` : '',
    });
  const aggregate = (type: string, count: number): Condition => {
    const reason = replicas === 0 ? 'NoReplicas' : count === replicas ? type : `Not${type}`;
    return condition(`Machines${type}`, count === replicas, {
      reason,
      message: listed(machines, type),
    });
  };
  return [
    aggregate('Ready', counts.readyReplicas),
    aggregate('UpToDate', counts.upToDateReplicas),
    scaling('ScalingUp', replicas < desired, 'up'),
    scaling('ScalingDown', replicas > desired, 'down'),
    condition('Remediating', false),
    condition('Deleting', false),
  ];
}

export function rollingOutCondition({ replicas, upToDateReplicas }: Tally): Condition {
  const old = replicas - upToDateReplicas;
  return condition('RollingOut', old > 0, {
    message: old > 0 ? `Rolling out ${old} not up-to-date replicas` : '',
  });
}

export function resizedCondition(subject: string, actual: number, desired: number): Condition {
  const way = actual < desired ? 'Up' : 'Down';
  const message = `Scaling ${way.toLowerCase()} ${subject} to ${desired} replicas (actual ${actual})`;
  return oldCondition(
    'Resized',
    actual !== desired && { reason: `Scaling${way}`, severity: 'Warning', message },
  );
}

export function selectorText(labels: Record<string, string> = {}): string {
  return Object.entries(labels)
    .map(([key, value]) => `${key}=${value}`)
    .toSorted()
    .join(',');
}
