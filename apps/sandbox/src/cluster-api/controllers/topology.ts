import { withSpec } from '../../engine/objects.ts';
import type { World } from '../../engine/world.ts';
import type { Problem } from '../conditions.ts';
import {
  ANNOTATION,
  type Cluster,
  type ControlPlane,
  LABEL,
  MACHINE,
  MACHINE_DEPLOYMENT,
  type Topology,
} from '../kinds.ts';
import { follow } from '../relations.ts';

/** Passes the version and replicas on to objects that exist. Returns what keeps an upgrade waiting. */
export function applyTopology(
  world: World,
  cluster: Cluster,
  topology: Topology,
): Problem | undefined {
  const { version, controlPlane, workers } = topology;
  const plane = follow<ControlPlane>(world, cluster, cluster.spec.controlPlaneRef);
  if (!plane) return undefined;
  world.update(
    withSpec(plane, { version, replicas: controlPlane?.replicas ?? plane.spec.replicas }),
  );
  const planeIsUpgraded = world.owned(MACHINE, plane).every(({ spec }) => spec.version === version);

  const deployments = world.owned(MACHINE_DEPLOYMENT, cluster);
  const waiting: string[] = [];
  let isHeld = false;
  for (const { name, replicas, metadata } of workers?.machineDeployments ?? []) {
    const annotations = metadata?.annotations ?? {};
    isHeld ||= ANNOTATION.holdUpgrade in annotations;
    const deployment = deployments.find(
      (one) => one.metadata.labels?.[LABEL.topologyDeployment] === name,
    );
    if (!deployment) continue;
    const { template } = deployment.spec;
    const upgrades = planeIsUpgraded && !isHeld && !(ANNOTATION.deferUpgrade in annotations);
    if (!upgrades && template.spec.version !== version) waiting.push(deployment.metadata.name);
    world.update(
      withSpec(deployment, {
        replicas: replicas ?? deployment.spec.replicas,
        template: upgrades ? { ...template, spec: { ...template.spec, version } } : template,
      }),
    );
  }
  if (waiting.length === 0) return undefined;
  const state = planeIsUpgraded ? 'Deferred' : 'Pending';
  return {
    reason: `MachineDeploymentsUpgrade${state}`,
    message: `The upgrade of ${waiting.join(', ')} to ${version} is ${state.toLowerCase()}`,
  };
}
