import type { Roll, RollPlan } from '@rollcall/model';
import type { KubeClient } from '@rollcall/kube';
import { Api } from './rollcall.ts';

export const OPERATOR = 'olive';
const GROUP = 'operators';

/** Lets the operator's group do anything, so that whatever is refused was refused to the server. */
export async function admitOperator(client: KubeClient): Promise<void> {
  const apiGroup = 'rbac.authorization.k8s.io';
  await client.request({
    method: 'POST',
    path: `/apis/${apiGroup}/v1/clusterrolebindings`,
    body: {
      metadata: { name: GROUP },
      roleRef: { apiGroup, kind: 'ClusterRole', name: 'cluster-admin' },
      subjects: [{ apiGroup, kind: 'Group', name: GROUP }],
    },
  });
}

/** The API of a server with `--auth proxy`, as the operator. */
export function asOperator(url: string): Api {
  return new Api(url).as(OPERATOR, [GROUP]);
}

/** Acknowledges every warning. */
export async function rollPool(api: Api, name: string): Promise<Roll> {
  const poolIds = [(await api.pool(name)).id];
  const { checks } = (await api.send<RollPlan>('POST', '/rolls/plan', { poolIds })).body;
  const acknowledge = checks.filter(({ level }) => level === 'warn').map(({ code }) => code);
  const request = { poolIds, acknowledge, reason: 'Kernel patch' };
  const { status, body } = await api.send<Roll>('POST', '/rolls', request);
  if (status !== 201) throw new Error(`The roll was refused: ${JSON.stringify(body)}`);
  return body;
}
