import type { AzureCloud, RegionRef } from './cloud.ts';
import { findSize, SIZES } from './sizes.ts';

const LABELS: Record<string, string> = {
  cores: 'Total Regional vCPUs',
  lowPriorityCores: 'Total Regional Low-priority vCPUs',
  virtualMachines: 'Virtual Machines',
  virtualMachineScaleSets: 'Virtual Machine Scale Sets',
};

function familyLabel(family: string): string {
  return `Standard ${family.replace(/^standard ?(.+?) ?Family$/i, '$1')} Family vCPUs`;
}

/** Deallocated VMs count. Spot VMs count under their own row alone, and unknown sizes have no vCPUs. */
export function usageBodies(cloud: AzureCloud, region: RegionRef): unknown[] {
  const isHere = ({ subscriptionId, location }: RegionRef): boolean =>
    subscriptionId.toLowerCase() === region.subscriptionId.toLowerCase() &&
    location.toLowerCase() === region.location.toLowerCase();
  const sets = cloud.scaleSets().filter(isHere);
  const machines = [
    ...cloud.vms().filter(isHere),
    ...sets.flatMap((set) => cloud.instances(set).map(({ size }) => ({ size, spot: set.spot }))),
  ];
  const names = [...Object.keys(LABELS), ...SIZES.map(({ family }) => family)];
  const used = new Map(names.map((name) => [name, 0]));
  used.set('virtualMachines', machines.length).set('virtualMachineScaleSets', sets.length);
  for (const machine of machines) {
    const size = findSize(machine.size);
    if (!size) continue;
    for (const name of machine.spot ? ['lowPriorityCores'] : ['cores', size.family]) {
      used.set(name, (used.get(name) ?? 0) + size.vCpus);
    }
  }
  return [...used].map(([name, currentValue]) => ({
    limit: cloud.quotaLimit(region, name, currentValue),
    unit: 'Count',
    currentValue,
    name: { value: name, localizedValue: LABELS[name] ?? familyLabel(name) },
  }));
}

export function skuBodies(cloud: AzureCloud, region: RegionRef): unknown[] {
  const locations = [region.location];
  const restriction = {
    type: 'Location',
    values: locations,
    restrictionInfo: { locations },
    reasonCode: 'NotAvailableForSubscription',
  };
  const sizes = SIZES.map(({ name, family, vCpus, memoryGib }) => ({
    resourceType: 'virtualMachines',
    name,
    tier: 'Standard',
    size: name.replace('Standard_', ''),
    family,
    locations,
    capabilities: [
      { name: 'vCPUs', value: String(vCpus) },
      { name: 'MemoryGB', value: String(memoryGib) },
    ],
    restrictions: cloud.isRestricted(region, name) ? [restriction] : [],
  }));
  // The real list mixes in other resource types.
  return [{ resourceType: 'disks', name: 'Premium_LRS', locations, restrictions: [] }, ...sizes];
}
