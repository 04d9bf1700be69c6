import type { InfrastructureProvider } from '../cluster-api/infrastructure.ts';
import { AKS_CONTROLLERS } from './controllers.ts';
import { AKS_CRDS } from './crds.ts';
import { seedCluster } from './stories.ts';

export const aks: InfrastructureProvider = {
  crds: AKS_CRDS,
  versions: ['v1beta1'],
  controllers: AKS_CONTROLLERS,
  nodes: {},
  fleet: { name: 'aks', share: 2, seed: seedCluster },
};
