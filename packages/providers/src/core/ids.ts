import { hash } from 'node:crypto';

/** Bookmarks and stored records hold these ids, so the recipe must never change. */
export function stableId(...parts: (string | null)[]): string {
  return hash('sha256', JSON.stringify(parts), 'hex').slice(0, 20);
}

/** The subscription that an Azure resource id lies in. */
export function subscriptionIn(resourceId: string | null): string | undefined {
  return /^\/subscriptions\/([^/]+)\//i.exec(resourceId ?? '')?.[1];
}
