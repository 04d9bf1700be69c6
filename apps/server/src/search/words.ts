import { isIP } from 'node:net';

// What an alert, a log line or kubectl puts around a name.
const WRAPPING = /^["'`(<]+|["'`)>,;.]+$/g;
const LABEL = /^(?:[a-z_]+=["']?|[a-z_]+:$|nodes?\/(?=.))/;
const PORT = /^\[(.+)\](?::\d+)?$|^([^:]+):\d+$/;

/** The form in which names, addresses and IDs are compared. */
export function canonical(text: string): string {
  const lower = text.toLowerCase();
  if (lower.startsWith('azure://')) return lower.replace(/^azure:\/+/, '/');
  if (lower.startsWith('subscriptions/')) return `/${lower}`;
  const [address = '', prefixLength] = lower.split('/', 2);
  return prefixLength && isIP(address) ? address : lower;
}

export function wordsOf(query: string): string[] {
  const words = query
    .toLowerCase()
    .split(/\s+/)
    .map((word) => word.replace(WRAPPING, '').replace(LABEL, '').replace(PORT, '$1$2'))
    .filter(Boolean)
    .map(canonical);
  return [...new Set(words)];
}

/** `10.0.0.4` is not `10.0.0.41`, nor is a scale set's VM 1 its VM 12: either would be the wrong machine. */
export function matcherOf(word: string): (key: string) => boolean {
  if (isIP(word)) return (key) => key === word;
  if (/\/virtualmachines\/[^/]+$/.test(word)) return (key) => key.endsWith(word);
  return (key) => key.includes(word);
}

/** The name that ends a VM's resource ID. A Uniform scale set's VM has only a number there. */
export function vmNameIn(word: string): string | null {
  return /\/virtualmachines\/(?!\d+$)([^/]+)$/.exec(word)?.[1] ?? null;
}
