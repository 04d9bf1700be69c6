import { backoffDelay, sleep, systemClock } from '@rollcall/clock';
import { hasStatus, type KubeClient } from '@rollcall/kube';
import type { NodeChange, Nodes } from '../engine/nodes.ts';
import { nodeObject } from './node-object.ts';

/** Keeps a real API server's Nodes in step with one cluster. Resolves once it has caught up. */
export function runKubelets(
  client: KubeClient,
  nodes: Nodes,
  cluster: string,
  signal: AbortSignal,
): Promise<void> {
  let queue = Promise.resolve();
  const enqueue = (change: NodeChange): void => {
    if (change.cluster === cluster) queue = queue.then(() => persist(client, change, signal));
  };
  nodes.onChange(enqueue);
  for (const node of nodes.list(cluster)) enqueue({ type: 'ADDED', cluster, node });
  return queue;
}

// A test may stop the API server for a while.
async function persist(client: KubeClient, change: NodeChange, signal: AbortSignal): Promise<void> {
  for (let attempts = 1; !signal.aborted; attempts++) {
    try {
      return await write(client, change, signal);
    } catch (error) {
      if (hasStatus(error, 400, 404, 422)) return;
      await sleep(systemClock, backoffDelay(attempts), signal);
    }
  }
}

async function write(
  client: KubeClient,
  { type, node }: NodeChange,
  signal: AbortSignal,
): Promise<void> {
  const path = `/api/v1/nodes/${node.name}`;
  if (type === 'DELETED') {
    await client.request({ method: 'DELETE', path, signal });
    return;
  }
  for (const target of [path, `${path}/status`]) {
    await client.request({
      method: 'PATCH',
      path: target,
      query: { fieldManager: 'kubelet', force: 'true' },
      contentType: 'application/apply-patch+yaml',
      body: nodeObject(node),
      signal,
    });
  }
}
