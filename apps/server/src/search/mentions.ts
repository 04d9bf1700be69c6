import { isIP } from 'node:net';
import { canonical, vmNameIn } from './words.ts';

const TOKEN = /\w(?:[\w.:/-]*\w)?/g;
const VM_ID = /subscriptions\/.*\/virtualmachines\/[^/]+/;

export interface Mentions {
  /** Each stands for one thing. */
  sure: Set<string>;
  /** An address may be a pod's or another cluster's, and a VM's name may recur in another group. */
  doubtful: Set<string>;
}

/** What a token may hold, as `https://node-1.internal:10250/metrics` holds `node-1`. */
function partsOf(token: string): string[] {
  return token
    .split('/')
    .flatMap((segment) => (isIP(segment) ? segment : segment.split(':')))
    .flatMap((host) => (isIP(host) ? host : [host, host.replace(/\..*/, '')]));
}

/** Every whole name, address and ID that a text such as an alert could be naming. */
export function mentionsIn(text: string): Mentions {
  const mentions: Mentions = { sure: new Set(), doubtful: new Set() };
  for (const [token] of text.toLowerCase().matchAll(TOKEN)) {
    const [vmId] = VM_ID.exec(token) ?? [];
    // A Node's provider ID can differ in form from its Machine's, as Gardener's do.
    const vmName = vmId && vmNameIn(vmId);
    if (vmName) mentions.doubtful.add(vmName);
    for (const key of vmId ? [canonical(vmId)] : [canonical(token), ...partsOf(token)])
      mentions[isIP(key) ? 'doubtful' : 'sure'].add(key);
  }
  return mentions;
}
