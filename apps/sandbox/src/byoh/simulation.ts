import type { InfrastructureProvider } from '../cluster-api/infrastructure.ts';
import { pausable } from '../cluster-api/pause.ts';
import { deleteIfOrphaned } from '../cluster-api/relations.ts';
import { controller } from '../engine/controller.ts';
import { agentController } from './agent.ts';
import { byoMachineController, findHostNode } from './byo-machine.ts';
import { BYOH_CRDS } from './crds.ts';
import { BYO_CLUSTER, BYO_MACHINE, INSTALLER } from './kinds.ts';
import { seedCluster } from './stories.ts';

const byoClusterController = pausable(BYO_CLUSTER, (world, byoCluster) =>
  world.setStatus(byoCluster, { ready: true }),
);

const installerController = controller(INSTALLER, (world, config) => {
  const { namespace, name } = config.metadata;
  world.setStatus(config, { ready: true, installationSecret: { kind: 'Secret', namespace, name } });
  deleteIfOrphaned(world, config);
});

export const byoh: InfrastructureProvider = {
  crds: BYOH_CRDS,
  versions: ['v1beta1'],
  controllers: [byoClusterController, byoMachineController, installerController, agentController],
  nodes: { [BYO_MACHINE.kind]: findHostNode },
  fleet: { name: 'byoh', share: 2, seed: seedCluster },
};
