import { isDeleting, oldestFirst } from '../../engine/objects.ts';
import type { World } from '../../engine/world.ts';
import { oldCondition, type Problem, problemIn, withSummary } from '../conditions.ts';
import { oldConditionsOf, writeStatus } from '../generations.ts';
import {
  ANNOTATION,
  LABEL,
  MACHINE,
  type Machine,
  MACHINE_SET,
  type MachineSet,
  type TemplateMetadata,
} from '../kinds.ts';
import {
  cloneTemplate,
  createMachine,
  inDeletionOrder,
  isReady,
  newMachineMetadata,
  updateInPlace,
} from '../machines.ts';
import { pausable } from '../pause.ts';
import { clusterOf, deleteIfOrphaned, follow, hasAnnotation } from '../relations.ts';
import { ownerConditions, resizedCondition, selectorText, tally } from '../tally.ts';

const MOST_CREATED_PER_PASS = 20;

export const machineSetController = pausable(MACHINE_SET, (world, set) => {
  const { replicas: desired = 1, template } = set.spec;
  const machines = world.owned(MACHINE, set).toSorted(oldestFirst);
  for (const machine of machines) updateInPlace(world, machine, passedOn(set), template.spec);

  // A Machine that is being deleted still counts, so its replacement comes only once it is gone.
  const shortfall = desired - machines.length;
  const blocker = shortfall > 0 ? blockerOf(world, set) : undefined;
  if (shortfall < 0) {
    for (const machine of leavingFirst(world, set, machines).slice(0, -shortfall))
      world.delete(machine);
  } else if (!blocker) {
    for (let added = 0; added < Math.min(shortfall, MOST_CREATED_PER_PASS); added++)
      addMachine(world, set);
  }
  report(world, set, machines, blocker);
  deleteIfOrphaned(world, set);
});

function blockerOf(world: World, set: MachineSet): Problem | undefined {
  const { infrastructureRef, bootstrap } = set.spec.template.spec;
  const missing = [infrastructureRef, bootstrap.configRef].find(
    (reference) => reference && !follow(world, set, reference),
  );
  if (missing) {
    const message = `${missing.kind} does not exist`;
    return { reason: 'InfrastructureTemplateCloningFailed', severity: 'Error', message };
  }
  const { namespace = '', labels } = set.metadata;
  const pool = { namespace, name: labels?.[LABEL.deployment] ?? '' };
  if (!world.faults.has('preflight-failed', pool)) return undefined;
  const plane = clusterOf(world, set)?.spec.controlPlaneRef;
  const message = `${plane?.kind} ${namespace}/${plane?.name} is upgrading ("ControlPlaneIsStable" preflight check failed)`;
  return { reason: 'PreflightCheckFailed', severity: 'Error', message };
}

function passedOn({ metadata, spec }: MachineSet): TemplateMetadata {
  const own = { [LABEL.cluster]: spec.clusterName, [LABEL.set]: metadata.name };
  return { ...spec.template.metadata, labels: { ...spec.template.metadata?.labels, ...own } };
}

function leavingFirst(world: World, { spec }: MachineSet, machines: Machine[]): Machine[] {
  const rank = (machine: Machine): number =>
    [
      isDeleting(machine),
      hasAnnotation(machine, ANNOTATION.deleteMachine),
      !isReady(machine),
      true,
    ].indexOf(true);
  const policy = spec.deletion?.order ?? spec.deletePolicy ?? 'Random';
  return inDeletionOrder(machines, policy, world.random).toSorted((a, b) => rank(a) - rank(b));
}

function addMachine(world: World, set: MachineSet): void {
  const { spec } = set.spec.template;
  const metadata = newMachineMetadata(world, set, passedOn(set));
  const { configRef } = spec.bootstrap;
  createMachine(world, set, metadata, {
    ...spec,
    bootstrap: {
      ...spec.bootstrap,
      configRef: configRef && cloneTemplate(world, set, configRef, metadata),
    },
    infrastructureRef: cloneTemplate(world, set, spec.infrastructureRef, metadata),
  });
}

function report(
  world: World,
  set: MachineSet,
  machines: Machine[],
  blocker: Problem | undefined,
): void {
  const { replicas: desired = 1, selector } = set.spec;
  const counts = tally(world, machines);
  const { replicas, readyReplicas, availableReplicas } = counts;
  const [unready] = machines.flatMap(
    (machine) => problemIn(oldConditionsOf(machine), 'Ready') ?? [],
  );
  writeStatus(world, set, {
    both: { replicas, selector: selectorText(selector.matchLabels) || undefined },
    deprecated: { readyReplicas, availableReplicas, fullyLabeledReplicas: replicas },
    v1beta2: counts,
    oldConditions: withSummary([
      oldCondition('MachinesCreated', blocker),
      resizedCondition('MachineSet', replicas > desired ? replicas : readyReplicas, desired),
      oldCondition('MachinesReady', unready),
    ]),
    conditions: ownerConditions(
      machines,
      counts,
      desired,
      blocker && ` is blocked because:\n* ${blocker.message}`,
    ),
  });
}
