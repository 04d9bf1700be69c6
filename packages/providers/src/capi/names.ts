export const CAPI = 'cluster.x-k8s.io';

export const CLUSTER = `${CAPI}/Cluster`;
export const CLUSTER_CLASS = `${CAPI}/ClusterClass`;
export const MACHINE = `${CAPI}/Machine`;

export const LABELS = {
  cluster: `${CAPI}/cluster-name`,
  controlPlane: `${CAPI}/control-plane`,
  controlPlaneName: `${CAPI}/control-plane-name`,
  deployment: `${CAPI}/deployment-name`,
  pool: `${CAPI}/pool-name`,
  topologyOwned: `topology.${CAPI}/owned`,
  topologyDeployment: `topology.${CAPI}/deployment-name`,
  topologyPool: `topology.${CAPI}/pool-name`,
} as const;

export const ANNOTATIONS = {
  paused: `${CAPI}/paused`,
  autoscalerMin: `${CAPI}/cluster-api-autoscaler-node-group-min-size`,
  autoscalerMax: `${CAPI}/cluster-api-autoscaler-node-group-max-size`,
  replicasManagedBy: `${CAPI}/replicas-managed-by`,
  clonedFrom: `${CAPI}/cloned-from-name`,
  excludeDraining: `machine.${CAPI}/exclude-node-draining`,
  deferUpgrade: `topology.${CAPI}/defer-upgrade`,
  holdUpgrade: `topology.${CAPI}/hold-upgrade-sequence`,
} as const;
