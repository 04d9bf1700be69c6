import { withSpec } from '../../engine/objects.ts';
import { condition, oldCondition, problemIn, withSummary } from '../conditions.ts';
import { oldConditionsOf, wasProvisioned, writeStatus } from '../generations.ts';
import {
  CLUSTER,
  type ControlPlane,
  LABEL,
  MACHINE,
  MACHINE_DEPLOYMENT,
  MACHINE_POOL,
} from '../kinds.ts';
import { pausable } from '../pause.ts';
import { adopt, follow } from '../relations.ts';
import { rollingOutCondition, tally } from '../tally.ts';
import { applyTopology } from './topology.ts';

export const clusterController = pausable(CLUSTER, (world, cluster) => {
  const { namespace, name } = cluster.metadata;
  const infrastructure = follow(world, cluster, cluster.spec.infrastructureRef);
  const plane = follow(world, cluster, cluster.spec.controlPlaneRef);
  adopt(world, infrastructure, cluster, 'controller');
  adopt(world, plane, cluster, 'controller');
  const controlPlaneEndpoint =
    cluster.spec.controlPlaneEndpoint ?? infrastructure?.spec.controlPlaneEndpoint;
  world.update(withSpec(cluster, { controlPlaneEndpoint }));
  const { topology } = cluster.spec;
  const waiting = topology && applyTopology(world, cluster, topology);

  const provisioned = wasProvisioned(cluster) || infrastructure?.status?.ready === true;
  const initialized =
    (plane?.status?.initialization?.controlPlaneInitialized ?? plane?.status?.initialized) === true;
  const failureDomains = infrastructure?.status?.failureDomains;
  const machines = world.labelled(MACHINE, namespace, LABEL.cluster, name);
  const { planeMachines = [], workerMachines = [] } = Object.groupBy(machines, ({ metadata }) =>
    metadata.labels?.[LABEL.controlPlane] === undefined ? 'workerMachines' : 'planeMachines',
  );
  const deployments = world.owned(MACHINE_DEPLOYMENT, cluster);
  const pools = [...deployments, ...world.owned(MACHINE_POOL, cluster)];
  const short = pools
    .filter((pool) =>
      problemIn(
        oldConditionsOf(pool),
        pool.kind === MACHINE_POOL.kind ? 'ReplicasReady' : 'Available',
      ),
    )
    .map(({ kind, metadata }) => `* ${kind} ${metadata.name}: too few available replicas`)
    .toSorted();
  const message = short.join('\n');

  writeStatus(world, cluster, {
    both: { phase: provisioned ? 'Provisioned' : 'Provisioning' },
    v1beta1: { infrastructureReady: provisioned, controlPlaneReady: initialized, failureDomains },
    v1beta2: {
      initialization: {
        infrastructureProvisioned: provisioned,
        controlPlaneInitialized: initialized,
      },
      failureDomains:
        failureDomains &&
        Object.entries(failureDomains).map(([zone, domain]) => ({ name: zone, ...domain })),
      controlPlane: {
        ...tally(world, planeMachines),
        desiredReplicas: (plane as ControlPlane | undefined)?.spec.replicas,
      },
      workers: {
        ...tally(world, workerMachines),
        desiredReplicas: pools.reduce((sum, { spec }) => sum + (spec.replicas ?? 1), 0),
      },
    },
    oldConditions: [
      ...withSummary([
        oldCondition(
          'ControlPlaneInitialized',
          !initialized && { reason: 'WaitingForControlPlaneProviderInitialized' },
        ),
        oldCondition(
          'ControlPlaneReady',
          plane ? problemIn(oldConditionsOf(plane), 'Ready') : { reason: 'WaitingForControlPlane' },
        ),
        oldCondition('InfrastructureReady', !provisioned && { reason: 'WaitingForInfrastructure' }),
      ]),
      ...(topology ? [oldCondition('TopologyReconciled', waiting)] : []),
    ],
    conditions: [
      condition('Available', provisioned && initialized && short.length === 0, { message }),
      condition('InfrastructureReady', provisioned, { reason: provisioned ? 'Ready' : 'NotReady' }),
      condition('ControlPlaneInitialized', initialized, {
        reason: initialized ? 'Initialized' : 'NotInitialized',
      }),
      condition('ControlPlaneAvailable', initialized, {
        reason: initialized ? 'Available' : 'NotAvailable',
      }),
      condition('WorkersAvailable', short.length === 0, {
        reason: message ? 'NotAvailable' : 'Available',
        message,
      }),
      rollingOutCondition(
        tally(
          world,
          machines.filter(({ metadata }) => !metadata.labels?.[LABEL.pool]),
        ),
      ),
      condition('Deleting', false),
      ...(topology
        ? [condition('TopologyReconciled', !waiting, waiting ?? { reason: 'ReconcileSucceeded' })]
        : []),
    ],
  });
});
