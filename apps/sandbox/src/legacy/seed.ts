import type { KubeObject } from '@rollcall/kube';
import type { ImageRecord, ResourceRef } from '../azure/cloud.ts';
import type { Shaped } from '../engine/objects.ts';

export const NAMESPACE = 'default';
export const CLUSTER_NAME = 'vintage';
/** Of the MachinePool, its AzureMachinePool, its KubeadmConfig and its scale set. */
export const POOL_NAME = 'vintage-mp-0';
export const LOCATION = 'westeurope';
export const VERSION = 'v1.17.4';

export const SCALE_SET: ResourceRef = {
  subscriptionId: '0a1b2c3d-0000-4000-8000-000000000045',
  resourceGroup: CLUSTER_NAME,
  name: POOL_NAME,
};

export type MachinePool = Shaped<
  { replicas: number },
  { replicas?: number; readyReplicas?: number }
>;

export type AzureMachinePool = Shaped<
  { providerIDList?: string[]; template: { vmSize: string; image: { marketplace: ImageRecord } } },
  { failureReason?: string; failureMessage?: string }
>;

export type KubeadmConfig = Shaped<{
  joinConfiguration: { discovery: { bootstrapToken: { token: string } } };
}>;

const GROUPS = {
  Cluster: 'cluster.x-k8s.io',
  AzureCluster: 'infrastructure.cluster.x-k8s.io',
  KubeadmConfig: 'bootstrap.cluster.x-k8s.io',
  MachinePool: 'exp.cluster.x-k8s.io',
  AzureMachinePool: 'exp.infrastructure.cluster.x-k8s.io',
};

export type LegacyKind = keyof typeof GROUPS;

function referenceTo(kind: LegacyKind): { apiVersion: string; kind: string; name: string } {
  const name = kind.endsWith('Cluster') ? CLUSTER_NAME : POOL_NAME;
  return { apiVersion: `${GROUPS[kind]}/v1alpha3`, kind, name };
}

export function pathOf(kind: LegacyKind): string {
  const { apiVersion, name } = referenceTo(kind);
  return `/apis/${apiVersion}/namespaces/${NAMESPACE}/${kind.toLowerCase()}s/${name}`;
}

function objectOf(kind: LegacyKind, spec: object, status?: object): KubeObject {
  const { name, ...type } = referenceTo(kind);
  const labels = { 'cluster.x-k8s.io/cluster-name': CLUSTER_NAME };
  return { ...type, metadata: { name, namespace: NAMESPACE, labels }, spec, status } as KubeObject;
}

export function joinConfiguration(token: string): object {
  return {
    joinConfiguration: {
      discovery: { bootstrapToken: { token, unsafeSkipCAVerification: false } },
    },
  };
}

/** One cluster with one pool, before its controller has seen it. The Cluster comes first. */
export function legacyObjects(replicas: number, token: string): KubeObject[] {
  const marketplace = {
    publisher: 'cncf-upstream',
    offer: 'capi',
    sku: 'k8s-1dot17dot4-ubuntu-1804',
    version: '2020.03.17',
  };
  const osDisk = {
    osType: 'Linux',
    diskSizeGB: 30,
    managedDisk: { storageAccountType: 'Premium_LRS' },
  };
  const machine = {
    clusterName: CLUSTER_NAME,
    version: VERSION,
    bootstrap: { configRef: referenceTo('KubeadmConfig') },
    infrastructureRef: referenceTo('AzureMachinePool'),
  };
  return [
    objectOf(
      'Cluster',
      { infrastructureRef: referenceTo('AzureCluster') },
      { phase: 'Provisioned', infrastructureReady: true },
    ),
    objectOf('AzureCluster', { location: LOCATION, resourceGroup: CLUSTER_NAME }, { ready: true }),
    objectOf('KubeadmConfig', joinConfiguration(token), { ready: true }),
    objectOf('MachinePool', { clusterName: CLUSTER_NAME, replicas, template: { spec: machine } }),
    objectOf('AzureMachinePool', {
      location: LOCATION,
      template: { vmSize: 'Standard_D2s_v5', sshPublicKey: '', image: { marketplace }, osDisk },
    }),
  ];
}
