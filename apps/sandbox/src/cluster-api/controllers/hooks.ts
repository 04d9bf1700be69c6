import { withMetadata } from '../../engine/objects.ts';
import type { World } from '../../engine/world.ts';
import type { Machine } from '../kinds.ts';
import { hasAnnotation, poolOf } from '../relations.ts';

export interface HookWait {
  phase: 'PreDrain' | 'PreTerminate';
  message: string;
}

const PREFIX = { PreDrain: 'pre-drain', PreTerminate: 'pre-terminate' };
const HOOK = '.delete.hook.machine.cluster.x-k8s.io';
const FAULT_HOOK = `${PREFIX.PreDrain}${HOOK}/backup`;

/** Plays the operator that owns the hook of the `deletion-hook` fault. */
export function withFaultHook(world: World, machine: Machine): Machine {
  const isWanted = world.faults.has('deletion-hook', poolOf(machine));
  if (isWanted === hasAnnotation(machine, FAULT_HOOK)) return machine;
  const { [FAULT_HOOK]: _, ...others } = machine.metadata.annotations ?? {};
  const annotations = isWanted ? { ...others, [FAULT_HOOK]: 'backup-operator' } : others;
  return withMetadata(machine, { annotations });
}

export function hookWait({ metadata }: Machine, phase: HookWait['phase']): HookWait | undefined {
  const prefix = PREFIX[phase];
  const hooks = Object.keys(metadata.annotations ?? {}).filter((key) =>
    key.startsWith(`${prefix}${HOOK}`),
  );
  const message = `Waiting for ${prefix} hooks to succeed (hooks: ${hooks.toSorted().join(',')})`;
  return hooks.length > 0 ? { phase, message } : undefined;
}
