import type { AksClusterRecord, AzureCloud } from '../azure/cloud.ts';
import type { RollConfig } from './kinds.ts';
import { endRoll, type Refusal, type Roll, rollsOf, startRoll } from './rolls.ts';

const SCOPES = ['vngIds', 'nodePoolNames', 'nodeNames'];

const isShare =
  (least: number) =>
  (value: unknown): boolean =>
    Number.isInteger(value) && Number(value) >= least && Number(value) <= 100;
const isFlag = (value: unknown): boolean => typeof value === 'boolean';

/** The body is flat, so one that is wrapped in `roll` has an unknown field. */
const FIELDS = new Map<string, (value: unknown) => boolean>([
  ['batchSizePercentage', isShare(0)],
  ['batchMinHealthyPercentage', isShare(1)],
  ['respectPdb', isFlag],
  ['respectRestrictScaleDown', isFlag],
  ['comment', (value) => typeof value === 'string' && value.length <= 256],
  ...SCOPES.map((scope) => [scope, Array.isArray] as const),
]);

export function createRoll(
  cloud: AzureCloud,
  aks: AksClusterRecord,
  body: string,
  now: number,
): Roll | Refusal {
  const config = JSON.parse(body) as RollConfig;
  const wrong = Object.keys(config).find((field) => !FIELDS.get(field)?.(config[field]));
  if (wrong) return { code: 'ValidationError', message: `"${wrong}" is not valid.` };
  if (SCOPES.filter((scope) => scope in config).length > 1)
    return { code: 'ValidationError', message: 'A roll takes at most one scope.' };
  return startRoll(cloud, aks, config, now);
}

export function stopRoll(
  cloud: AzureCloud,
  aks: AksClusterRecord,
  rollId: string,
  now: number,
): Roll | Refusal {
  const roll = rollsOf(cloud, aks).find(({ id }) => id === rollId);
  if (roll?.status !== 'IN_PROGRESS')
    return { code: 'CANT_STOP_ROLL', message: `There is no running roll ${rollId}.` };
  endRoll(roll, 'STOPPED', now);
  return roll;
}
