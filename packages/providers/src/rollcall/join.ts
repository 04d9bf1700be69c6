import type { AzureVm, WorkloadNode } from '@rollcall/model';
import type { MemberDraft, PoolDraft, VmSide } from '../core/draft.ts';
import { graceOf } from '../core/findings.ts';
import { text } from '@rollcall/model/json';
import { reuse, reuseEach } from '../core/reuse.ts';
import type { Departure, FleetView } from '../core/view.ts';
import { joinKey } from './azure-ids.ts';
import { surelyReadAt } from './vm-side.ts';

/** One machine, as each side knows it. There is always a member or a VM. */
export interface Match {
  name: string;
  member: MemberDraft | null;
  vm: AzureVm | null;
  node: WorkloadNode | null;
}

/** A match that holds its Node's place in the list, and so stands when that Node changes. */
type Pairing = Omit<Match, 'node'> & { nodePlace: number | undefined };

export interface NodeIndex {
  all: readonly WorkloadNode[];
  places: NodePlaces;
}

interface NodePlaces {
  byProviderId: Map<string | null, number>;
  byName: Map<string, number>;
}

/** The two keys that the sides are joined on. */
interface Keys {
  id: string | null;
  name: string;
}

interface Keyed<Item> extends Keys {
  item: Item;
}

interface VmIndex {
  all: Keyed<AzureVm>[];
  byId: Map<string | null, Keyed<AzureVm>>;
  byName: Map<string, Keyed<AzureVm>>;
}

export function indexNodes(nodes: readonly WorkloadNode[], view: FleetView): NodeIndex {
  return { all: nodes, places: reuse(view, placesOf, reuseEach(view, keyNode, nodes, {})) };
}

function placesOf(nodes: Keys[]): NodePlaces {
  const places: NodePlaces = { byProviderId: new Map(), byName: new Map() };
  for (const [place, { id, name }] of nodes.entries()) {
    if (id) places.byProviderId.set(id, place);
    places.byName.set(name, place);
  }
  return places;
}

function indexVms(vms: readonly AzureVm[], view: FleetView): VmIndex {
  const index: VmIndex = { all: keyVms(vms, view), byId: new Map(), byName: new Map() };
  for (const vm of index.all) {
    index.byId.set(vm.id, vm);
    index.byName.set(vm.name, vm);
  }
  return index;
}

export function keyVms(vms: readonly AzureVm[], view: FleetView): Keyed<AzureVm>[] {
  return reuseEach(view, keyVm, vms, {});
}

function keyNode({ providerId, name }: WorkloadNode): Keys {
  return { id: joinKey(providerId), name: name.toLowerCase() };
}

function keyVm(item: AzureVm): Keyed<AzureVm> {
  return { item, id: joinKey(item.resourceId), name: item.name.toLowerCase() };
}

function keyMember(item: MemberDraft): Keyed<MemberDraft> {
  return { item, id: joinKey(item.providerId), name: item.vmName?.toLowerCase() ?? '' };
}

/** Joins on provider ID first, and on name where there is none. */
export function join(pool: PoolDraft, nodes: NodeIndex | null, view: FleetView): Match[] {
  return pairingsOf(pool, nodes?.places, view).map(({ name, member, vm, nodePlace }) => ({
    name,
    member,
    vm,
    node: nodePlace === undefined ? null : (nodes?.all[nodePlace] ?? null),
  }));
}

function pairingsOf(pool: PoolDraft, nodes: NodePlaces | undefined, view: FleetView): Pairing[] {
  const vms = reuse(view, indexVms, pool.vmSide.vms ?? []);
  const sides = { vms, nodes };
  const paired = reuseEach(view, pairMember, reuseEach(view, keyMember, pool.members, {}), sides);
  const unclaimed = reuse(view, unclaimedVms, { vms, claimed: paired.map(({ vm }) => vm) });
  // Where Azure lists a stray, it is among the extras.
  const strays = (pool.strays ?? []).map(keyMember).filter(({ id }) => !vms.byId.has(id));
  if (unclaimed.length + strays.length === 0) return paired;

  const gone = lingering(unclaimed.length > 0 ? view.departed() : [], pool.vmSide);
  if (unclaimed.length > 0) view.dependOnReadTime();
  const extras = unclaimed.filter(({ id, name }) => !gone.has(id) && !gone.has(name));
  return [
    ...paired,
    ...extras.map((vm) => pair(null, vm, nodes)),
    ...strays.map((member) => pair(member, undefined, nodes)),
  ];
}

function pairMember(
  member: Keyed<MemberDraft>,
  { vms, nodes }: { vms: VmIndex; nodes: NodePlaces | undefined },
): Pairing {
  return pair(member, vms.byId.get(member.id) ?? vms.byName.get(member.name), nodes);
}

function unclaimedVms({
  vms,
  claimed,
}: {
  vms: VmIndex;
  claimed: (AzureVm | null)[];
}): Keyed<AzureVm>[] {
  const ids = new Set(claimed.map((vm) => vm?.resourceId));
  return vms.all.filter(({ item }) => !ids.has(item.resourceId));
}

function pair(
  member: Keyed<MemberDraft> | null,
  vm: Keyed<AzureVm> | undefined,
  nodes: NodePlaces | undefined,
): Pairing {
  const reported = member?.item.node;
  const nodeName = typeof reported === 'object' ? reported.name : vm?.item.computerName;
  return {
    // Rolls find a member's row by its name, so that must not depend on whether Azure is read.
    name: member?.item.name ?? vm?.item.name ?? '',
    member: member?.item ?? null,
    vm: vm?.item ?? null,
    nodePlace:
      nodes?.byProviderId.get((vm ?? member)?.id ?? null) ??
      nodes?.byName.get(nodeName?.toLowerCase() ?? ''),
  };
}

/** Azure is read less often than Kubernetes, so it goes on listing the VM of a Machine that has just left. */
function lingering(departed: Departure[], vmSide: VmSide): Set<string | null> {
  const readAt = surelyReadAt(vmSide);
  return new Set(
    departed
      .filter(({ at }) => readAt < at + graceOf('machine-without-vm'))
      .flatMap(({ object }) => [
        joinKey(text(object, 'spec.providerID')),
        object.name.toLowerCase(),
      ]),
  );
}
