import {
  type AzureAksCluster,
  type AzureScaleSet,
  type AzureVm,
  type ResourceGroupInventory,
  resourceGroupKey,
  type ResourceGroupRef,
  unread,
} from '@rollcall/model';
import type { ReadFailure } from './failure.ts';
import { withDirectDetail } from './graph-query.ts';
import { parseResourceId } from './ids.ts';
import { CATALOG_INTERVAL_MS, GRAPH_INTERVAL_MS } from './schedule.ts';
import { Slot, type Snapshot } from './slot.ts';

function setNameOf(vm: AzureVm): string | undefined {
  return parseResourceId(vm.scaleSetId ?? '')?.name.toLowerCase();
}

function losesAny(previous: readonly AzureVm[], fresh: readonly AzureVm[]): boolean {
  const ids = new Set(fresh.map((vm) => vm.resourceId.toLowerCase()));
  return previous.some((vm) => !ids.has(vm.resourceId.toLowerCase()));
}

/** Everything known about one tracked resource group. */
export class Group {
  readonly ref: ResourceGroupRef;
  readonly key: string;
  readonly scaleSets = new Slot<AzureScaleSet>(CATALOG_INTERVAL_MS);
  readonly vms = new Slot<AzureVm>(GRAPH_INTERVAL_MS);
  aksClusters: Slot<AzureAksCluster> | null = null;
  /** Whether Resource Graph has been asked about it, and has answered or failed. */
  swept = false;
  readonly #instances = new Map<string, Slot<AzureVm>>();
  readonly #doubted = new WeakSet<Slot<AzureVm>>();

  constructor({ subscriptionId, resourceGroup }: ResourceGroupRef) {
    this.ref = { subscriptionId: subscriptionId.toLowerCase(), resourceGroup };
    this.key = resourceGroupKey(this.ref);
  }

  findSet(name: string): AzureScaleSet | undefined {
    return this.scaleSets.items?.find((set) => set.name.toLowerCase() === name.toLowerCase());
  }

  uniformSets(): AzureScaleSet[] {
    return this.scaleSets.items?.filter((set) => set.orchestration === 'Uniform') ?? [];
  }

  instancesOf(name: string): Slot<AzureVm> {
    const key = name.toLowerCase();
    const slot = this.#instances.get(key) ?? new Slot<AzureVm>(GRAPH_INTERVAL_MS);
    this.#instances.set(key, slot);
    return slot;
  }

  vmSlots(): Slot<AzureVm>[] {
    return [this.vms, ...this.uniformSets().map((set) => this.instancesOf(set.name))];
  }

  slots(): Slot<unknown>[] {
    return [this.scaleSets, ...this.vmSlots(), ...(this.aksClusters ? [this.aksClusters] : [])];
  }

  /** Forgets sets that are gone, and has new ones read directly if Graph has been and gone. */
  setsChanged(now: number): void {
    if (this.scaleSets.items === null) return;
    const names = new Set(this.uniformSets().map((set) => set.name.toLowerCase()));
    for (const name of this.#instances.keys()) if (!names.has(name)) this.#instances.delete(name);
    for (const name of names) {
      const slot = this.instancesOf(name);
      if (this.swept && slot.items === null) slot.wantDirect(now, false);
    }
  }

  /** Takes in a cluster that a roll has just read. False if it is not one of this group's. */
  amend(cluster: AzureAksCluster): boolean {
    const isSame = ({ resourceId }: AzureAksCluster): boolean =>
      resourceId.toLowerCase() === cluster.resourceId.toLowerCase();
    const slot = this.aksClusters;
    if (!slot?.items?.some(isSame) || cluster.pools.length === 0) return false;
    slot.items = slot.items.map((listed) => (isSame(listed) ? cluster : listed));
    return true;
  }

  graphSucceeded(instances: AzureVm[], vms: Snapshot<AzureVm>, paged: boolean, now: number): void {
    const bySet = Map.groupBy(instances, (vm) => setNameOf(vm) ?? '');
    for (const name of bySet.keys()) this.instancesOf(name);
    for (const [name, slot] of this.#instances) {
      this.#takeFromGraph(slot, { items: bySet.get(name) ?? [], asOf: vms.asOf }, paged, now);
    }
    this.#takeFromGraph(this.vms, vms, paged, now);
    this.swept = true;
    const named = [...bySet.keys(), ...new Set(vms.items.map(setNameOf))];
    if (this.scaleSets.items && named.some((name) => name && !this.findSet(name))) {
      this.scaleSets.wantDirect(now, true);
    }
  }

  graphFailed(failure: ReadFailure, now: number): void {
    for (const slot of [this.vms, ...this.#instances.values()]) slot.wideFailed(failure, now);
    this.swept = true;
  }

  inventory(now: number): ResourceGroupInventory {
    const instances = new Map<string, ResourceGroupInventory['vms']>();
    const gone = new Set<AzureScaleSet>();
    for (const set of this.uniformSets()) {
      const slot = this.instancesOf(set.name);
      const reading = slot.reading(now);
      // Only the set's model says that its instances are spot.
      if (set.spot) reading.value &&= reading.value.map((vm) => ({ ...vm, spot: true }));
      if (slot.missing) gone.add(set);
      else instances.set(set.name.toLowerCase(), reading);
    }
    const scaleSets = this.scaleSets.reading(now);
    if (gone.size > 0) scaleSets.value &&= scaleSets.value.filter((set) => !gone.has(set));
    return {
      scaleSets,
      vms: this.vms.reading(now),
      instances,
      aksClusters: this.aksClusters?.reading(now) ?? unread(null),
    };
  }

  /** A paged answer can skip a row, so it must leave a VM out twice running to be believed. */
  #takeFromGraph(slot: Slot<AzureVm>, fresh: Snapshot<AzureVm>, paged: boolean, now: number): void {
    const previous = slot.items ?? [];
    const wasDoubted = this.#doubted.delete(slot);
    if (paged && !wasDoubted && losesAny(previous, fresh.items)) this.#doubted.add(slot);
    else slot.wideSucceeded({ ...fresh, items: withDirectDetail(fresh.items, previous) }, now);
  }
}

export function byGroup<Item extends { resourceId: string }>(items: Item[]): Map<string, Item[]> {
  return Map.groupBy(items, ({ resourceId }) => {
    const id = parseResourceId(resourceId);
    return id ? resourceGroupKey(id) : '';
  });
}
