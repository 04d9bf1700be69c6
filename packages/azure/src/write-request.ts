import type { AzureCall, AzureQuery } from '@rollcall/model';
import { groupProblem, nameProblem } from './ids.ts';

const AKS_VERSION = '2026-06-01';
const COMPUTE_VERSION = '2026-04-01';
const OPERATION =
  /^\/subscriptions\/([^/]+)\/providers\/Microsoft\.(?:Compute|ContainerService)\/locations\/[\w-]+\/operations\/[\w-]+$/i;

export interface WriteRequest {
  /** With its query. */
  path: string;
  body?: object;
}

/** Why its ids cannot be put in a URL. A ".." there would address the parent, and so every instance. */
export function addressProblem(target: AzureCall | AzureQuery): string | null {
  const names = 'scaleSet' in target ? [target.scaleSet] : [target.cluster, target.pool];
  if (target.type === 'delete-machine') names.push(target.machine);
  const problem = groupProblem(target) ?? names.map(nameProblem).find(Boolean);
  if (problem) return problem;
  // Compute reads "*" as every instance.
  return target.type === 'delete-instance' && !/^\d{1,10}$/.test(target.instanceId)
    ? 'An instance id must be a number.'
    : null;
}

/** For a call with no `addressProblem`. Each is a POST. */
export function writeRequest(call: AzureCall): WriteRequest {
  const group = `/subscriptions/${call.subscriptionId}/resourceGroups/${encodeURIComponent(call.resourceGroup)}/providers`;
  if (call.type === 'delete-instance') {
    return {
      path: `${group}/Microsoft.Compute/virtualMachineScaleSets/${encodeURIComponent(call.scaleSet)}/delete?api-version=${COMPUTE_VERSION}`,
      body: { instanceIds: [call.instanceId] },
    };
  }
  const pool = `${group}/Microsoft.ContainerService/managedClusters/${encodeURIComponent(call.cluster)}/agentPools/${encodeURIComponent(call.pool)}`;
  return call.type === 'delete-machine'
    ? {
        path: `${pool}/deleteMachines?api-version=${AKS_VERSION}`,
        body: { machineNames: [call.machine] },
      }
    : { path: `${pool}/upgradeNodeImageVersion?api-version=${AKS_VERSION}` };
}

/** Whether the token may be sent to this address to ask how an operation went. */
export function isOperationUrl(address: string, endpoint: string, subscriptionId: string): boolean {
  const url = URL.parse(address);
  return (
    url?.origin === endpoint &&
    OPERATION.exec(url.pathname)?.[1]?.toLowerCase() === subscriptionId.toLowerCase()
  );
}
