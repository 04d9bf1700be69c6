import type { KubeObject } from '@rollcall/kube';
import { nodeReport } from '../aks/service.ts';
import { standalonePoolName, standInFor } from '../aks/standalone.ts';
import type { AksClusterRecord, ScaleSetRecord } from '../azure/cloud.ts';
import { nodeOn, providerId } from '../capz/azure-resources.ts';
import { instancesOf } from '../capz/set-instances.ts';
import { nodeAddresses } from '../engine/addresses.ts';
import type { NodeReport } from '../engine/nodes.ts';
import type { World } from '../engine/world.ts';
import { type Group, NODE_NETWORK, setsOf } from './ocean.ts';
import { rollsOf } from './rolls.ts';

/** Those of the pool that AKS runs beside Ocean's. */
export function reportSystemNodes(world: World, aks: AksClusterRecord, set: ScaleSetRecord): void {
  const cluster = standInFor(aks);
  const owner = standalonePoolName(aks, 'system');
  const reports = instancesOf(world, set).flatMap(
    (instance) => nodeReport(instance, owner, aks.version, {}) ?? [],
  );
  world.nodes.report(cluster, cluster, reports, world.now);
}

export function reportNodes(world: World, group: Group, reporter: KubeObject): void {
  const draining = rollsOf(world.cloud, group.aks)
    .flatMap(({ nodes }) => nodes)
    .flatMap((node) => (node.status === 'IN_PROGRESS' && node.draining) || []);
  const reports = setsOf(world.cloud, group)
    .flatMap((set) => instancesOf(world, set))
    .flatMap(({ vm, hostName, resourceId }): NodeReport[] => {
      const node = nodeOn(vm, hostName);
      if (!node) return [];
      return [
        {
          name: node.name,
          providerId: providerId(resourceId),
          version: `v${group.aks.version}`,
          // As Spot reports it.
          state: node.ready && vm.provisioning !== 'Updating' ? 'ready' : 'silent',
          cordoned: draining.includes(node.name),
          addresses: nodeAddresses(node.name, NODE_NETWORK),
        },
      ];
    });
  world.nodes.report(standInFor(group.aks), reporter, reports, world.now);
}
