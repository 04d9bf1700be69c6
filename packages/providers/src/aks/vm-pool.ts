import { type AzureVm, GRAPH_WORST_LAG_MS, type WorkloadNode } from '@rollcall/model';
import { plural } from '@rollcall/model/words';
import type { MemberDraft, PoolDraft, VmSide } from '../core/draft.ts';
import { graceOf } from '../core/findings.ts';
import { MINUTE } from '../core/time.ts';
import type { FleetView } from '../core/view.ts';
import { joinKey } from '../rollcall/azure-ids.ts';
import { indexNodes } from '../rollcall/join.ts';
import { witness } from '../rollcall/vm-side.ts';

// A pool that only Azure describes. Its members are its VMs, and only its cluster knows of its Nodes.

/** AKS may delete a Node a little before it begins to delete the VM. */
const DELETION_LAG_MS = 2 * MINUTE;

function nodesOf(clusterId: string, view: FleetView): WorkloadNode[] | null {
  const nodes = view.nodes(clusterId);
  return nodes && !nodes.stale ? nodes.value : null;
}

export function hasNodes(clusterId: string, view: FleetView): boolean {
  return nodesOf(clusterId, view) !== null;
}

export function vmMembers(
  clusterId: string,
  { vmSide, changing }: Pick<PoolDraft, 'vmSide' | 'changing'>,
  view: FleetView,
): Pick<PoolDraft, 'members' | 'machineWitness' | 'reported'> {
  const { vms } = vmSide;
  // While AKS changes a pool, the roll call expects Nodes to go.
  const leaving = changing ? null : leavingVms(clusterId, vmSide, view);
  // With no VM, none is ready and none is outdated.
  const none = vms?.length === 0 ? 0 : null;
  return {
    members: vms?.map((vm) => toMember(vm, leaving?.get(vm) ?? null)) ?? [],
    machineWitness: witness('Machine', 'This kind of pool has no Machines', 'not-applicable'),
    reported: { total: vms?.length ?? null, ready: none, outdated: none },
  };
}

/**
 * A Node goes when its VM is deleted, and Resource Graph lists that VM for some minutes more. So an
 * old VM that is found without a Node is taken to be leaving, until a later direct read finds it too.
 */
function leavingVms(clusterId: string, vmSide: VmSide, view: FleetView): Map<AzureVm, string> {
  const leaving = new Map<AzureVm, string>();
  const nodes = nodesOf(clusterId, view);
  if (!nodes || !vmSide.vms) return leaving;
  const { byName, byProviderId } = indexNodes(nodes, view).places;
  const { lastDirect, witness: read } = vmSide;
  const directAt = lastDirect ? (lastDirect.asOf ?? NaN) : Date.parse(read.asOf ?? '');
  for (const vm of vmSide.vms) {
    if (vm.power !== 'running' || byName.has(nodeNameOf(vm))) continue;
    if (byProviderId.has(joinKey(vm.resourceId) ?? '')) continue;
    const { at, isOnset } = view.firstSeen(`no Node ${vm.resourceId.toLowerCase()}`);
    const isJoining = Date.parse(at) - Date.parse(vm.createdAt ?? '') < graceOf('vm-without-node');
    const isConfirmed = directAt >= Date.parse(at) + (isOnset ? DELETION_LAG_MS : 0);
    if (isJoining || isConfirmed || view.hasElapsed(at, GRAPH_WORST_LAG_MS)) continue;
    leaving.set(vm, at);
  }
  if (leaving.size === 0) return leaving;
  view.dependOnReadTime();
  for (const list of vmSide.lists) view.confirmVms(list);
  return leaving;
}

function nodeNameOf({ computerName, name }: AzureVm): string {
  return (computerName ?? name).toLowerCase();
}

/** It has no provider ID, since only a Node can say how that is spelt. */
function toMember(vm: AzureVm, deletingSince: string | null): MemberDraft {
  return {
    name: nodeNameOf(vm),
    vmName: vm.name,
    zone: vm.zone,
    machine: null,
    phase: null,
    version: null,
    message: null,
    providerId: null,
    addresses: [],
    startedAt: null,
    provisionedAt: null,
    deletingSince,
    node: 'unknown',
    differences: null,
    findings: [],
  };
}

/** What is known of VMs whose Nodes cannot be read. */
export function withoutReadiness(vms: readonly AzureVm[] | null): string {
  if (!vms) return 'VMs not read';
  const running = vms.filter(({ power }) => power === 'running').length;
  const all = plural(vms.length, 'VM');
  return `${running === vms.length ? all : `${running} of ${all}`} running, readiness unknown`;
}

/** Null where the roll call knows enough to judge the pool by itself. */
export function blindStatus({ vms }: VmSide, knowsNodes: boolean): PoolDraft['status'] {
  const isInFlux = vms?.some(({ provisioning }) =>
    /^(Creating|Deleting)$/.test(provisioning ?? ''),
  );
  if (vms && (knowsNodes || vms.length === 0 || isInFlux)) return null;
  return { health: 'unknown', summary: withoutReadiness(vms) };
}
