import type { KubeClient } from '@rollcall/kube';
import { isDeleting } from '../engine/objects.ts';
import { APPS, isReadyPod, type Pod, POOL_LABEL, SHOP } from './applications.ts';

const SHOP_PODS = `/api/v1/namespaces/${SHOP}/pods`;

/**
 * One pass towards a ready pod of each app on each of the pool's Nodes. Gives whether that holds.
 * It deletes a misplaced pod, whose successor is then scheduled on the emptiest Node.
 */
export async function spreadPods(
  client: KubeClient,
  pool: string,
  nodes: string[],
): Promise<boolean> {
  const query = { labelSelector: `${POOL_LABEL}=${pool}` };
  const { items } = (await client.request<{ items: Pod[] }>({ path: SHOP_PODS, query })).body;
  const wanted = new Set(APPS.flatMap((app) => nodes.map((node) => `${app} ${node}`)));
  if (items.length !== wanted.size || items.some((pod) => isDeleting(pod) || !isReadyPod(pod)))
    return false;
  const misplaced = items.filter(
    ({ metadata, spec }) => !wanted.delete(`${metadata.labels?.app} ${spec.nodeName}`),
  );
  for (const { metadata } of misplaced) {
    const path = `${SHOP_PODS}/${metadata.name}`;
    await client.request({ method: 'DELETE', path, body: { gracePeriodSeconds: 0 } });
  }
  return misplaced.length === 0;
}
