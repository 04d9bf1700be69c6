import { CLUSTER_COLUMN, ENDPOINT, OLD_CONDITIONS } from '../cluster-api/crds/shared.ts';
import { column, defineCrd } from '../crds/define-crd.ts';
import {
  choice,
  each,
  type Fields,
  flag,
  integer,
  list,
  map,
  object,
  text,
} from '../crds/schema.ts';

const CAPZ = {
  group: 'infrastructure.cluster.x-k8s.io',
  version: 'v1beta1',
  columns: [CLUSTER_COLUMN, column('Ready', '.status.ready')],
};
const VERSION = text('The Kubernetes version of the control plane.');
const PROVIDER_IDS = list(text(), 'The id of each instance. The controller overwrites it.');
const PLANE_STATUS: Fields = { ...each(flag(), 'ready', 'initialized'), version: text() };
const POOL_STATUS: Fields = { ready: flag(), replicas: integer() };

const RESOURCES = list(
  { type: 'object', 'x-kubernetes-preserve-unknown-fields': true },
  'Whole Azure Service Operator objects, which the controller applies.',
);
const RESOURCE_STATUSES = list(
  object({
    'ready!': flag(),
    'resource!': object(each(text(), 'group!', 'version!', 'kind!', 'name!')),
  }),
);

const RANGE: Fields = { 'name!': text('Its name.'), 'cidrBlock!': text('Its address range.') };

export const AKS_CRDS = [
  defineCrd({
    ...CAPZ,
    kind: 'AzureManagedCluster',
    shortNames: ['amc'],
    description: 'Stands for the infrastructure of an AKS cluster, which its control plane makes.',
    spec: { controlPlaneEndpoint: ENDPOINT },
    status: { ready: flag() },
  }),
  defineCrd({
    ...CAPZ,
    kind: 'AzureManagedControlPlane',
    shortNames: ['amcp'],
    description: 'An AKS cluster.',
    spec: {
      'version!': VERSION,
      'location!': text('The Azure region, such as westeurope.'),
      'resourceGroupName!': text('The resource group that holds the AKS resource.'),
      'identityRef!': object(
        { kind: text('Its kind.'), name: text('Its name.') },
        'The identity that the controller signs in to Azure with.',
      ),
      subscriptionID: text('The subscription that holds its resources.'),
      nodeResourceGroupName: text('The resource group that AKS makes for the scale sets.'),
      sku: object(
        { 'tier!': choice(['Free', 'Paid', 'Standard'], 'Free has no uptime guarantee.') },
        'What is paid for the control plane.',
      ),
      autoUpgradeProfile: object(
        {
          upgradeChannel: choice(
            ['node-image', 'none', 'patch', 'rapid', 'stable'],
            'Which releases it takes.',
          ),
        },
        'The upgrades that AKS starts by itself.',
      ),
      networkPlugin: choice(['azure', 'kubenet', 'none'], 'What gives Pods their addresses.'),
      networkPolicy: choice(['azure', 'calico', 'cilium'], 'What enforces NetworkPolicies.'),
      virtualNetwork: object(
        { ...RANGE, subnet: object(RANGE, 'The subnet of the nodes.') },
        'The virtual network.',
      ),
    },
    status: { ...PLANE_STATUS, conditions: OLD_CONDITIONS },
  }),
  defineCrd({
    ...CAPZ,
    kind: 'AzureManagedMachinePool',
    shortNames: ['ammp'],
    description: 'The AKS node pool behind a MachinePool.',
    spec: {
      'mode!': choice(['System', 'User'], "A System pool runs the cluster's own Pods."),
      'sku!': text('The VM size. It cannot be changed.'),
      name: text("Its name in AKS. The default is the object's name."),
      availabilityZones: list(text(), 'The zones that its nodes are spread over.'),
      nodeLabels: map(text(), 'Labels for each Node.'),
      providerIDList: PROVIDER_IDS,
    },
    status: { ...POOL_STATUS, conditions: OLD_CONDITIONS },
  }),
  defineCrd({
    ...CAPZ,
    kind: 'AzureASOManagedCluster',
    description: 'What an AKS cluster needs beforehand, such as its resource group.',
    spec: { controlPlaneEndpoint: ENDPOINT, resources: RESOURCES },
    status: { ready: flag(), resources: RESOURCE_STATUSES },
  }),
  defineCrd({
    ...CAPZ,
    kind: 'AzureASOManagedControlPlane',
    description: 'An AKS cluster, written as Azure Service Operator objects.',
    spec: { version: VERSION, resources: RESOURCES },
    status: { ...PLANE_STATUS, resources: RESOURCE_STATUSES },
  }),
  defineCrd({
    ...CAPZ,
    kind: 'AzureASOManagedMachinePool',
    description: 'An AKS node pool, written as Azure Service Operator objects.',
    spec: { providerIDList: PROVIDER_IDS, resources: RESOURCES },
    status: { ...POOL_STATUS, resources: RESOURCE_STATUSES },
  }),
];
