import type { Crd } from '../control-plane/install-crds.ts';
import { defineCrd } from '../crds/define-crd.ts';
import {
  each,
  type Fields,
  flag,
  integer,
  list,
  map,
  object,
  text,
  timestamp,
} from '../crds/schema.ts';

const CAPI = 'cluster.x-k8s.io';
const reference = object(each(text(), 'apiVersion', 'kind', 'name', 'namespace'));
const failure = each(text(), 'failureReason', 'failureMessage');
const providerIDList = list(text());
const addresses = list(object(each(text(), 'type', 'address')));

const kubeadm = {
  joinConfiguration: object({
    discovery: object({
      bootstrapToken: object({
        ...each(text(), 'token', 'apiServerEndpoint'),
        unsafeSkipCAVerification: flag(),
      }),
    }),
  }),
};

const machine = {
  ...each(text(), 'clusterName', 'version', 'providerID'),
  bootstrap: object({ configRef: reference, dataSecretName: text() }),
  infrastructureRef: reference,
};

const pool = {
  clusterName: text(),
  replicas: integer(),
  template: object({
    metadata: object(each(map(text()), 'labels', 'annotations')),
    spec: object(machine),
  }),
};

const selector = object({ matchLabels: map(text()) });
const counted = { selector: text(), ...each(integer(), 'replicas', 'readyReplicas') };
const updated = each(integer(), 'updatedReplicas', 'unavailableReplicas');
const observed = each(integer(), 'availableReplicas', 'observedGeneration');

const vm = {
  ...each(text(), 'vmSize', 'sshPublicKey'),
  image: object({ marketplace: object(each(text(), 'publisher', 'offer', 'sku', 'version')) }),
  osDisk: object({
    osType: text(),
    diskSizeGB: integer(),
    managedDisk: object({ storageAccountType: text() }),
  }),
};

const placed = each(text(), 'location', 'providerID');

function crd(group: string, kind: string, spec: Fields, status?: Fields): Crd {
  const description = `The v1alpha3 ${kind}.`;
  return defineCrd({
    group,
    version: 'v1alpha3',
    kind,
    description,
    spec,
    ...(status && { status }),
  });
}

function templateOf(spec: Fields): Fields {
  return { template: object({ spec: object(spec) }) };
}

/** What one cluster needs of Cluster API v0.3 and CAPZ v0.4. */
export const LEGACY_CRDS: Crd[] = [
  crd(
    CAPI,
    'Cluster',
    {
      paused: flag(),
      controlPlaneEndpoint: object({ host: text(), port: integer() }),
      ...each(reference, 'infrastructureRef', 'controlPlaneRef'),
    },
    { phase: text(), infrastructureReady: flag() },
  ),
  crd(
    CAPI,
    'MachineDeployment',
    { ...pool, selector, paused: flag() },
    { ...counted, ...updated, ...observed, phase: text() },
  ),
  crd(
    CAPI,
    'MachineSet',
    { ...pool, selector },
    { ...counted, ...observed, fullyLabeledReplicas: integer() },
  ),
  crd(CAPI, 'Machine', machine, {
    ...each(flag(), 'bootstrapReady', 'infrastructureReady'),
    ...failure,
    phase: text(),
    lastUpdated: timestamp(),
    nodeRef: reference,
    addresses,
  }),
  crd(
    `controlplane.${CAPI}`,
    'KubeadmControlPlane',
    {
      replicas: integer(),
      version: text(),
      upgradeAfter: timestamp(),
      infrastructureTemplate: reference,
      kubeadmConfigSpec: object(kubeadm),
    },
    { ...counted, ...updated, ...each(flag(), 'initialized', 'ready') },
  ),
  crd(`bootstrap.${CAPI}`, 'KubeadmConfig', kubeadm, { ready: flag(), dataSecretName: text() }),
  crd(`bootstrap.${CAPI}`, 'KubeadmConfigTemplate', templateOf(kubeadm)),
  crd(
    `exp.${CAPI}`,
    'MachinePool',
    { ...pool, providerIDList },
    { phase: text(), ...each(integer(), 'replicas', 'readyReplicas'), nodeRefs: list(reference) },
  ),
  crd(
    `infrastructure.${CAPI}`,
    'AzureCluster',
    each(text(), 'location', 'subscriptionID', 'resourceGroup'),
    { ready: flag() },
  ),
  crd(
    `infrastructure.${CAPI}`,
    'AzureMachine',
    { ...vm, ...placed },
    { ...failure, ready: flag(), vmState: text(), addresses },
  ),
  crd(`infrastructure.${CAPI}`, 'AzureMachineTemplate', templateOf({ ...vm, ...placed })),
  crd(
    `exp.infrastructure.${CAPI}`,
    'AzureMachinePool',
    { ...placed, providerIDList, template: object(vm) },
    { ...failure, ready: flag(), replicas: integer(), provisioningState: text() },
  ),
];
