import type { Roll, RollPlan } from '@rollcall/model';
import type { KubeClient } from '@rollcall/kube';
import { type Answer, Api } from './rollcall.ts';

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
export class OperatorApi extends Api {
  override send<Body>(method: string, path: string, body?: unknown): Promise<Answer<Body>> {
    return super.send(method, path, body, {
      'x-forwarded-user': OPERATOR,
      'x-forwarded-groups': GROUP,
    });
  }

  /** Acknowledges every warning. */
  async startRoll(poolName: string): Promise<Roll> {
    const poolIds = [(await this.pool(poolName)).id];
    const { checks } = (await this.send<RollPlan>('POST', '/rolls/plan', { poolIds })).body;
    const acknowledge = checks.filter(({ level }) => level === 'warn').map(({ code }) => code);
    const { status, body } = await this.send<Roll>('POST', '/rolls', {
      poolIds,
      acknowledge,
      reason: 'Kernel patch',
    });
    if (status !== 201) throw new Error(`The roll was refused: ${JSON.stringify(body)}`);
    return body;
  }
}
