import {
  type AzureScaleSet,
  type AzureVm,
  GRAPH_WORST_LAG_MS,
  type Reading,
  type ResourceGroupRef,
  type VmListRef,
  type VmReading,
  type Witness,
} from '@rollcall/model';
import type { VmSide } from '../core/draft.ts';
import { reuse } from '../core/reuse.ts';
import { toTime } from '../core/time.ts';
import type { FleetView } from '../core/view.ts';

// The ways in which a pool's VMs can be found in Azure.

const TITLE = 'Azure VM';
const IN_SET = 'What exists in the scale set';
const IN_GROUP = 'What exists in the resource group';
const NOT_CONNECTED = 'Azure is not connected. Start Rollcall with --azure-credential to see VMs.';

export function witness(
  title: string,
  caption: string,
  state: Witness['state'],
  message: string | null = null,
): Witness {
  return { title, caption, state, asOf: null, message };
}

export function readingWitness(title: string, caption: string, reading: Reading<unknown>): Witness {
  const settled = reading.value === null ? 'unread' : 'live';
  const state = reading.stale ? 'stale' : settled;
  return { title, caption, state, asOf: toTime(reading.asOf), message: reading.message };
}

export function withoutVms(from: Witness): VmSide {
  return { witness: from, vms: null, lists: [], scaleSet: null };
}

export const NOT_ON_AZURE = withoutVms(witness('VM', 'Not on Azure', 'not-applicable'));

function unlocated(view: FleetView, caption: string): VmSide {
  const message = 'The objects do not say which subscription and resource group hold its VMs.';
  return withoutVms(
    view.azureConnected
      ? witness(TITLE, caption, 'unread', message)
      : witness(TITLE, caption, 'not-connected', NOT_CONNECTED),
  );
}

function side(
  caption: string,
  reading: VmReading,
  list: VmListRef,
  scaleSet: AzureScaleSet | null,
  pick: (vms: AzureVm[]) => AzureVm[] = (vms) => vms,
): VmSide {
  const vms = reading.value && pick(reading.value);
  const { lastDirect } = reading;
  return {
    witness: readingWitness(TITLE, caption, reading),
    vms,
    lastDirect,
    lists: [list],
    scaleSet,
  };
}

/** VMs that are not in a Uniform set. */
export function standaloneVms(
  view: FleetView,
  group: ResourceGroupRef | null,
  pick: (vms: AzureVm[]) => AzureVm[],
): VmSide {
  const inventory = group && view.azure(group);
  if (!inventory) return unlocated(view, IN_GROUP);
  return side(IN_GROUP, inventory.vms, { ...group, scaleSet: null }, null, pick);
}

/** The members of a Uniform or Flexible set. `name` is the set's, where it is known beforehand. */
export function scaleSetVms(
  view: FleetView,
  group: ResourceGroupRef | null,
  name: string | null,
  matches: (set: AzureScaleSet) => boolean = (set) =>
    set.name.toLowerCase() === name?.toLowerCase(),
): VmSide {
  const inventory = group && view.azure(group);
  if (!inventory) return unlocated(view, IN_SET);
  const { scaleSets } = inventory;
  const set = scaleSets.value?.find(matches);
  if (!set) {
    const missing = scaleSets.value && `There is no such scale set in ${group.resourceGroup}.`;
    const reading = {
      ...scaleSets,
      value: scaleSets.value && [],
      message: scaleSets.message ?? missing,
    };
    return side(IN_SET, reading, { ...group, scaleSet: name }, null);
  }
  if (set.orchestration === 'Flexible') {
    const pick = (vms: AzureVm[]): AzureVm[] => reuse(view, vmsInSet, { vms, id: set.resourceId });
    return side(IN_SET, inventory.vms, { ...group, scaleSet: null }, set, pick);
  }
  const reading = inventory.instances.get(set.name.toLowerCase());
  const pending = { ...scaleSets, value: null, asOf: null };
  return side(IN_SET, reading ?? pending, { ...group, scaleSet: set.name }, set);
}

function vmsInSet({ vms, id }: { vms: AzureVm[]; id: string }): AzureVm[] {
  const wanted = id.toLowerCase();
  return vms.filter((vm) => vm.scaleSetId?.toLowerCase() === wanted);
}

/** Whatever happened to the VMs before this time is in the reading, however far Resource Graph lags. */
export function surelyReadAt({ witness, lastDirect }: VmSide): number {
  const surelyBy = Date.parse(witness.asOf ?? '') - (lastDirect ? GRAPH_WORST_LAG_MS : 0);
  return Math.max(surelyBy, lastDirect?.asOf ?? -Infinity);
}
