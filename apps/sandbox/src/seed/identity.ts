import { putInEtcd } from '../control-plane/etcd.ts';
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
  await putInEtcd(etcdUrl, `namespaces/${name}`, namespace);
}
