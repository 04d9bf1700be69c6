import type { ResourceRef, VmRecord } from '../../azure/cloud.ts';
import { nodeAddresses } from '../../engine/addresses.ts';
import { controller } from '../../engine/controller.ts';
import type { PoolName } from '../../engine/faults.ts';
import { clusterKey, type NodeReport } from '../../engine/nodes.ts';
import {
  formatTime,
  isDeleting,
  stamp,
  withMetadata,
  withoutFinalizer,
  withSpec,
} from '../../engine/objects.ts';
import type { World } from '../../engine/world.ts';
import { BLOCKING_BUDGET, SHOP } from '../../workloads/applications.ts';
import { lastingRefusal } from '../../workloads/contents.ts';
import {
  type Condition,
  MACHINE,
  type Machine,
  MACHINE_CLASS,
  type MachineClass,
  type Operation,
  type Shoot,
} from '../kinds.ts';
import { MCM_FINALIZER, shootOf, stampOperation, subscriptionOf } from './common.ts';

const DRAIN_TIMEOUT_MS = 2 * 60 * 60_000;

const READY = {
  type: 'Ready',
  status: 'True',
  reason: 'KubeletReady',
  message: 'kubelet is posting ready status',
};
const SILENT = {
  type: 'Ready',
  status: 'Unknown',
  reason: 'NodeStatusUnknown',
  message: 'Kubelet stopped posting node status.',
};
const ROOMY = {
  type: 'DiskPressure',
  status: 'False',
  reason: 'KubeletHasNoDiskPressure',
  message: 'kubelet has no disk pressure',
};

export const machineController = controller(MACHINE, (world, machine) => {
  const { metadata, spec } = machine;
  const shoot = shootOf(world, machine);
  const machineClass = world.get(MACHINE_CLASS, metadata.namespace, spec.class.name);
  if (!shoot || !machineClass) return;
  const { resourceGroup, location } = machineClass.providerSpec;
  const place = { subscriptionId: subscriptionOf(shoot), resourceGroup, name: metadata.name };
  const pool = { namespace: metadata.namespace ?? '', name: metadata.labels?.name ?? '' };
  const vm = world.cloud.findVm(place);
  world.nodes.report(shoot, machine, nodesOf(world, machine, shoot, vm, pool), world.now);
  if (isDeleting(machine)) return remove(world, machine, shoot, vm, pool);

  if (!spec.providerID) {
    if (!vm && world.faults.has('quota-exceeded', pool)) {
      const description = `Cloud provider message - machine codes error: code = [Internal] message = [OperationNotAllowed: Operation could not be completed as it results in exceeding approved Total Regional Cores quota. Additional details - Deployment Model: Resource Manager, Location: ${location}, Current Limit: 100, Current Usage: 96, Additional Required: 8, (Minimum) New Limit Required: 104.]`;
      return report(world, machine, 'CrashLoopBackOff', {
        type: 'Create',
        state: 'Failed',
        description,
      });
    }
    const made = vm ?? newVm(world, place, machineClass);
    // The status stays as it is for as long as the call to Azure lasts.
    if (!world.hasWaited('create')) return world.cloud.putVm(made);
    world.cloud.putVm({ ...made, provisioning: 'Succeeded', power: 'running' });
    const labelled = withMetadata(machine, { labels: { ...metadata.labels, node: metadata.name } });
    return world.update(
      withSpec(labelled, { providerID: `azure:///${location}/${metadata.name}` }),
    );
  }
  if (!hasJoined(machine) && (world.faults.has('never-ready', pool) || !world.hasWaited('join'))) {
    const description = 'The VM exists. Waiting for its node.';
    report(world, machine, 'Pending', { type: 'Create', state: 'Processing', description });
  } else if (vm?.power === 'running') {
    const description = 'The node has joined.';
    report(world, machine, 'Running', { type: 'Create', state: 'Successful', description }, READY);
  } else {
    const description = 'The node is unhealthy.';
    report(
      world,
      machine,
      'Unknown',
      { type: 'HealthCheck', state: 'Processing', description },
      SILENT,
    );
  }
});

function hasJoined({ status }: Machine): boolean {
  return status?.conditions !== undefined;
}

