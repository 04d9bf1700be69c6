import type { FleetObject } from '../core/object.ts';
import type { KindSpec } from '../core/provider.ts';
import {
  describeClass,
  describeCluster,
  describeKubeadm,
  describeMachine,
  describePool,
  healthCheckSection,
} from './describe.ts';
import { clusterNameOf } from './fields.ts';
import {
  BOOTSTRAP_TEMPLATE_IMPACT,
  CONTROL_PLANE_IMPACT,
  DEPLOYMENT_IMPACT,
  MACHINE_POOL_IMPACT,
  METADATA,
} from './impact.ts';
import { CAPI } from './names.ts';
import { BOOTSTRAP_DATA, CLASS_SECRETS, KUBEADM_SECRETS, TOPOLOGY_SECRETS } from './secrets.ts';

const versions = ['v1beta2', 'v1beta1', 'v1alpha4', 'v1alpha3'];

/** The key of the Cluster that an object says it belongs to. */
export function clusterRoot(object: FleetObject): string | null {
  const name = clusterNameOf(object);
  return name && JSON.stringify([object.server, object.namespace, name]);
}

const member = { group: CAPI, versions, root: clusterRoot, impact: METADATA };

const POOL_FIELDS = [
  ...['clusterName', 'replicas', 'paused', 'rollout', 'rolloutAfter', 'strategy'].map(
    (field) => `spec.${field}`,
  ),
  ...['version', 'failureDomain', 'infrastructureRef', 'bootstrap.configRef'].map(
    (field) => `spec.template.spec.${field}`,
  ),
  ...['phase', 'replicas', 'readyReplicas', 'upToDateReplicas', 'updatedReplicas'].map(
    (field) => `status.${field}`,
  ),
];

const pool = { ...member, keep: POOL_FIELDS, secrets: BOOTSTRAP_DATA, describe: describePool };

const machinePool: KindSpec = {
  ...pool,
  kind: 'MachinePool',
  keep: [...POOL_FIELDS, 'spec.providerIDList', 'status.nodeRefs'],
  impact: MACHINE_POOL_IMPACT,
};

const kubeadm = {
  versions,
  keep: [],
  secrets: KUBEADM_SECRETS,
  describe: describeKubeadm,
  impact: METADATA,
};

export const CAPI_KINDS: KindSpec[] = [
  {
    ...member,
    kind: 'Cluster',
    keep: [
      ...[
        'paused',
        'infrastructureRef',
        'controlPlaneRef',
        'controlPlaneEndpoint',
        'clusterNetwork',
        'topology',
      ].map((field) => `spec.${field}`),
      'status.phase',
      'status.failureDomains',
    ],
    secrets: TOPOLOGY_SECRETS,
    describe: describeCluster,
  },
  {
    group: CAPI,
    kind: 'ClusterClass',
    versions,
    keep: [],
    secrets: CLASS_SECRETS,
    describe: describeClass,
  },
  { ...pool, kind: 'MachineDeployment', impact: DEPLOYMENT_IMPACT },
  { ...pool, kind: 'MachineSet' },
  machinePool,
  { ...machinePool, group: `exp.${CAPI}` },
  {
    ...member,
    kind: 'Machine',
    keep: [
      ...['clusterName', 'version', 'providerID', 'failureDomain', 'infrastructureRef'].map(
        (field) => `spec.${field}`,
      ),
      ...[
        'phase',
        'nodeRef.name',
        'nodeInfo.kubeletVersion',
        'addresses',
        'failureDomain',
        'deletion',
        'certificatesExpiryDate',
      ].map((field) => `status.${field}`),
    ],
    secrets: BOOTSTRAP_DATA,
    describe: describeMachine,
  },
  {
    ...member,
    kind: 'MachineHealthCheck',
    keep: [
      'spec.clusterName',
      'status.expectedMachines',
      'status.currentHealthy',
      'status.remediationsAllowed',
    ],
    describe: (check) => [healthCheckSection([check])],
  },
  {
    ...member,
    group: `controlplane.${CAPI}`,
    kind: 'KubeadmControlPlane',
    keep: [
      ...POOL_FIELDS,
      ...[
        'version',
        'machineTemplate',
        'infrastructureTemplate',
        'rolloutStrategy',
        'upgradeAfter',
      ].map((field) => `spec.${field}`),
      'status.version',
    ],
    secrets: KUBEADM_SECRETS,
    describe: (controlPlane) => [...describePool(controlPlane), ...describeKubeadm(controlPlane)],
    impact: CONTROL_PLANE_IMPACT,
  },
  { ...kubeadm, group: `controlplane.${CAPI}`, kind: 'KubeadmControlPlaneTemplate' },
  { ...kubeadm, group: `bootstrap.${CAPI}`, kind: 'KubeadmConfig' },
  {
    ...kubeadm,
    group: `bootstrap.${CAPI}`,
    kind: 'KubeadmConfigTemplate',
    impact: BOOTSTRAP_TEMPLATE_IMPACT,
  },
];
