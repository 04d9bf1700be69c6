import { hash } from 'node:crypto';

/** Bookmarks and stored records hold these ids, so the recipe must never change. */
export function stableId(...parts: (string | null)[]): string {
  const digest = hash('sha256', JSON.stringify(parts));
  // V8 copies slices this short. A longer one would keep the whole digest in memory.
  return [digest.slice(0, 10), digest.slice(10, 20)].join('');
}

/** The subscription that an Azure resource id lies in. */
export function subscriptionIn(resourceId: string | null): string | undefined {
  return /^\/subscriptions\/([^/]+)\//i.exec(resourceId ?? '')?.[1];
}
