import { type ComputeManagementContext, createComputeManagement } from '@azure/arm-compute/api';
import * as virtualMachines from '@azure/arm-compute/api/virtualMachines';
import * as scaleSets from '@azure/arm-compute/api/virtualMachineScaleSets';
import * as scaleSetVms from '@azure/arm-compute/api/virtualMachineScaleSetVMs';
import type { VirtualMachine } from '@azure/arm-compute';
import { createContainerService } from '@azure/arm-containerservice/api';
import * as managedClusters from '@azure/arm-containerservice/api/managedClusters';
import { createResourceGraph, resources } from '@azure/arm-resourcegraph/api';
import type { AzureAksCluster, AzureScaleSet, AzureVm, ResourceGroupRef } from '@rollcall/model';
import { type InstanceView, toAksCluster, toInstance, toScaleSet } from './convert.ts';
import { ReadFailure } from './failure.ts';
import { graphQuery, type GraphRow, graphRowToVm, type GraphTable } from './graph-query.ts';
import { isValidName } from './ids.ts';
import type { Meter } from './meter.ts';
import type { Transport } from './transport.ts';

/** Instance views by lower-cased VM id. */
export type Views = Map<string, InstanceView | undefined>;

export interface GraphAnswer {
  vms: AzureVm[];
  /** Changes between pages can make Graph skip a row. */
  paged: boolean;
}

const GRAPH_PAGE_ROWS = 1000;

/** The SDK would send ".." as it is, which addresses the parent. */
function segment(name: string | undefined): string {
  if (name && isValidName(name)) return name;
  throw new ReadFailure('refused', 'Azure gave a resource name that is not safe in a URL.');
}

async function toViews(vms: AsyncIterable<VirtualMachine>): Promise<Views> {
  const entries = await Array.fromAsync(vms, ({ id = '', instanceView }) => {
    return [id.toLowerCase(), instanceView] as const;
  });
  return new Map(entries);
}

/** Every call made to Azure. Each returns a whole list or throws. A null group means all of them. */
export class Reader {
  readonly #transport: Transport;

  constructor(transport: Transport) {
    this.#transport = transport;
  }

  scaleSets(meter: Meter, subscriptionId: string, group: string | null): Promise<AzureScaleSet[]> {
    const compute = this.#compute(meter, subscriptionId);
    const sets = group ? scaleSets.list(compute, segment(group)) : scaleSets.listAll(compute);
    return Array.fromAsync(sets, toScaleSet);
  }

  instances(meter: Meter, group: ResourceGroupRef, set: AzureScaleSet): Promise<AzureVm[]> {
    const instances = scaleSetVms.list(
      this.#compute(meter, group.subscriptionId),
      segment(group.resourceGroup),
      segment(set.name),
      { expand: 'instanceView' },
    );
    return Array.fromAsync(instances, (instance) => toInstance(instance, set));
  }

  vmModels(meter: Meter, group: ResourceGroupRef): Promise<VirtualMachine[]> {
    const compute = this.#compute(meter, group.subscriptionId);
    return Array.fromAsync(virtualMachines.list(compute, segment(group.resourceGroup)));
  }

  subscriptionViews(meter: Meter, subscriptionId: string): Promise<Views> {
    const compute = this.#compute(meter, subscriptionId);
    return toViews(virtualMachines.listAll(compute, { statusOnly: 'true' }));
  }

  memberViews(meter: Meter, group: ResourceGroupRef, scaleSetId: string): Promise<Views> {
    return toViews(
      virtualMachines.list(
        this.#compute(meter, group.subscriptionId),
        segment(group.resourceGroup),
        { filter: `'virtualMachineScaleSet/id' eq '${scaleSetId}'`, expand: 'instanceView' },
      ),
    );
  }

  view(meter: Meter, group: ResourceGroupRef, vm: VirtualMachine): Promise<InstanceView> {
    const compute = this.#compute(meter, group.subscriptionId);
    return virtualMachines.instanceView(compute, segment(group.resourceGroup), segment(vm.name));
  }

  aksClusters(
    meter: Meter,
    subscriptionId: string,
    group: string | null,
  ): Promise<AzureAksCluster[]> {
    const options = this.#transport.optionsFor(meter);
    const aks = createContainerService(this.#transport.credential, subscriptionId, options);
    const clusters = group
      ? managedClusters.listByResourceGroup(aks, segment(group))
      : managedClusters.list(aks);
    return Array.fromAsync(clusters, toAksCluster);
  }

  async graph(
    meter: Meter,
    table: GraphTable,
    groups: readonly ResourceGroupRef[],
  ): Promise<GraphAnswer> {
    // The query names the subscriptions, and the client's own is unused.
    const options = this.#transport.optionsFor(meter);
    const graph = createResourceGraph(this.#transport.credential, '', options);
    const subscriptions = [...new Set(groups.map((group) => group.subscriptionId))];
    const names = groups.map((group) => segment(group.resourceGroup));
    const query = graphQuery(table, names);
    const vms = new Map<string, AzureVm>();
    let skipToken: string | undefined;
    let pages = 0;
    do {
      const page = await resources(graph, {
        subscriptions,
        query,
        options: { top: GRAPH_PAGE_ROWS, resultFormat: 'objectArray', skipToken },
      });
      skipToken = page.skipToken ?? undefined;
      if (page.resultTruncated === 'true' && !skipToken) {
        throw new ReadFailure('refused', 'Resource Graph cut its answer short.');
      }
      for (const row of page.data as GraphRow[]) vms.set(row.id.toLowerCase(), graphRowToVm(row));
      pages += 1;
    } while (skipToken);
    return { vms: [...vms.values()], paged: pages > 1 };
  }

  close(): void {
    this.#transport.close();
  }

  #compute(meter: Meter, subscriptionId: string): ComputeManagementContext {
    const options = this.#transport.optionsFor(meter);
    return createComputeManagement(this.#transport.credential, subscriptionId, options);
  }
}