/** A patch reaches a kubelet where it is. A minor version takes a new Machine. */
function kubeletOf(
  world: World,
  shoot: Shoot,
  { namespace, name }: PoolName,
  node: string,
): string {
  const worker = shoot.spec.provider.workers?.find(
    (one) => `${namespace}-${one.name}` === name.replace(/-z\d+$/, ''),
  );
  const wanted = `v${worker?.kubernetes?.version ?? shoot.spec.kubernetes.version}`;
  const running = world.nodes.find(clusterKey(shoot), node)?.version ?? wanted;
  return running.split('.')[1] === wanted.split('.')[1] ? wanted : running;
}

function nodesOf(
  world: World,
  machine: Machine,
  shoot: Shoot,
  vm: VmRecord | undefined,
  pool: PoolName,
): NodeReport[] {
  if (!vm || !hasJoined(machine)) return [];
  const { name } = machine.metadata;
  return [
    {
      name,
      pool,
      providerId: machine.spec.providerID ?? '',
      version: kubeletOf(world, shoot, pool, name),
      state: vm.power === 'running' ? 'ready' : 'silent',
      cordoned: isDeleting(machine),
      addresses: nodeAddresses(name, '10.180'),
    },
  ];
}

function newVm(world: World, place: ResourceRef, { providerSpec }: MachineClass): VmRecord {
  const { location, tags, properties } = providerSpec;
  return {
    ...place,
    location,
    tags,
    size: properties.hardwareProfile.vmSize,
    image: {
      communityGalleryImageId: properties.storageProfile.imageReference.communityGalleryImageID,
    },
    zone: properties.zone?.toString(),
    scaleSet: properties.machineSet?.id.split('/').at(-1),
    createdAt: world.now,
    provisioning: 'Creating',
    power: 'starting',
  };
}

/** Gives what holds it up. A label, a silent node or the drain timeout overrides every budget. */
function drain(
  world: World,
  { metadata, status }: Machine,
  shoot: Shoot,
  pool: PoolName,
): Pick<Operation, 'state' | 'description'> | null {
  const isForced =
    metadata.labels?.['force-deletion'] === 'True' ||
    !status?.conditions?.some(({ type, status: is }) => type === 'Ready' && is === 'True') ||
    world.hasPassed(Date.parse(metadata.deletionTimestamp ?? '') + DRAIN_TIMEOUT_MS);
  if (isForced) return null;
  const state = world.workloads.drain(clusterKey(shoot), metadata.name, pool);
  if (state.isDone) return null;
  const pod = lastingRefusal(state)?.pod.split('/')[1];
  if (!pod) return { state: 'Processing', description: 'Initiate node drain' };
  const cause = `error while evicting pod "${pod}": pod disruption budget ${SHOP}/${BLOCKING_BUDGET} is misconfigured and requires zero voluntary evictions`;
  const description = `Drain failed due to - ${cause}. Will retry in next sync. Initiate node drain`;
  return { state: 'Failed', description };
}

function remove(
  world: World,
  machine: Machine,
  shoot: Shoot,
  vm: VmRecord | undefined,
  pool: PoolName,
): void {
  const terminating = (state: string, description: string): void =>
    report(world, machine, 'Terminating', { type: 'Delete', state, description });
  const draining = vm && drain(world, machine, shoot, pool);
  if (draining) return terminating(draining.state, draining.description);
  if (vm && !world.hasWaited('delete')) {
    world.cloud.putVm({ ...vm, provisioning: 'Deleting' });
    return terminating('Processing', 'Drain successful. Initiate VM deletion');
  }
  if (vm) world.cloud.removeVm(vm);
  world.nodes.report(shoot, machine, [], world.now);

  world.update(withoutFinalizer(machine, MCM_FINALIZER));
}

function report(
  world: World,
  machine: Machine,
  phase: string,
  operation: Omit<Operation, 'lastUpdateTime'>,
  ready?: Omit<Condition, 'lastTransitionTime'>,
): void {
  const { currentStatus, lastOperation, conditions } = machine.status ?? {};
  world.setStatus(machine, {
    currentStatus:
      currentStatus?.phase === phase
        ? currentStatus
        : { phase, lastUpdateTime: formatTime(world.now) },
    lastOperation: stampOperation(world, operation, lastOperation),
    conditions: ready ? stamp([ROOMY, ready], conditions, world.now) : conditions,
  });
}
