import type { AzureQuota, AzureSize, Reading } from '@rollcall/model';
import { type Check, plural, present, type ProjectedPool, refuse, warn } from '@rollcall/providers';
import type { Sources } from '../../fleet/sources.ts';

export interface Surge {
  size: string;
  instances: number;
  spot: boolean;
  /** Part of it is no use: the roll would fail, not slow down. */
  isIndivisible?: boolean;
}

function unchecked(why: string | null): Check {
  return warn('quota-unchecked', present(['Azure quota could not be checked.', why]).join(' '));
}

/** Null for a pool that needs no surge, or is not on Azure. */
export async function checkQuota(
  azure: Sources['azure'],
  { row, draft }: ProjectedPool,
  instances: number,
  isIndivisible = false,
): Promise<Check | null> {
  const { witness, lists, vms } = draft.vmSide;
  if (instances <= 0 || witness.state === 'not-applicable' || draft.spareHosts !== undefined)
    return null;
  const subscriptionId = lists[0]?.subscriptionId;
  if (!azure || !subscriptionId) return unchecked(witness.message);
  if (!row.region || !row.size) return unchecked("The pool's region or size is not known.");
  const region = { subscriptionId, location: row.region };
  const [sizes, quotas] = await Promise.all([azure.sizes(region), azure.quotas(region)]);
  return judgeQuota(
    { size: row.size, instances, isIndivisible, spot: vms?.some(({ spot }) => spot) ?? false },
    sizes,
    quotas,
  );
}

export function judgeQuota(
  surge: Surge,
  sizes: Reading<AzureSize[]>,
  quotas: Reading<AzureQuota[]>,
): Check {
  if (!sizes.value) return unchecked(sizes.message);
  const size = named(sizes.value, surge.size);
  if (!size)
    return refuse(
      'quota',
      `Azure offers no size ${surge.size} in this region, so replacements cannot be created.`,
    );
  const room = judgeRoom(surge, size, quotas);
  if (!size.restriction) return room;
  const message = `${room.message} Azure restricts ${size.name} here: ${size.restriction}`;
  return (room.level === 'refuse' ? refuse : warn)('quota', message);
}

function judgeRoom(surge: Surge, size: AzureSize, quotas: Reading<AzureQuota[]>): Check {
  if (!quotas.value || quotas.stale) return unchecked(quotas.message);
  const code = 'quota';
  const wanted = surge.spot ? ['lowPriorityCores'] : ['cores', size.family];
  const rows = present(wanted.map((name) => named(quotas.value ?? [], name)));
  const [tightest] = rows.toSorted((a, b) => a.limit - a.used - (b.limit - b.used));
  if (!size.vCpus || !tightest || rows.length < wanted.length)
    return unchecked(`Azure reports no quota for ${size.name}.`);
  const [needed, free] = [
    size.vCpus * surge.instances,
    Math.max(tightest.limit - tightest.used, 0),
  ];
  const message = `Adding ${plural(surge.instances, 'VM')} takes ${plural(needed, 'vCPU')}, and ${free.toLocaleString('en')} are free in "${tightest.label}".`;
  if (needed <= free) return { code, level: 'ok', message };
  if (surge.isIndivisible)
    return refuse(
      code,
      `${message} The whole surge must fit, so raise the quota or lower the pool's maxSurge.`,
    );
  // With room for at least one, the roll is slower but still finishes.
  return { code, level: size.vCpus <= free ? 'warn' : 'refuse', message };
}

function named<Row extends { name: string }>(rows: Row[], name: string | null): Row | undefined {
  return rows.find((row) => row.name.toLowerCase() === name?.toLowerCase());
}
