import { readFile } from 'node:fs/promises';
import type { KubeClient, KubeObject } from '@rollcall/kube';
import { LABEL } from '../cluster-api/kinds.ts';
import { type ControlPlane, startControlPlane } from '../control-plane/control-plane.ts';
import { createObjects } from '../control-plane/create-objects.ts';
import { clusterKey, type Nodes } from '../engine/nodes.ts';
import { ownerReference } from '../engine/objects.ts';
import { runKubelets } from './kubelets.ts';
import { startNodeServer } from './node-server.ts';

export interface WorkloadClusters {
  /**
   * Gives the first cluster a real API server, and points its Secret there. Until then it is
   * served like the others. Later calls return the same server.
   */
  startApiServer(): Promise<ControlPlane>;
  /** The `namespace/name` of the cluster behind each open watch of the stand-in server. */
  watched(): string[];
  stop(): Promise<void>;
}

/** Gives each Cluster API cluster its kubeconfig Secret, and something at the other end. */
export async function startWorkloadClusters(
  management: KubeClient,
  clusters: KubeObject[],
  nodes: Nodes,
): Promise<WorkloadClusters> {
  const server = await startNodeServer(nodes);
  const secrets = clusters.map((cluster) =>
    secretOf(cluster, server.kubeconfigFor(clusterKey(cluster))),
  );
  await createObjects(management, secrets).catch((error: unknown) => {
    server.stop();
    throw error;
  });
  const stopping = new AbortController();
  const { signal } = stopping;
  let starting: Promise<ControlPlane> | undefined;

  const startApiServer = async (): Promise<ControlPlane> => {
    const [cluster] = clusters;
    if (!cluster) throw new Error('The fleet has no Cluster API cluster.');
    const plane = await (starting = startControlPlane({ signal }));
    await runKubelets(plane.client, nodes, clusterKey(cluster), signal);
    const body = secretOf(cluster, await readFile(plane.kubeconfigPath, 'utf8'));
    const path = `/api/v1/namespaces/${body.metadata.namespace}/secrets/${body.metadata.name}`;
    await management.request({ method: 'PUT', path, body, signal });
    server.revoke(clusterKey(cluster));
    return plane;
  };
  let moved: Promise<ControlPlane> | undefined;
  return {
    startApiServer: () => (moved ??= startApiServer()),
    watched: () => server.watched(),
    async stop() {
      stopping.abort();
      server.stop();
      // A start that failed has cleaned up after itself.
      await starting?.then(
        (plane) => plane.stop(),
        () => {},
      );
    },
  };
}

function secretOf(cluster: KubeObject, kubeconfig: string): KubeObject {
  const { name, namespace } = cluster.metadata;
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: {
      name: `${name}-kubeconfig`,
      namespace,
      labels: { [LABEL.cluster]: name },
      ownerReferences: [ownerReference(cluster, 'owner')],
    },
    type: 'cluster.x-k8s.io/secret',
    stringData: { value: kubeconfig },
  };
  return secret;
}
