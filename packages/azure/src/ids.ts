import type { ResourceGroupRef } from '@rollcall/model';

const SUBSCRIPTION = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
// No name ends in a dot, which rules out the "." and ".." that would change a URL's meaning.
const NAME = /^[\p{L}\p{N}_.()-]{0,89}[\p{L}\p{N}_()-]$/u;
const RESOURCE_ID =
  /^\/subscriptions\/([^/]+)\/resourceGroups\/([^/]+)\/providers\/[^/]+\/[^/]+\/([^/]+)(?:\/[^/]+\/([^/]+))?$/i;

/** Whether it is safe as a URL segment and inside a quoted Resource Graph string. */
export function isValidName(name: string): boolean {
  return NAME.test(name);
}

export function groupProblem({ subscriptionId, resourceGroup }: ResourceGroupRef): string | null {
  const shown = (text: string): string => JSON.stringify(text.slice(0, 100));
  if (!SUBSCRIPTION.test(subscriptionId)) {
    return `${shown(subscriptionId)} is not an Azure subscription id.`;
  }
  if (isValidName(resourceGroup)) return null;
  return `${shown(resourceGroup)} is not a valid resource group name.`;
}

export interface ResourceId extends ResourceGroupRef {
  name: string;
  /** A Uniform instance's id, under its set's name. */
  child: string | null;
}

export function parseResourceId(id: string): ResourceId | null {
  const [, subscriptionId, resourceGroup, name, child] = RESOURCE_ID.exec(id) ?? [];
  if (!subscriptionId || !resourceGroup || !name) return null;
  return { subscriptionId, resourceGroup, name, child: child ?? null };
}
