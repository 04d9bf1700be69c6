import type { ImageReference, VirtualMachineScaleSetVMProtectionPolicy } from '@azure/arm-compute';
import type { AzureVm } from '@rollcall/model';
import { isSpot, toImage, toPower, toProtection, toTime } from './convert.ts';
import type { ResourceId } from './ids.ts';

export const GRAPH_TABLES = ['instances', 'vms'] as const;
export type GraphTable = (typeof GRAPH_TABLES)[number];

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
export function graphRowToVm(row: GraphRow, id: ResourceId): AzureVm {
  return {
    resourceId: row.id,
    name: id.child ? `${id.name}_${id.child}` : id.name,
    vmId: row.vmId ?? null,
    computerName: row.computerName ?? null,
    scaleSetId: id.child ? row.id.replace(/\/[^/]+\/[^/]+$/, '') : (row.scaleSetId ?? null),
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
