import { isDeleting, ownerReference, withMetadata, withSpec } from '../../engine/objects.ts';
import type { World } from '../../engine/world.ts';
import { condition, oldCondition, withSummary } from '../conditions.ts';
import { isV1beta2, writeStatus } from '../generations.ts';
import {
  ANNOTATION,
  LABEL,
  MACHINE,
  type Machine,
  MACHINE_DEPLOYMENT,
  MACHINE_SET,
  type MachineDeployment,
  type MachineSet,
  type Strategy,
} from '../kinds.ts';
import { amountOf, isReady } from '../machines.ts';
import { pausable } from '../pause.ts';
import { adopt, follow } from '../relations.ts';
import { ownerConditions, rollingOutCondition, selectorText, tally } from '../tally.ts';
import { isCurrentSet } from '../up-to-date.ts';
import {
  type Limits,
  planOnDelete,
  planPaused,
  planRollingUpdate,
  type SetState,
} from './rollout-plan.ts';

const HASH_LABEL = 'machine-template-hash';

export const machineDeploymentController = pausable(
  MACHINE_DEPLOYMENT,
  (world, deployment, cluster) => {
    const { bootstrap, infrastructureRef } = deployment.spec.template.spec;
    adopt(world, deployment, cluster, 'owner');
    for (const template of [infrastructureRef, bootstrap.configRef]) {
      adopt(world, follow(world, deployment, template), cluster, 'owner');
    }
    const sets = world
      .owned(MACHINE_SET, deployment)
      .toSorted((a, b) => revisionOf(a) - revisionOf(b));
    const limits = limitsOf(deployment);
    if (deployment.spec.paused) resize(world, sets, planPaused(sets.map(sizeOf), limits));
    else roll(world, deployment, sets, limits);
    report(
      world,
      deployment,
      sets.flatMap((set) => world.owned(MACHINE, set)),
      limits,
    );
  },
);

function revisionOf({ metadata }: MachineSet): number {
  return Number(metadata.annotations?.[ANNOTATION.revision] ?? 0);
}

function withRevision<Shape extends MachineSet>(object: Shape, revision: number): Shape {
  const annotations = { ...object.metadata.annotations, [ANNOTATION.revision]: String(revision) };
  return withMetadata(object, { annotations });
}

function sizeOf({ spec }: MachineSet): number {
  return spec.replicas ?? 1;
}

function strategyOf({ spec }: MachineDeployment): Strategy | undefined {
  return spec.rollout?.strategy ?? spec.strategy;
}

function limitsOf(deployment: MachineDeployment): Limits {
  const desired = Math.max(sizeOf(deployment), 0);
  const pace = strategyOf(deployment)?.rollingUpdate;
  const maxSurge = amountOf(pace?.maxSurge ?? 1, desired, Math.ceil);
  const maxUnavailable = amountOf(pace?.maxUnavailable ?? 0, desired, Math.floor);
  return {
    desired,
    maxSurge,
    maxUnavailable: Math.min(maxSurge === 0 ? maxUnavailable || 1 : maxUnavailable, desired),
  };
}

function stateOf(world: World, set: MachineSet): SetState {
  const machines = world.owned(MACHINE, set);
  return {
    replicas: sizeOf(set),
    machines: machines.length,
    deleting: machines.filter(isDeleting).length,
    available: machines.filter(isReady).length,
  };
}

function resize(world: World, sets: MachineSet[], sizes: number[]): void {
  for (const [index, set] of sets.entries())
    world.update(withSpec(set, { replicas: sizes[index] ?? 0 }));
}

