import { type KubeClient, resourcePath } from '@rollcall/kube';
import type { AzureCloud } from '../azure/cloud.ts';
import { nodeItems, rollItems } from './bodies.ts';
import { GROUP, type Managed, VERSION } from './kinds.ts';
import { findAks } from './ocean.ts';

/** Switches for tests. Each takes effect with the next request. */
export interface SpotFaults {
  /** Answers everything with 429. */
  throttle: { retryAfterSeconds: number } | null;
  /** Answers everything with 401. */
  tokenRevoked: boolean;
  /** Answers 500 for rolls, while nodes can still be listed. */
  failRolls: boolean;
  /** Accepts requests and never answers them. */
  hang: boolean;
}

export interface Account {
  id: string;
  token: string;
  client: KubeClient;
  cloud: AzureCloud;
  faults: SpotFaults;
}

export interface Reply {
  status: number;
  /** The fields of the body's `response`. */
  fields: object;
  headers?: Record<string, string>;
}

const ROUTE = /^\/ocean\/azure\/np\/cluster\/([^/]+)\/(nodes|roll)$/;
const GROUPS = resourcePath({
  ...GROUP,
  version: VERSION,
  plural: 'oceanaksvngs',
  namespaced: false,
});

export function errorReply(status: number, code: string, message: string): Reply {
  return { status, fields: { errors: [{ code, message }] } };
}

export async function answer(
  account: Account,
  method: string,
  url: URL,
  authorization: string | undefined,
): Promise<Reply> {
  const { client, cloud, faults } = account;
  if (faults.tokenRevoked || authorization !== `Bearer ${account.token}`) {
    return errorReply(401, 'UNAUTHORIZED', 'The token is missing or wrong.');
  }
  if (faults.throttle) {
    const headers = { 'retry-after': `${faults.throttle.retryAfterSeconds}` };
    return { ...errorReply(429, 'TOO_MANY_REQUESTS', 'Slow down.'), headers };
  }
  if ((url.searchParams.get('accountId') ?? account.id) !== account.id) {
    return errorReply(403, 'FORBIDDEN', 'The token does not reach this account.');
  }
  if (method !== 'GET') return errorReply(405, 'METHOD_NOT_ALLOWED', 'The simulator only reads.');
  const [, oceanId, collection] = ROUTE.exec(url.pathname) ?? [];
  if (!oceanId) return errorReply(404, 'NOT_FOUND', 'There is no such route.');
  const aks = findAks(cloud, oceanId);
  if (!aks) return errorReply(400, 'CLUSTER_DOES_NOT_EXIST', `There is no cluster ${oceanId}.`);
  if (collection === 'roll' && faults.failRolls) {
    return errorReply(500, 'GENERAL_ERROR', 'Rolls cannot be listed.');
  }
  const { body } = await client.request<{ items: Managed[] }>({
    path: GROUPS,
    query: { resourceVersion: '0' },
  });
  const [kind, items] =
    collection === 'nodes'
      ? ['spotinst:azure:ocean:clusterNode', nodeItems(cloud, aks, body.items)]
      : ['spotinst:ocean:azure:np:roll', rollItems(cloud, aks)];
  return { status: 200, fields: { kind, items, count: items.length } };
}
