import type { KubeObject } from '@rollcall/kube';
import type { ImageRecord, ResourceRef } from '../azure/cloud.ts';
import type { Shaped } from '../engine/objects.ts';

export const NAMESPACE = 'default';
const CLUSTER_NAME = 'vintage';
/** Of the MachinePool, its AzureMachinePool, its KubeadmConfig and its scale set. */
export const POOL_NAME = 'vintage-mp-0';
const DEPLOYMENT_NAME = 'vintage-md-0';
const CONTROL_PLANE_NAME = 'vintage-control-plane';
export const CONTROL_PLANE_SIZE = 3;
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
  MachineDeployment: 'cluster.x-k8s.io',
  KubeadmControlPlane: 'controlplane.cluster.x-k8s.io',
  AzureCluster: 'infrastructure.cluster.x-k8s.io',
  AzureMachineTemplate: 'infrastructure.cluster.x-k8s.io',
  KubeadmConfig: 'bootstrap.cluster.x-k8s.io',
  KubeadmConfigTemplate: 'bootstrap.cluster.x-k8s.io',
  MachinePool: 'exp.cluster.x-k8s.io',
  AzureMachinePool: 'exp.infrastructure.cluster.x-k8s.io',
};

export type LegacyKind = keyof typeof GROUPS;

/** There is one object of each kind. Those not named here are the MachinePool's. */
const NAMES: Partial<Record<LegacyKind, string>> = {
  Cluster: CLUSTER_NAME,
  AzureCluster: CLUSTER_NAME,
  AzureMachineTemplate: CLUSTER_NAME,
  KubeadmControlPlane: CONTROL_PLANE_NAME,
  MachineDeployment: DEPLOYMENT_NAME,
  KubeadmConfigTemplate: DEPLOYMENT_NAME,
};

const VM = {
  vmSize: 'Standard_D2s_v5',
  sshPublicKey: '',
  image: {
    marketplace: {
      publisher: 'cncf-upstream',
      offer: 'capi',
      sku: 'k8s-1dot17dot4-ubuntu-1804',
      version: '2020.03.17',
    },
  },
  osDisk: { osType: 'Linux', diskSizeGB: 30, managedDisk: { storageAccountType: 'Premium_LRS' } },
};

function referenceTo(kind: LegacyKind): { apiVersion: string; kind: string; name: string } {
  return { apiVersion: `${GROUPS[kind]}/v1alpha3`, kind, name: NAMES[kind] ?? POOL_NAME };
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

function workers(replicas: number, config: LegacyKind, infrastructure: LegacyKind): object {
  const spec = {
    clusterName: CLUSTER_NAME,
    version: VERSION,
    bootstrap: { configRef: referenceTo(config) },
    infrastructureRef: referenceTo(infrastructure),
  };
  return { clusterName: CLUSTER_NAME, replicas, template: { spec } };
}

/** One cluster with a pool of each kind, before their controllers have seen them. The Cluster comes first. */
export function legacyObjects(replicas: number, token: string): KubeObject[] {
  const { subscriptionId: subscriptionID, resourceGroup } = SCALE_SET;
  return [
    objectOf(
      'Cluster',
      {
        infrastructureRef: referenceTo('AzureCluster'),
        controlPlaneRef: referenceTo('KubeadmControlPlane'),
        controlPlaneEndpoint: { host: `${CLUSTER_NAME}.cloudapp.example`, port: 6443 },
      },
      { phase: 'Provisioned', infrastructureReady: true },
    ),
    objectOf(
      'AzureCluster',
      { location: LOCATION, subscriptionID, resourceGroup },
      { ready: true },
    ),
    objectOf('AzureMachineTemplate', { template: { spec: { ...VM, location: LOCATION } } }),
    objectOf('KubeadmControlPlane', {
      replicas: CONTROL_PLANE_SIZE,
      version: VERSION,
      infrastructureTemplate: referenceTo('AzureMachineTemplate'),
      kubeadmConfigSpec: {},
    }),
    objectOf('KubeadmConfigTemplate', { template: { spec: {} } }),
    objectOf('MachineDeployment', {
      ...workers(replicas, 'KubeadmConfigTemplate', 'AzureMachineTemplate'),
      selector: {},
    }),
    objectOf('KubeadmConfig', joinConfiguration(token), { ready: true }),
    objectOf('MachinePool', workers(replicas, 'KubeadmConfig', 'AzureMachinePool')),
    objectOf('AzureMachinePool', { location: LOCATION, template: VM }),
  ];
}
