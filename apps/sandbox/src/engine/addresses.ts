import type { NodeReport } from './nodes.ts';
import { digest } from './random.ts';

/** `network` is the first two numbers of a /16. Azure keeps the first four addresses of a subnet. */
export function privateIp(hostName: string, network: string): string {
  const [third = 0, fourth = 0] = digest(hostName);
  return `${network}.${third}.${4 + (fourth % 250)}`;
}

export function nodeAddresses(hostName: string, network: string): NodeReport['addresses'] {
  return [
    { type: 'InternalIP', address: privateIp(hostName, network) },
    { type: 'Hostname', address: hostName },
  ];
}
