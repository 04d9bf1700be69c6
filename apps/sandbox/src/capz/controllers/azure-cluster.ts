import { oldCondition, withSummary } from '../../cluster-api/conditions.ts';
import { pausable } from '../../cluster-api/pause.ts';
import { stamp, withSpec } from '../../engine/objects.ts';
import { AZURE_CLUSTER } from '../kinds.ts';

const PARTS = [
  'NetworkInfrastructure',
  'ResourceGroup',
  'VNet',
  'Subnets',
  'SecurityGroups',
  'LoadBalancers',
];

export const azureClusterController = pausable(AZURE_CLUSTER, (world, azureCluster) => {
  const { metadata, spec, status } = azureCluster;
  // A reserved domain, so that nothing can ever answer there.
  const {
    controlPlaneEndpoint = {
      host: `${metadata.name}.${spec.location}.cloudapp.example`,
      port: 6443,
    },
  } = spec;
  world.update(withSpec(azureCluster, { controlPlaneEndpoint }));
  world.setStatus(azureCluster, {
    ready: true,
    failureDomains: Object.fromEntries(
      ['1', '2', '3'].map((zone) => [zone, { controlPlane: true }]),
    ),
    conditions: stamp(
      withSummary(PARTS.map((part) => oldCondition(`${part}Ready`))),
      status?.conditions,
      world.now,
    ),
  });
});
