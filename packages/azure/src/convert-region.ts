import type { ResourceSku, Usage } from '@azure/arm-compute';
import type { AzureQuota, AzureSize } from '@rollcall/model';

function includes(locations: string[] | undefined, location: string): boolean {
  return locations?.some((name) => name.toLowerCase() === location) ?? false;
}

function capability({ capabilities }: ResourceSku, name: string): number | null {
  const amount = Number(capabilities?.find((one) => one.name === name)?.value);
  return amount > 0 ? amount : null;
}

/** A restriction on zones leaves the size usable in the region. */
function restrictionOf({ name, restrictions }: ResourceSku, location: string): string | null {
  const restriction = restrictions?.find(
    ({ type, values, restrictionInfo }) =>
      type === 'Location' && includes(restrictionInfo?.locations ?? values, location),
  );
  if (!restriction) return null;
  const reason = restriction.reasonCode ? ` (${restriction.reasonCode})` : '';
  return `Azure does not offer ${name} to this subscription in ${location}${reason}.`;
}

/** The list also holds disks, hosts and other things that have SKUs. */
export function toSizes(skus: readonly ResourceSku[], location: string): AzureSize[] {
  return skus
    .filter((sku) => sku.resourceType === 'virtualMachines' && includes(sku.locations, location))
    .map((sku) => {
      if (!sku.name) throw new TypeError('A size has no name.');
      return {
        name: sku.name,
        family: sku.family ?? null,
        vCpus: capability(sku, 'vCPUs'),
        memoryGib: capability(sku, 'MemoryGB'),
        restriction: restrictionOf(sku, location),
      };
    });
}

export function toQuota({ name, currentValue: used, limit }: Usage): AzureQuota {
  if (!name.value || !Number.isFinite(used) || !Number.isFinite(limit)) {
    throw new TypeError('A usage row is incomplete.');
  }
  return { name: name.value, label: name.localizedValue ?? name.value, used, limit };
}
