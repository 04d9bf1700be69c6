import type { KubeClient } from '@rollcall/kube';
import type { Pool } from '@rollcall/model';
import type { Topology } from '../../apps/sandbox/src/cluster-api/kinds.ts';
import { patch, read } from './kube.ts';
import type { Api } from './rollcall.ts';

const PREFIX = 'topology.cluster.x-k8s.io';
const WORKERS = [
  { kind: 'MachineDeployment', list: 'machineDeployments', label: `${PREFIX}/deployment-name` },
  { kind: 'MachinePool', list: 'machinePools', label: `${PREFIX}/pool-name` },
];

/**
 * Makes a seeded cluster one that a class generated, with each pool's count in its topology.
 * `timed` goes on the entries that can hold a roll time.
 */
export async function putUnderClass(
  client: KubeClient,
  api: Api,
  name: string,
  timed: object = {},
): Promise<void> {
  const pools = (await api.list<Pool>('/pools')).filter(({ clusterName }) => clusterName === name);
  const workers: Record<string, object[]> = {};
  let controlPlane: object | undefined;
  for (const pool of pools) {
    const worker = WORKERS.find(({ kind }) => kind === pool.kind);
    const labels = { [`${PREFIX}/owned`]: '', ...(worker && { [worker.label]: pool.name }) };
    await patch(client, await api.object(pool.kind, pool.name), { metadata: { labels } });
    const entry = { replicas: pool.desired, ...(pool.kind !== 'MachinePool' && timed) };
    if (worker) (workers[worker.list] ??= []).push({ ...entry, name: pool.name, class: 'worker' });
    else controlPlane = entry;
  }
  const cluster = await api.object('Cluster', name);
  const named = cluster.apiVersion.endsWith('v1beta1')
    ? { class: 'standard' }
    : { classRef: { name: 'standard' } };
  const topology = { ...named, version: pools[0]?.version, controlPlane, workers };
  await patch(client, cluster, { spec: { topology } });
}

export async function topologyOf(client: KubeClient, api: Api, name: string): Promise<Topology> {
  const { spec } = await read(client, await api.object('Cluster', name));
  return (spec as { topology: Topology }).topology;
}
