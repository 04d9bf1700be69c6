import { count, present } from '@rollcall/model/json';
import type { FleetObject } from '../../core/object.ts';
import {
  type Check,
  type Memo,
  type ProcedurePlan,
  refuse,
  type RollStep,
  type DesiredState,
  warn,
} from '../../core/roll.ts';
import { block } from '../../core/roll-steps.ts';
import { plural, someOf } from '@rollcall/model/words';
import { capacityDuring, capacityKept } from '../../core/pace.ts';
import { deploymentNameOf } from '../grouping.ts';
import { MACHINE } from '../names.ts';
import { blockUnaccepted, BUSY, dangersOf } from './checks.ts';
import { hasOnlyDead, isFit, isUnobserved, machinesOf, replicasOf, type Scene } from './scene.ts';

// Deleting a Machine drains it, and its MachineSet makes another at once.

/** An unfit one goes first, since removing any other would leave the pool shorter still. */
function nextOriginal(scene: Scene): FleetObject | undefined {
  const waiting = scene.remaining.filter(({ deletingSince }) => !deletingSince);
  return waiting.find((machine) => !isFit(machine, scene)) ?? waiting[0];
}

function unfitBesides(next: FleetObject | undefined, scene: Scene): FleetObject[] {
  return scene.machines.filter((machine) => machine !== next && !isFit(machine, scene));
}

/** Each zone has the count that is asked for now, which the autoscaler may have changed. */
function isAtStrength(next: FleetObject, scene: Scene): boolean {
  return scene.deployments.every((deployment) => {
    const own = machinesOf(deployment, scene.machines);
    const excused = Number(own.includes(next) && !isFit(next, scene));
    const available = count(deployment, 'status.availableReplicas') ?? 0;
    return (
      !isUnobserved(deployment) &&
      own.length === replicasOf(deployment) &&
      available >= own.length - excused
    );
  });
}

export function deleteNext(scene: Scene, memo: Memo, desiredState: DesiredState): RollStep {
  const next = nextOriginal(scene);
  const wait: RollStep = { action: 'wait', underWay: desiredState === 'run' };
  if (!next || desiredState !== 'run') return wait;
  const dangers = dangersOf(scene);
  // Gardener reconciles every shoot now and then, and that needs nobody's attention.
  const danger = dangers.find(({ code }) => code !== BUSY);
  if (danger) return block(danger.message);
  if (scene.dead.length > 0) {
    const dead = scene.dead.find((machine) => !hasLeavingPeer(machine, scene));
    return dead && dangers.length === 0 ? remove(dead, memo) : wait;
  }
  const unfit = unfitBesides(next, scene);
  const other = unfit.find(
    (machine) => !machine.deletingSince && scene.remaining.includes(machine),
  );
  if (other) {
    const message = `${next.name} and ${other.name} are each not Ready or cordoned, so neither can be removed safely.`;
    return block(message);
  }
  if (dangers.length > 0 || unfit.length > 0 || !isAtStrength(next, scene)) return wait;
  const zone = scene.deployments.filter((one) => machinesOf(one, [next]).length > 0);
  const unaccepted = blockUnaccepted(loneZoneChecks(zone, scene), scene);
  return unaccepted ?? remove(next, memo);
}

function remove(target: FleetObject, memo: Memo): RollStep {
  return memo.removing === target.name
    ? { action: 'delete', target }
    : { action: 'remember', memo: { ...memo, way: 'machines', removing: target.name } };
}

/** A zone counts leaving Machines beside their replacements, and without a surge is frozen by two. */
function hasLeavingPeer(machine: FleetObject, { machines }: Scene): boolean {
  const zone = deploymentNameOf(machine);
  return machines.some((one) => one.deletingSince && deploymentNameOf(one) === zone);
}

/** `zones` are the deployments that lose a Machine before they have another. */
export function loneZoneChecks(zones: FleetObject[], { remaining }: Scene): Check[] {
  const lone = zones.filter(
    (one) => replicasOf(one) === 1 && machinesOf(one, remaining).length > 0,
  );
  if (lone.length === 0) return [];
  const names = someOf(lone.map(({ name }) => name));
  return [
    warn(
      'single-node-zone',
      `Pods that must run in one zone would stop, because Gardener drains a zone's only node before it replaces it. That happens in ${names}.`,
    ),
  ];
}

export function oneByOnePlan(scene: Scene, why: string | null): ProcedurePlan {
  const desired = scene.deployments.reduce((sum, one) => sum + replicasOf(one), 0);
  const { dead, machines } = scene;
  const isFree = hasOnlyDead(scene);
  const living = { ...scene, remaining: scene.remaining.filter((one) => !dead.includes(one)) };
  const unfit = unfitBesides(nextOriginal(living), scene).filter((one) => !dead.includes(one));
  const leaving = living.remaining.length;
  const serving = machines.filter((one) => isFit(one, scene)).length;
  return {
    ...(isFree
      ? capacityKept(serving, desired, new Set(dead.map(deploymentNameOf)).size)
      : capacityDuring(desired, { surge: 0, unavailable: 1 }, leaving)),
    steps: present([
      dead.length > 0 &&
        `Delete ${plural(dead.length, 'dead Machine')} in the seed, one in each zone at a time, which costs no capacity.`,
      ...(isFree
        ? []
        : [
            present([why, `Delete ${plural(leaving, 'Machine')} in the seed, one at a time.`]).join(
              ' ',
            ),
            'The machine-controller-manager drains each while it makes the replacement, so capacity dips by one.',
            'Go on once the Machine is gone and every zone has all its replicas available. Gardener counts a Machine as soon as it runs, so no replacement is given time to soak.',
          ]),
      'Finish when every old node is gone and every replacement is Ready.',
    ]),
    pause:
      'Pausing deletes no further Machine. One that is already deleted goes on, and its drain is still forced at the drain timeout.',
    cancel:
      'Cancelling deletes no further Machine. One that is already deleted goes on, and nothing is restored.',
    writes: scene.deployments
      .slice(0, 1)
      .map((object) => ({ verb: 'delete', object, type: MACHINE })),
    checks: present([
      unfit.length > 0 &&
        !isFree &&
        refuse(
          'pool-health',
          `A Machine is removed only while all the others are Ready, and these are not: ${someOf(unfit.map(({ name }) => name))}.`,
        ),
      ...loneZoneChecks(scene.deployments, living),
      !scene.original &&
        warn(
          'shoot-unchecked',
          'The garden is not connected, so Rollcall cannot see whether the Shoot is being changed, or its machine-controller-manager is running.',
        ),
    ]),
  };
}
