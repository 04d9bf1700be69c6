import { type VmRecord, vmResourceId } from '../../azure/cloud.ts';
import { oldCondition, type Problem, withSummary } from '../../cluster-api/conditions.ts';
import { isV1alpha3 } from '../../cluster-api/generations.ts';
import type { FindNode } from '../../cluster-api/infrastructure.ts';
import { type Address, LABEL, MACHINE, type Machine } from '../../cluster-api/kinds.ts';
import { pausable } from '../../cluster-api/pause.ts';
import { poolOf } from '../../cluster-api/relations.ts';
import { privateIp } from '../../engine/addresses.ts';
import {
  isDeleting,
  stamp,
  withFinalizer,
  withoutFinalizer,
  withSpec,
} from '../../engine/objects.ts';
import type { World } from '../../engine/world.ts';
import {
  afterCreation,
  failedToBootstrap,
  imageInUse,
  imageRecord,
  nodeOn,
  type Place,
  placeOf,
  providerId,
  sizeFailure,
} from '../azure-resources.ts';
import { AZURE_MACHINE, type AzureMachine } from '../kinds.ts';
import { azureRefusal } from './refusals.ts';

const FINALIZER = 'azuremachine.infrastructure.cluster.x-k8s.io';
const CREATING = { reason: 'Creating', message: 'virtualmachine creating or updating' };
const DELETING = { reason: 'Deleting', message: 'virtualmachine deleting' };

const NOT_BOOTSTRAPPED = {
  reason: 'Failed',
  severity: 'Error',
  message:
    'vmextensions failed to create or update. err: extension state failed. This likely means the Kubernetes node bootstrapping process failed or timed out. Check VM boot diagnostics logs to learn more',
};

export const findVmNode: FindNode = (world, azureMachine) => {
  const { name } = azureMachine.metadata;
  const place = placeOf(world, azureMachine);
  return nodeOn(place && world.cloud.findVm({ ...place, name }), name);
};

export const azureMachineController = pausable(AZURE_MACHINE, (world, azureMachine) => {
  const { metadata, spec } = azureMachine;
  const place = placeOf(world, azureMachine);
  const vm = place && world.cloud.findVm({ ...place, name: metadata.name });
  if (isDeleting(azureMachine)) return remove(world, azureMachine, vm);
  const machine = world.owner(MACHINE, azureMachine);
  if (!machine || !place) return;

  const pool = poolOf(machine);
  if (vm) return observe(world, azureMachine, afterCreation(world, vm, pool));
  const failure = spec.providerID
    ? {
        failureReason: 'UpdateError',
        failureMessage: `VM with provider id "${spec.providerID}" has been deleted`,
      }
    : sizeFailure(spec.vmSize);
  if (failure) {
    report(
      world,
      azureMachine,
      { reason: 'Failed', severity: 'Error', message: failure.failureMessage },
      failure,
    );
  } else if (!metadata.finalizers?.includes(FINALIZER)) {
    world.update(withFinalizer(azureMachine, FINALIZER));
  } else if (machine.spec.bootstrap.dataSecretName === undefined) {
    report(world, azureMachine, { reason: 'WaitingForBootstrapData' });
  } else {
    const wanted = newVm(world, place, azureMachine, machine);
    const refusal = azureRefusal(world, pool, 'virtualmachine', wanted, vmResourceId(wanted));
    if (refusal) report(world, azureMachine, refusal);
    else observe(world, azureMachine, afterCreation(world, wanted, pool));
  }
});

function newVm(
  world: World,
  place: Place,
  { metadata, spec }: AzureMachine,
  machine: Machine,
): VmRecord {
  return {
    ...place,
    name: metadata.name,
    size: spec.vmSize,
    image: imageRecord(imageInUse(spec.image, machine.spec.version)),
    zone: machine.spec.failureDomain,
    spot: spec.spotVMOptions !== undefined,
    createdAt: world.now,
    provisioning: 'Creating',
    power: 'starting',
  };
}

function observe(world: World, azureMachine: AzureMachine, vm: VmRecord): void {
  world.cloud.putVm(vm);
  if (vm.provisioning === 'Creating')
    return report(world, azureMachine, CREATING, { vmState: 'Creating' });
  world.update(withSpec(azureMachine, { providerID: providerId(vmResourceId(vm)) }));
  if (failedToBootstrap(vm))
    return report(
      world,
      azureMachine,
      NOT_BOOTSTRAPPED,
      { vmState: 'Failed' },
      'BootstrapSucceeded',
    );
  // CAPZ does not look at the power state, so a stopped VM stays ready.
  report(world, azureMachine, undefined, {
    vmState: vm.provisioning ?? 'Succeeded',
    addresses: addressesOf(azureMachine),
  });
}

function remove(world: World, azureMachine: AzureMachine, vm: VmRecord | undefined): void {
  if (vm && !world.hasWaited('delete')) {
    world.cloud.putVm({ ...vm, provisioning: 'Deleting' });
    return report(world, azureMachine, DELETING, {
      vmState: 'Deleting',
      addresses: addressesOf(azureMachine),
    });
  }
  if (vm) world.cloud.removeVm(vm);
  world.update(withoutFinalizer(azureMachine, FINALIZER));
}

function addressesOf({ metadata }: AzureMachine): Address[] {
  const subnet = metadata.labels?.[LABEL.controlPlane] === undefined ? 1 : 0;
  return [
    { type: 'InternalDNS', address: metadata.name },
    { type: 'InternalIP', address: privateIp(metadata.name, `10.${subnet}`) },
  ];
}

function report(
  world: World,
  azureMachine: AzureMachine,
  problem: Problem | undefined,
  fields: object = {},
  type = 'VMRunning',
): void {
  const conditions = withSummary([
    oldCondition(type, problem),
    oldCondition('NetworkInterfacesReady'),
  ]);
  world.setStatus(azureMachine, {
    ...fields,
    ready: !problem,
    conditions: isV1alpha3(azureMachine)
      ? undefined
      : stamp(conditions, azureMachine.status?.conditions, world.now),
  });
}
