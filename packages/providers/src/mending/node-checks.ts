import type { Instance, NodeAction } from '@rollcall/model';
import { present } from '@rollcall/model/json';
import { someOf } from '@rollcall/model/words';
import { CAPI } from '../capi/names.ts';
import { conditionOf } from '../core/conditions.ts';
import type { MemberDraft } from '../core/draft.ts';
import { type Check, refuse, warn } from '../core/roll.ts';
import { viewableShootOf } from '../gardener/viewer-access.ts';
import type { ProjectedCluster, ProjectedPool } from '../rollcall/assemble.ts';
import { vmRefOf } from '../rollcall/azure-ids.ts';
import { isDown } from './dead.ts';

// What a node's owner and its state allow, as the fleet last saw them.

export interface Place extends ProjectedPool {
  cluster: ProjectedCluster;
}

/** Their VMs are in an AKS cluster's node resource group. */
const ON_AKS: ReadonlySet<string> = new Set(['aks', 'spot']);

export function isOnAks({ row }: Place): boolean {
  return ON_AKS.has(row.provider);
}

export function isPoweredOff(power: string | null): boolean {
  return power === 'stopped' || power === 'deallocated';
}

export function isServing({ node }: Instance): boolean {
  return node.ready === true && !node.unschedulable;
}

export function memberOf({ draft }: Place, { name }: Instance): MemberDraft | undefined {
  return draft.members.find((member) => member.name === name);
}

/** A restart drains first, unless the node is down and so has nothing to hand over. */
export function touchesNode(action: NodeAction, instance: Instance): boolean {
  return action === 'restart' ? !isDown(instance) : action !== 'start';
}

/** Why this cannot be done to the node, or null. */
export function nodeRefusal(action: NodeAction, instance: Instance, place: Place): Check | null {
  const { name } = instance;
  const { writeRefusal } = place.cluster.draft;
  if (writeRefusal) return refuse('unsupported', writeRefusal);
  if (memberOf(place, instance)?.deletingSince || instance.vm.provisioning === 'Deleting')
    return refuse('deleting', `${name} is being removed.`);
  const ofVm = (action === 'start' || action === 'restart') && vmRefusal(action, instance, place);
  if (ofVm) return ofVm;
  if (!touchesNode(action, instance)) return null;
  if (viewableShootOf(place.cluster.draft)) {
    const message = `Gardener gives Rollcall only a viewer's kubeconfig, so it cannot ${action === 'restart' ? 'drain' : action} ${name}.`;
    return refuse('workload-read-only', message);
  }
  return instance.node.presence === 'absent' || instance.node.presence === 'not-applicable'
    ? refuse('no-node', `${name} has no Node.`)
    : null;
}

/** It is already as the action would leave it. A drain may always find pods. */
export function isNeedless(action: NodeAction, { node, vm }: Instance): boolean {
  if (action === 'start') return vm.power === 'running' || vm.power === 'starting';
  if (action === 'cordon') return node.unschedulable === true;
  return action === 'uncordon' && node.unschedulable === false;
}

function vmRefusal(action: 'start' | 'restart', instance: Instance, place: Place): Check | null {
  const { name, vm } = instance;
  if (isOnAks(place)) {
    const message = `AKS does not support changes to the VMs in its node resource group, so ${name} can only be replaced.`;
    return refuse('owned-by-aks', message);
  }
  // A BYOH host takes the VM's place, and has no id in Azure.
  if (vm.presence === 'not-applicable' || (vm.presence === 'present' && !vm.resourceId))
    return refuse('not-a-vm', `${name} is not a VM that Rollcall can reach in Azure.`);
  if (vm.presence === 'absent') return refuse('no-vm', `Azure has no VM for ${name}.`);
  if (vm.presence === 'unknown' || !vmRefOf(vm.resourceId)) {
    const why = place.draft.vmSide.witness.message;
    return refuse('azure-unread', present([`The VM of ${name} cannot be read.`, why]).join(' '));
  }
  return action === 'restart' && isPoweredOff(vm.power)
    ? refuse('vm-stopped', `${name} is ${vm.power}, so it must be started instead.`)
    : null;
}

/** An owner that heals its pool takes a VM that is down for a broken one. */
export function remediationWarning(instances: Instance[], place: Place): Check | null {
  const code = 'may-be-replaced';
  if (place.row.provider === 'gardener') {
    const message =
      "Gardener replaces a node that is not ready for the pool's machineHealthTimeout, ten minutes by default, even while it boots.";
    return warn(code, message);
  }
  const watched = instances.filter((instance) => {
    const machine = memberOf(place, instance)?.machine;
    return (
      conditionOf(machine, 'HealthCheckSucceeded') &&
      !(`${CAPI}/skip-remediation` in (machine?.annotations ?? {}))
    );
  });
  if (watched.length === 0) return null;
  const names = someOf(watched.map(({ name }) => name));
  return warn(
    code,
    `A MachineHealthCheck covers ${names}, and replaces a node that is not back within its timeout.`,
  );
}

/** `leaving` are out of service together. */
export function capacityWarning(leaving: Instance[], { instances, row }: Place): Check | null {
  const isLast =
    leaving.some(isServing) && instances.filter(isServing).every((one) => leaving.includes(one));
  return isLast && row.role === 'worker'
    ? warn('no-capacity', `No other node of ${row.name} is ready to take pods.`)
    : null;
}
