import { hash } from 'node:crypto';

/** Bookmarks and stored records hold these ids, so the recipe must never change. */
export function stableId(...parts: (string | null)[]): string {
  // A slice of the hex digest would keep all of it in memory.
  return hash('sha256', JSON.stringify(parts), 'buffer').toString('hex', 0, 10);
}

/** The subscription that an Azure resource id lies in. */
export function subscriptionIn(resourceId: string | null): string | undefined {
  return /^\/subscriptions\/([^/]+)\//i.exec(resourceId ?? '')?.[1];
}
