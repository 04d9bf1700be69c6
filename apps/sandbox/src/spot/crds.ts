import type { Crd } from '../control-plane/install-crds.ts';
import { column, conditionColumn, defineCrd } from '../crds/define-crd.ts';
import {
  choice,
  type Fields,
  flag,
  list,
  map,
  object,
  type Schema,
  text,
  timestamp,
} from '../crds/schema.ts';
import type { Kind } from '../engine/objects.ts';
import { GROUP, OCEAN, VERSION } from './kinds.ts';

// These come from Terraform, whose numbers are never integers and whose blocks are lists.
const number = (description: string): Schema => ({ type: 'number', description });
const block = (fields: Fields, description: string): Schema => list(object(fields), description);
const names = (description: string): Schema => list(text(), description);

const NODES: Fields = {
  name: text('Its name in Spot.'),
  minCount: number('The fewest nodes.'),
  maxCount: number('The most nodes.'),
  spotPercentage: number('The share of nodes to run on spot VMs.'),
  fallbackToOndemand: flag('Use ordinary VMs while no spot VM can be had.'),
  availabilityZones: names('The zones that nodes may go in.'),
  vnetSubnetIds: names('The Azure ids of the subnets for nodes.'),
  podSubnetIds: names('The Azure ids of the subnets for pods.'),
  kubernetesVersion: text('The version of new nodes. Unset follows the control plane.'),
  maxPodsPerNode: number('The most pods on one node, up to 250.'),
  enableNodePublicIp: flag('Give each node a public address.'),
  osDiskSizeGb: number('The size of the OS disk, from 32 to 1023.'),
  osDiskType: text('Managed or Ephemeral.'),
  osType: text('Linux or Windows. It cannot change.'),
  osSku: text('The distribution, such as Ubuntu or AzureLinux.'),
  labels: map(text(), 'Labels for its Nodes.'),
  tags: map(text(), 'Azure tags for its node pools.'),
  taints: block(
    { key: text('The key.'), value: text('The value.'), effect: text('Such as NoSchedule.') },
    'Taints for its Nodes.',
  ),
  headrooms: block(
    {
      cpuPerUnit: number('Millicores in a unit.'),
      memoryPerUnit: number('MiB in a unit.'),
      gpuPerUnit: number('GPUs in a unit.'),
      numOfUnits: number('How many units to keep free.'),
    },
    'Spare room for pods that are yet to come.',
  ),
  linuxOsConfig: block(
    { sysctls: block({ vmMaxMapCount: number('Sets vm.max_map_count.') }, 'Kernel settings.') },
    'Settings of Linux nodes.',
  ),
  filters: block(
    {
      minVcpu: number('The fewest vCPUs.'),
      maxVcpu: number('The most vCPUs.'),
      minMemoryGib: number('The least memory.'),
      maxMemoryGib: number('The most memory.'),
      minGpu: number('The fewest GPUs.'),
      maxGpu: number('The most GPUs.'),
      minNics: number('The fewest network interfaces.'),
      minDisk: number('The fewest data disks.'),
      acceleratedNetworking: text('Enabled or Disabled.'),
      diskPerformance: text('Standard or Premium.'),
      gpuTypes: names('Such as nvidia-tesla-t4.'),
      architectures: names('Such as x86_64 or arm64.'),
      series: names('The VM series to choose from.'),
      excludeSeries: names('The VM series to avoid.'),
      vmTypes: names('Such as generalPurpose or memoryOptimized.'),
    },
    'Which VM sizes Ocean may choose.',
  ),
  updatePolicy: block(
    {
      shouldRoll: flag('Replace nodes after an edit.'),
      conditionedRoll: flag('Do so only for edits that existing nodes cannot take.'),
      rollConfig: block(
        {
          batchSizePercentage: number('The share of nodes replaced at once.'),
          batchMinHealthyPercentage: number('The share of a batch that must turn healthy.'),
          comment: text('A note on each roll.'),
          respectPdb: flag('Wait for disruption budgets.'),
          respectRestrictScaleDown: flag('Spare nodes that are marked as not to be removed.'),
          vngIds: names('Roll only these groups.'),
          nodePoolNames: names('Roll only these AKS node pools.'),
          nodeNames: names('Roll only these nodes.'),
        },
        'How to roll. With no groups, pools or nodes named, the whole cluster rolls.',
      ),
    },
    'Whether an edit replaces nodes.',
  ),
};

const CLUSTER: Fields = {
  aksClusterName: text('The AKS cluster that Ocean scales.'),
  aksResourceGroupName: text('The resource group of that cluster.'),
  aksInfrastructureResourceGroupName: text('The resource group of its scale sets.'),
  aksRegion: text('Its Azure region.'),
  controllerClusterId: text('The id that the Ocean controller in the cluster reports under.'),
  autoscaler: block(
    {
      autoscaleIsEnabled: flag('Add and remove nodes to suit the pods.'),
      resourceLimits: block(
        { maxVcpu: number('The most vCPUs.'), maxMemoryGib: number('The most memory.') },
        'Limits on all nodes together.',
      ),
    },
    'How the cluster scales.',
  ),
};

function managedCrd(kind: Kind, plural: string, description: string, settings: Fields): Crd {
  const actions = ['*', 'Observe', 'Create', 'Update', 'Delete', 'LateInitialize'];
  const condition = {
    'type!': text(),
    'status!': text(),
    'reason!': text(),
    message: text(),
    'lastTransitionTime!': timestamp(),
  };
  return defineCrd({
    ...kind,
    version: VERSION,
    plural,
    scope: 'Cluster',
    description,
    spec: {
      'forProvider!': object(settings, 'What Spot is kept at.'),
      initProvider: object(settings, 'What is sent at creation, and then left to change.'),
      managementPolicies: list(choice(actions), 'What Crossplane may do in Spot.'),
      deletionPolicy: choice(['Delete', 'Orphan'], 'Whether deleting this deletes it in Spot.'),
      providerConfigRef: object({ 'name!': text('Its name.') }, 'The holder of the Spot token.'),
    },
    status: {
      atProvider: object({ ...settings, id: text() }),
      conditions: list(object(condition)),
    },
    columns: [
      conditionColumn('Synced'),
      conditionColumn('Ready'),
      column('Id', '.status.atProvider.id'),
    ],
  });
}

export const SPOT_CRDS: Crd[] = [
  managedCrd(OCEAN, 'oceanaks', 'An AKS cluster that Spot Ocean scales.', { ...CLUSTER, ...NODES }),
  managedCrd(GROUP, 'oceanaksvngs', 'A virtual node group: nodes that share their settings.', {
    oceanId: text("Spot's id for the cluster that it belongs to."),
    ...NODES,
  }),
];
