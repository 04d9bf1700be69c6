import type { Instance, NodeActions, RollAction } from '@rollcall/model';
import { isDown } from './dead.ts';
import { isPoweredOff, type Place } from './node-checks.ts';

type Advice = NonNullable<NodeActions['recommended']>;

/** With one of these, the same VM would only fail again. */
const BEYOND_REPAIR: ReadonlySet<string> = new Set([
  'machine-without-vm',
  'vm-failed',
  'vm-without-node',
  'bootstrap-failed',
  'terminal-failure',
]);

/** With one of these, a replacement would wait as this one does. */
const NO_ROOM: ReadonlySet<string> = new Set([
  'quota-exceeded',
  'allocation-failed',
  'no-spare-host',
]);

/** What would mend the node, the gentlest first. */
function cures(instance: Instance, { findings }: Place): Advice[] {
  const { id, vm, node, health } = instance;
  const codes = findings.filter(({ instanceId }) => instanceId === id).map(({ code }) => code);
  const replace = (reason: string): Advice => ({ action: 'replace', reason });
  if (health === 'unknown' || health === 'paused') return [];
  if (codes.some((code) => BEYOND_REPAIR.has(code)))
    return [replace('Replace it. This VM will not become a working node.')];
  if (isPoweredOff(vm.power)) {
    return [
      { action: 'start', reason: 'Start the VM. It keeps its disk and its name.' },
      replace('Replace it. Its VM cannot be started from here.'),
    ];
  }
  if (health === 'rolling' || codes.some((code) => NO_ROOM.has(code))) return [];
  if (isDown(instance)) {
    return [
      { action: 'restart', reason: 'Restart the VM. It runs, but its Node is not ready.' },
      replace('Replace it. Its Node is not ready, and it cannot be restarted from here.'),
    ];
  }
  if (codes.includes('vm-outdated')) return [replace('Replace it, to bring it up to date.')];
  return node.unschedulable && health === 'healthy'
    ? [
        {
          action: 'uncordon',
          reason: 'Uncordon it once you are done. It is ready, but takes no pods.',
        },
      ]
    : [];
}

export function recommend(
  instance: Instance,
  place: Place,
  isOffered: (action: RollAction) => boolean,
): Advice | null {
  return cures(instance, place).find(({ action }) => isOffered(action)) ?? null;
}
