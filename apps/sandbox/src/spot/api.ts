import { type KubeClient, resourcePath } from '@rollcall/kube';
import type { AzureCloud } from '../azure/cloud.ts';
import { nodeItems, rollItem, rollItems } from './bodies.ts';
import { GROUP, type Managed, VERSION } from './kinds.ts';
import { findAks } from './ocean.ts';
import { createRoll, stopRoll } from './roll-routes.ts';

/** Switches for tests. Each takes effect with the next request. */
export interface SpotFaults {
  /** Answers everything with 429. */
  throttle: { retryAfterSeconds: number } | null;
  /** Answers everything with 401. */
  tokenRevoked: boolean;
  /** Answers 500 for rolls, while nodes can still be listed. */
  failRolls: boolean;
  /** Leaves the last item out of each list, and still counts it. */
  shortLists: boolean;
  /** Answers everything with 404. */
  notFound: boolean;
  /** Answers everything with a redirect to this origin. */
  redirectTo: string | null;
  /** Accepts requests and never answers them. */
  hang: boolean;
  /** Answers everything with 503. */
  unavailable: boolean;
  /** Carries out each write, then cuts the connection. */
  loseReplies: boolean;
  /** Answers writes with 403. */
  readOnlyToken: boolean;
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

const ROUTE = /^\/ocean\/azure\/np\/cluster\/([^/]+)\/(nodes|roll)(?:\/([^/]+)\/stop)?$/;
const ROLL_KIND = 'spotinst:ocean:azure:np:roll';
const GROUPS = resourcePath({
  ...GROUP,
  version: VERSION,
  plural: 'oceanaksvngs',
  namespaced: false,
});

export function errorReply(status: number, code: string, message: string): Reply {
  return { status, fields: { errors: [{ code, message }] } };
}

export interface Request {
  at: number;
  method: string;
  url: URL;
  authorization: string | undefined;
  body: string;
}

export async function answer(account: Account, request: Request): Promise<Reply> {
  const { client, cloud, faults } = account;
  const { at, method, url, authorization } = request;
  if (faults.unavailable) return errorReply(503, 'SERVICE_UNAVAILABLE', 'Try again later.');
  if (faults.tokenRevoked || authorization !== `Bearer ${account.token}`) {
    return errorReply(401, 'UNAUTHORIZED', 'The token is missing or wrong.');
  }
  if (faults.throttle) {
    const headers = { 'retry-after': `${faults.throttle.retryAfterSeconds}` };
    return { ...errorReply(429, 'TOO_MANY_REQUESTS', 'Slow down.'), headers };
  }
  if (faults.redirectTo) {
    const headers = { location: `${faults.redirectTo}${url.pathname}${url.search}` };
    return { status: 307, fields: {}, headers };
  }
  if (faults.notFound) return errorReply(404, 'NOT_FOUND', 'There is no such cluster.');
  if ((url.searchParams.get('accountId') ?? account.id) !== account.id) {
    return errorReply(403, 'FORBIDDEN', 'The token does not reach this account.');
  }
  const [, oceanId, collection, rollId] = ROUTE.exec(url.pathname) ?? [];
  const methods = rollId ? ['PUT'] : ['GET', 'POST'];
  if (!oceanId || !methods.includes(method) || (collection === 'nodes' && method !== 'GET'))
    return errorReply(404, 'NOT_FOUND', 'There is no such route.');
  const aks = findAks(cloud, oceanId);
  if (!aks) return errorReply(400, 'CLUSTER_DOES_NOT_EXIST', `There is no cluster ${oceanId}.`);
  if (method !== 'GET') {
    if (faults.readOnlyToken) return errorReply(403, 'FORBIDDEN', 'The token may only read.');
    const roll = rollId
      ? stopRoll(cloud, aks, rollId, at)
      : createRoll(cloud, aks, request.body, at);
    if ('code' in roll) return errorReply(400, roll.code, roll.message);
    return { status: 200, fields: { kind: ROLL_KIND, items: [rollItem(aks, roll)], count: 1 } };
  }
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
      : [ROLL_KIND, rollItems(cloud, aks)];
  const sent = faults.shortLists ? items.slice(0, -1) : items;
  return { status: 200, fields: { kind, items: sent, count: items.length } };
}