function roll(
  world: World,
  deployment: MachineDeployment,
  sets: MachineSet[],
  limits: Limits,
): void {
  // Of several sets that match, the largest wins, so clearing the roll time can reverse a roll.
  const [current] = sets
    .filter((set) => isCurrentSet(world, deployment, set))
    .toSorted((a, b) => sizeOf(b) - sizeOf(a));
  const old = sets.filter((set) => set !== current);
  const nextRevision = Math.max(0, ...old.map(revisionOf)) + 1;
  if (!current) return createSet(world, deployment, nextRevision);

  const oldStates = old.map((set) => stateOf(world, set));
  const planner = strategyOf(deployment)?.type === 'OnDelete' ? planOnDelete : planRollingUpdate;
  const plan = planner(stateOf(world, current), oldStates, limits);
  const revision = Math.max(revisionOf(current), nextRevision);
  const spec = setSpec(deployment, current.metadata.labels?.[HASH_LABEL] ?? '', plan.current);
  world.update(withRevision(withSpec(current, spec), revision));
  resize(world, old, plan.old);
  world.update(withRevision(deployment, revision));

  if (oldStates.every(({ replicas, machines }) => replicas + machines === 0)) {
    const kept = isV1beta2(world) ? 0 : (deployment.spec.revisionHistoryLimit ?? 1);
    for (const set of old.toReversed().slice(kept)) world.delete(set);
  }
}

function setSpec(
  deployment: MachineDeployment,
  hash: string,
  replicas: number,
): MachineSet['spec'] {
  const { clusterName, selector, template, deletion, strategy } = deployment.spec;
  const own = {
    [LABEL.cluster]: clusterName,
    [LABEL.deployment]: deployment.metadata.name,
    [HASH_LABEL]: hash,
  };
  return {
    clusterName,
    replicas,
    deletion,
    deletePolicy: strategy?.rollingUpdate?.deletePolicy,
    selector: { matchLabels: { ...selector.matchLabels, ...own } },
    template: {
      ...template,
      metadata: { ...template.metadata, labels: { ...template.metadata?.labels, ...own } },
    },
  };
}

function createSet(world: World, deployment: MachineDeployment, revision: number): void {
  const suffix = world.random.letters(5);
  const spec = setSpec(deployment, `${world.random.between(1e9, 4e9)}-${suffix}`, 0);
  const metadata = {
    name: `${deployment.metadata.name}-${suffix}`,
    namespace: deployment.metadata.namespace,
    labels: spec.template.metadata?.labels,
    annotations: { [ANNOTATION.revision]: String(revision) },
    ownerReferences: [ownerReference(deployment, 'controller')],
  };
  world.create(MACHINE_SET, metadata, spec);
}

function report(
  world: World,
  deployment: MachineDeployment,
  machines: Machine[],
  limits: Limits,
): void {
  const { desired, maxUnavailable } = limits;
  const counts = tally(world, machines);
  const { replicas, readyReplicas, availableReplicas } = counts;
  const least = desired - maxUnavailable;
  const isShort = availableReplicas < least;
  const oldMessage = `Minimum availability requires ${least} replicas, current ${availableReplicas} available`;
  const message = `${availableReplicas} available replicas, at least ${least} required (spec.strategy.rollout.maxUnavailable is ${maxUnavailable}, spec.replicas is ${desired})`;
  const phaseAt = (count: number): string =>
    count < desired ? 'ScalingUp' : count > desired ? 'ScalingDown' : 'Running';
  writeStatus(world, deployment, {
    both: { replicas, selector: selectorText(deployment.spec.selector.matchLabels) || undefined },
    deprecated: {
      readyReplicas,
      availableReplicas,
      updatedReplicas: counts.upToDateReplicas,
      unavailableReplicas: Math.max(Math.max(replicas, desired) - availableReplicas, 0),
    },
    v1beta1: { phase: phaseAt(readyReplicas) },
    v1beta2: { ...counts, phase: phaseAt(replicas) },
    oldConditions: withSummary([
      oldCondition(
        'Available',
        isShort && {
          reason: 'WaitingForAvailableMachines',
          severity: 'Warning',
          message: oldMessage,
        },
      ),
    ]),
    conditions: [
      condition('Available', !isShort, isShort ? { message } : {}),
      rollingOutCondition(counts),
      ...ownerConditions(machines, counts, desired),
    ],
  });
}
