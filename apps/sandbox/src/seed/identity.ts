import { uuidFrom } from '../engine/random.ts';

/**
 * Gives kube-system, by which a cluster is known, the UID that follows from a name. An API server
 * accepts no UID from a client, so the namespace is written to its etcd.
 */
export async function setIdentity(etcdUrl: string, identity: string): Promise<void> {
  const name = 'kube-system';
  const namespace = {
    apiVersion: 'v1',
    kind: 'Namespace',
    metadata: { name, uid: uuidFrom(identity), creationTimestamp: new Date().toISOString() },
    spec: { finalizers: ['kubernetes'] },
    status: { phase: 'Active' },
  };
  const entry = {
    key: btoa(`/registry/namespaces/${name}`),
    value: btoa(JSON.stringify(namespace)),
  };
  const response = await fetch(`${etcdUrl}/v3/kv/put`, {
    method: 'POST',
    body: JSON.stringify(entry),
  });
  const answer = await response.text();
  if (!response.ok) throw new Error(`etcd refused the namespace ${name}: ${answer}`);
}
