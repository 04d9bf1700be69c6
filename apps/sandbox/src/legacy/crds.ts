import type { Crd } from '../control-plane/install-crds.ts';
import { defineCrd } from '../crds/define-crd.ts';
import { each, flag, integer, list, object, text } from '../crds/schema.ts';

const version = 'v1alpha3';
const reference = object(each(text(), 'apiVersion', 'kind', 'name'));
const failure = each(
  text('A failure that stops the controller.'),
  'failureReason',
  'failureMessage',
);
const providerIDList = list(text(), 'The provider ID of each instance.');

/** What one scale set needs of Cluster API v0.3 and CAPZ v0.4. */
export const LEGACY_CRDS: Crd[] = [
  defineCrd({
    group: 'cluster.x-k8s.io',
    version,
    kind: 'Cluster',
    description: 'A workload cluster.',
    spec: { paused: flag(), infrastructureRef: reference },
    status: { phase: text(), infrastructureReady: flag() },
  }),
  defineCrd({
    group: 'infrastructure.cluster.x-k8s.io',
    version,
    kind: 'AzureCluster',
    description: 'Where a cluster lives in Azure.',
    spec: each(text(), 'location', 'resourceGroup'),
    status: { ready: flag() },
  }),
  defineCrd({
    group: 'bootstrap.cluster.x-k8s.io',
    version,
    kind: 'KubeadmConfig',
    description: 'How the instances of a pool join their cluster.',
    spec: {
      joinConfiguration: object({
        discovery: object({
          bootstrapToken: object({ token: text(), unsafeSkipCAVerification: flag() }),
        }),
      }),
    },
    status: { ready: flag() },
  }),
  defineCrd({
    group: 'exp.cluster.x-k8s.io',
    version,
    kind: 'MachinePool',
    description: 'A number of like instances, with no Machine for any.',
    spec: {
      clusterName: text(),
      replicas: integer(),
      providerIDList,
      template: object({
        spec: object({
          ...each(text(), 'clusterName', 'version'),
          bootstrap: object({ configRef: reference }),
          infrastructureRef: reference,
        }),
      }),
    },
    status: {
      phase: text(),
      ...each(integer(), 'replicas', 'readyReplicas'),
      nodeRefs: list(reference),
    },
  }),
  defineCrd({
    group: 'exp.infrastructure.cluster.x-k8s.io',
    version,
    kind: 'AzureMachinePool',
    description: 'A Uniform scale set.',
    spec: {
      ...each(text(), 'location', 'providerID'),
      providerIDList,
      template: object({
        ...each(text(), 'vmSize', 'sshPublicKey'),
        image: object({
          marketplace: object(each(text(), 'publisher', 'offer', 'sku', 'version')),
        }),
        osDisk: object({
          osType: text(),
          diskSizeGB: integer(),
          managedDisk: object({ storageAccountType: text() }),
        }),
      }),
    },
    status: { ready: flag(), replicas: integer(), provisioningState: text(), ...failure },
  }),
];
