import type { Clock } from '@rollcall/clock';
import type { ResourceGroupRef } from '@rollcall/model';
import type { Grant } from './actions.ts';
import { Budget } from './budget.ts';
import { createCredential } from './credential.ts';
import { asFailure, ReadFailure } from './failure.ts';
import { groupProblem } from './ids.ts';
import { Meter } from './meter.ts';
import { type AzureOptions, cloudAddresses } from './options.ts';

/** Rejects with a message that is safe to show. */
export type GrantLister = (group: ResourceGroupRef) => Promise<Grant[]>;

const PERMISSIONS = 'providers/Microsoft.Authorization/permissions?api-version=2022-04-01';

/** Asks Azure what the credential may do in a group: the one way to check a write without making it. */
export async function connectGrants(options: AzureOptions, clock: Clock): Promise<GrantLister> {
  const cloud = cloudAddresses(options);
  const credential = await createCredential(options, cloud.authorityHost, clock);
  const { readCaFile, Transport } = await import('./transport.ts');
  const { createDefaultHttpClient, createPipelineRequest } =
    await import('@azure/core-rest-pipeline');
  const ca = options.caFile === undefined ? undefined : await readCaFile(options.caFile);
  const transport = new Transport(cloud, credential, clock, ca);
  const http = createDefaultHttpClient();
  // These calls draw on none of Compute's limits. The budget is there to remember a 429.
  const budget = new Budget(Infinity);

  const list: GrantLister = async (group) => {
    const problem = groupProblem(group);
    if (problem) throw new ReadFailure('refused', problem);
    const { pipeline, endpoint } = transport.optionsFor(
      new Meter({
        clock,
        budget,
        region: null,
        background: false,
        subscriptionBudgets: [],
        hasRoom: () => true,
      }),
    );
    const scope = `subscriptions/${group.subscriptionId}/resourceGroups/${encodeURIComponent(group.resourceGroup)}`;
    const grants: Grant[] = [];
    for (let url: string | undefined = `${endpoint}/${scope}/${PERMISSIONS}`; url;) {
      const { bodyAsText } = await pipeline.sendRequest(http, createPipelineRequest({ url }));
      const page = JSON.parse(bodyAsText ?? '') as { value: Grant[]; nextLink?: string };
      grants.push(...page.value);
      url = page.nextLink;
    }
    return grants;
  };
  return (group) => list(group).catch((error: unknown) => Promise.reject(asFailure(error)));
}
