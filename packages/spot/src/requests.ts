import type { OceanRollScope, SpotCall } from '@rollcall/model';

export interface SpotRequest {
  method: 'GET' | 'POST' | 'PUT';
  path: string;
  body?: object;
}

// Ids come from people's objects and from Spot's replies, and are sent with the server's token.
const IDS = {
  o: 'an Ocean cluster',
  vng: 'a virtual node group',
  scr: 'a roll',
};
const NODE_NAME = /^[\da-z][\w.-]{0,252}$/i;

function idProblem(prefix: keyof typeof IDS, id: string): string | null {
  if (new RegExp(`^${prefix}-[\\da-z]{1,32}$`, 'i').test(id)) return null;
  return `${JSON.stringify(id.slice(0, 100))} is not ${IDS[prefix]} id, as in ${prefix}-12345678.`;
}

export function oceanIdProblem(oceanId: string): string | null {
  return idProblem('o', oceanId);
}

function scopeProblem(scope: OceanRollScope): string | null {
  if ('groupId' in scope) return idProblem('vng', scope.groupId);
  if (scope.nodeNames.length === 0)
    return 'A roll that names no node would take the whole cluster.';
  const wrong = scope.nodeNames.find((name) => !NODE_NAME.test(name));
  return wrong === undefined ? null : `${JSON.stringify(wrong.slice(0, 100))} is not a node name.`;
}

/** The id must have passed `oceanIdProblem`. */
export function clusterPath(oceanId: string): string {
  return `/ocean/azure/np/cluster/${oceanId}`;
}

/** Or why it must not be sent. */
export function requestOf(call: SpotCall): SpotRequest | string {
  const problem =
    oceanIdProblem(call.oceanId) ??
    (call.type === 'stop' ? idProblem('scr', call.rollId) : scopeProblem(call.scope));
  if (problem) return problem;
  const path = `${clusterPath(call.oceanId)}/roll`;
  if (call.type === 'stop') return { method: 'PUT', path: `${path}/${call.rollId}/stop` };
  const { scope, settings } = call;
  const limit = 'groupId' in scope ? { vngIds: [scope.groupId] } : { nodeNames: scope.nodeNames };
  return { method: 'POST', path, body: { ...settings, ...limit } };
}
