import type { InfrastructureProvider } from '../cluster-api/infrastructure.ts';
import { azureClusterController } from './controllers/azure-cluster.ts';
import { azureMachinePoolController } from './controllers/azure-machine-pool.ts';
import { azureMachineController, findVmNode } from './controllers/azure-machine.ts';
import { findInstanceNode, poolMachineController } from './controllers/pool-machine.ts';
import { CAPZ_CRDS } from './crds/kinds.ts';
import { AZURE_MACHINE, POOL_MACHINE } from './kinds.ts';
import { seedCluster } from './stories.ts';

export const capz: InfrastructureProvider = {
  crds: CAPZ_CRDS,
  versions: ['v1beta1'],
  controllers: [
    azureClusterController,
    azureMachineController,
    azureMachinePoolController,
    poolMachineController,
  ],
  nodes: { [AZURE_MACHINE.kind]: findVmNode, [POOL_MACHINE.kind]: findInstanceNode },
  fleet: { name: 'capz', share: 6, seed: seedCluster },
};
