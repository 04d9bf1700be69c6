import { describe, expect, it } from 'vitest';
import { chooseCrds } from '../crds/choose-crds.ts';
import { SIMULATIONS } from '../simulations.ts';
import { seedFleet } from './fleet.ts';
import { DAY } from './history.ts';

const now = Date.UTC(2026, 11, 1);
const { resources } = chooseCrds(SIMULATIONS, []);
const fleet = seedFleet({ resources, now });
const ofKind = (kind: string): any[] => fleet.objects.filter((object) => object.kind === kind);
const machines = ofKind('Machine').filter(({ spec }) =>
  spec.infrastructureRef?.kind.startsWith('Azure'),
);
const conditionOf = (object: any, type: string) =>
  object.status.conditions.find((entry: any) => entry.type === type);

describe('the seeded fleet', () => {
  it('is the same for the same seed, and not for another', () => {
    const again = (seed: number) => seedFleet({ resources, now, clusters: 1, seed });
    expect(again(7).objects).toEqual(again(7).objects);
    expect(again(7).cloud.vms()).toEqual(again(7).cloud.vms());
    expect(again(7).objects).not.toEqual(again(8).objects);
  });

  it('can be narrowed to a family and a cluster, which stay as they were', () => {
    const { objects } = seedFleet({ resources, now, only: ['gardener', 'prod-weu-payments'] });
    const named = (kind) => objects.filter((one) => one.kind === kind);
    expect(named('Shoot')).toEqual(ofKind('Shoot'));
    expect(named('AzureCluster')).toEqual([ofKind('AzureCluster')[1]]);
    expect(named('ByoCluster')).toEqual([]);
  });

  it('can be empty', () => {
    expect(seedFleet({ resources, now, clusters: 0 }).objects).toEqual([]);
  });

  it('has every owner among its objects', () => {
    const uids = new Set(fleet.objects.map(({ metadata }) => metadata.uid));
    const owners = fleet.objects.flatMap(({ metadata }) => metadata.ownerReferences ?? []);
    expect(uids.size).toBe(fleet.objects.length);
    expect(owners.length).toBeGreaterThan(0);
    expect(owners.filter(({ uid }) => !uids.has(uid))).toEqual([]);
  });

  it('has CAPZ Machines that are mostly ready', () => {
    const unready = machines.filter((machine) => conditionOf(machine, 'Ready').status !== 'True');
    expect(machines.length).toBeGreaterThan(100);
    expect(unready).toHaveLength(4);
  });

  it('has a scale set whose Machines, VMs and Nodes disagree', () => {
    const name = 'prod-weu-payments-workers';
    const vms = fleet.cloud.instances(fleet.cloud.scaleSets().find((set) => set.name === name)!);
    const machineOf = (vm: any) =>
      machines.find(({ metadata }) => metadata.name === `${name}-${vm.instanceId}`);
    const neverJoined = machineOf(
      vms.find((vm) => vm.error?.code === 'VMExtensionProvisioningError'),
    );
    const stopped = machineOf(vms.find((vm) => vm.power === 'deallocated'));
    expect(vms).toHaveLength(13);
    expect(vms.filter((vm) => !machineOf(vm))).toHaveLength(1);
    expect(vms.filter((vm) => vm.size === 'Standard_D4s_v5')).toHaveLength(3);
    expect([neverJoined.status.phase, neverJoined.status.nodeRef]).toEqual([
      'Provisioned',
      undefined,
    ]);
    expect([stopped.status.phase, conditionOf(stopped, 'NodeReady').status]).toEqual([
      'Running',
      'Unknown',
    ]);
  });

  it('has a cluster that has been paused for nine days', () => {
    const paused = ofKind('Cluster').filter(({ spec }) => spec.paused);
    expect(
      paused.map((cluster) => Date.parse(conditionOf(cluster, 'Paused').lastTransitionTime)),
    ).toEqual([now - 9 * DAY]);
  });

  it('has Machines that Azure refused for want of quota', () => {
    const refused = machines.filter((machine) =>
      conditionOf(machine, 'InfrastructureReady').message.includes(
        'exceeding approved standardDSv5Family Cores quota',
      ),
    );
    expect(refused.map(({ status }) => status.phase)).toEqual(['Provisioning', 'Provisioning']);
  });
});
