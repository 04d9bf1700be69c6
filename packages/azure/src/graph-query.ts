import type { ImageReference, VirtualMachineScaleSetVMProtectionPolicy } from '@azure/arm-compute';
import type { AzureVm } from '@rollcall/model';
import { isSpot, toImage, toPower, toProtection, toTime } from './convert.ts';
import { parseResourceId } from './ids.ts';

export type GraphTable = 'instances' | 'vms';

export interface GraphRow {
  id: string;
  zones?: (string | null)[] | null;
  tags?: Record<string, string> | null;
  skuName?: string | null;
  vmId?: string | null;
  vmSize?: string | null;
  vmPriority?: string | null;
  computerName?: string | null;
  scaleSetId?: string | null;
  powerCode?: string | null;
  provisioningState?: string | null;
  imageReference?: ImageReference | null;
  latestModelApplied?: boolean | null;
  protectionPolicy?: VirtualMachineScaleSetVMProtectionPolicy | null;
  timeCreated?: string | null;
}

const TABLES: Record<GraphTable, string> = {
  instances:
    "computeresources | where type =~ 'microsoft.compute/virtualmachinescalesets/virtualmachines'",
  vms: "resources | where type =~ 'microsoft.compute/virtualmachines'",
};

const COLUMNS = [
  'id',
  'zones',
  'tags',
  'skuName = sku.name',
  'vmId = properties.vmId',
  'vmSize = properties.hardwareProfile.vmSize',
  'vmPriority = properties.priority',
  'computerName = properties.osProfile.computerName',
  'scaleSetId = properties.virtualMachineScaleSet.id',
  'powerCode = properties.extended.instanceView.powerState.code',
  'provisioningState = properties.provisioningState',
  'imageReference = properties.storageProfile.imageReference',
  'latestModelApplied = properties.latestModelApplied',
  'protectionPolicy = properties.protectionPolicy',
  'timeCreated = properties.timeCreated',
];

/** The names must have been validated. Paging needs the id column, a stable order and no limit. */
export function graphQuery(table: GraphTable, resourceGroups: readonly string[]): string {
  const names = [...new Set(resourceGroups)].map((name) => `'${name}'`).join(', ');
  return `${TABLES[table]} | where resourceGroup in~ (${names}) | project ${COLUMNS.join(', ')} | order by id asc`;
}

/** Graph has no statuses or fault domain, and does not say whether a Uniform instance is spot. */
export function graphRowToVm(row: GraphRow): AzureVm {
  const id = parseResourceId(row.id);
  if (!id) throw new TypeError('A row has no resource id.');
  return {
    resourceId: row.id,
    name: id.child ? `${id.name}_${id.child}` : id.name,
    vmId: row.vmId ?? null,
    computerName: row.computerName ?? null,
    scaleSetId: id.child ? row.id.split('/').slice(0, -2).join('/') : (row.scaleSetId ?? null),
    power: toPower(row.powerCode),
    provisioning: row.provisioningState ?? null,
    changedAt: null,
    error: null,
    size: row.vmSize ?? row.skuName ?? null,
    image: toImage(row.imageReference),
    zone: row.zones?.[0] ?? null,
    faultDomain: null,
    latestModel: row.latestModelApplied ?? null,
    spot: isSpot(row.vmPriority),
    protection: toProtection(row.protectionPolicy),
    tags: row.tags ?? {},
    createdAt: toTime(row.timeCreated),
  };
}

/** A sweep holds thousands of VMs, and those of one pool repeat most of their values. */
export function withSharedValues(vms: AzureVm[]): AzureVm[] {
  const copies = new Map<string, unknown>();
  const share = <Value>(value: Value): Value => {
    const key = JSON.stringify(value);
    if (!copies.has(key)) copies.set(key, value);
    return copies.get(key) as Value;
  };
  return vms.map((vm) => ({
    ...vm,
    scaleSetId: share(vm.scaleSetId),
    power: share(vm.power),
    size: share(vm.size),
    image: share(vm.image),
    tags: share(vm.tags),
  }));
}

/** Keeps what only a direct read reports, for as long as the VM is in the same state. */
export function withDirectDetail(fresh: AzureVm[], previous: readonly AzureVm[]): AzureVm[] {
  const known = new Map(previous.map((vm) => [vm.resourceId.toLowerCase(), vm]));
  return fresh.map((vm) => {
    const old = known.get(vm.resourceId.toLowerCase());
    if (!old || old.vmId !== vm.vmId) return vm;
    const unchanged = old.provisioning === vm.provisioning && old.power === vm.power;
    const { faultDomain, changedAt, error } = old;
    return { ...vm, faultDomain, ...(unchanged && { changedAt, error }) };
  });
}
