import { type VmRecord, vmResourceId } from '../../azure/cloud.ts';

const RULE = '-'.repeat(80);
const LIMIT = 100;

/** The Azure SDK's whole report of a refusal, as CAPZ copies it into a condition. */
export function quotaError(vm: VmRecord): string {
  const [, series = 'D', cores = '4', version = ''] =
    /_([A-Z]+)(\d+)\w*?(?:_(v\d))?$/.exec(vm.size) ?? [];
  const usage = LIMIT - (LIMIT % Number(cores));
  const message = `Operation could not be completed as it results in exceeding approved standard${series}S${version}Family Cores quota. Additional details - Deployment Model: Resource Manager, Location: ${vm.location}, Current Limit: ${LIMIT}, Current Usage: ${usage}, Additional Required: ${cores}, (Minimum) New Limit Required: ${usage + Number(cores)}.`;
  return [
    `virtualmachine failed to create or update. err: failed to create or update resource ${vm.resourceGroup}/${vm.name} (service: virtualmachine): PUT https://management.azure.com${vmResourceId(vm)}`,
    RULE,
    'RESPONSE 409: 409 Conflict',
    'ERROR CODE: OperationNotAllowed',
    RULE,
    JSON.stringify({ error: { code: 'OperationNotAllowed', message } }, null, 2),
    RULE,
  ].join('\n');
}
