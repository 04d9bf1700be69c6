import type { ResourceRef } from '../../azure/cloud.ts';
import type { Problem } from '../../cluster-api/conditions.ts';
import type { PoolName } from '../../engine/faults.ts';
import type { World } from '../../engine/world.ts';

/** A VM, or a scale set that wants one more. */
interface Wanted extends ResourceRef {
  location: string;
  size: string;
}

interface Refusal {
  response: string;
  code: string;
  message: string;
}

const RULE = '-'.repeat(80);
const LIMIT = 100;
const NO_ROOM: Refusal = {
  response: '200: 200 OK',
  code: 'ZonalAllocationFailed',
  message:
    'Allocation failed. We do not have sufficient capacity for the requested VM size in this zone.',
};

function overQuota({ size, location }: Wanted): Refusal {
  const [, series = 'D', cores = '4', version = ''] =
    /_([A-Z]+)(\d+)\w*?(?:_(v\d))?$/.exec(size) ?? [];
  const usage = LIMIT - (LIMIT % Number(cores));
  return {
    response: '409: 409 Conflict',
    code: 'OperationNotAllowed',
    message: `Operation could not be completed as it results in exceeding approved standard${series}S${version}Family Cores quota. Additional details - Deployment Model: Resource Manager, Location: ${location}, Current Limit: ${LIMIT}, Current Usage: ${usage}, Additional Required: ${cores}, (Minimum) New Limit Required: ${usage + Number(cores)}.`,
  };
}

/** If a fault has Azure refuse: the SDK's whole report, as CAPZ copies it into a condition. */
export function azureRefusal(
  { faults }: World,
  pool: PoolName,
  service: 'virtualmachine' | 'scalesets',
  wanted: Wanted,
  resourceId: string,
): Problem | undefined {
  const refusal = faults.has('quota-exceeded', pool)
    ? overQuota(wanted)
    : faults.has('allocation-failed', pool) && NO_ROOM;
  if (!refusal) return undefined;
  const { response, code, message } = refusal;
  const lines = [
    `${service} failed to create or update. err: failed to create or update resource ${wanted.resourceGroup}/${wanted.name} (service: ${service}): PUT https://management.azure.com${resourceId}`,
    RULE,
    `RESPONSE ${response}`,
    `ERROR CODE: ${code}`,
    RULE,
    JSON.stringify({ error: { code, message } }, null, 2),
    RULE,
  ];
  return { reason: 'Failed', severity: 'Error', message: lines.join('\n') };
}
