import { count, present } from '@rollcall/model/json';
import { type FleetObject, ownerOfKind } from '../core/object.ts';
import {
  type Check,
  type LiveOwner,
  refuse,
  type RollOrder,
  type RollProcedure,
  warn,
} from '../core/roll.ts';
import { block, blockOn, IDLE, UNDER_WAY } from '../core/roll-steps.ts';
import { latest } from '../core/time.ts';
import { plural } from '@rollcall/model/words';
import { capacityDuring, capacityKept } from '../core/pace.ts';
import { isWorkingMember } from './control-plane.ts';
import { clusterNameOf, replacesOnlyOnDelete } from './fields.ts';
import { ANNOTATIONS, LABELS, MACHINE } from './names.ts';
import {
  deadOriginals,
  deadStep,
  deleteMachine,
  inTheWay,
  isFit,
  livingOriginals,
  type Machines,
  replaceOne,
  uidsOf,
  waitingOriginals,
} from './one-by-one.ts';
import { quorumWithout, quorumWithoutDead } from './quorum.ts';
import { haltsOf, type RolledPool } from './roll-plan.ts';

/** Part of a MachineDeployment or control plane, or one whose strategy is OnDelete. There is no surge. */
export function rollSingly(pool: RolledPool, order: RollOrder): RollProcedure {
  const { owner, cluster, members, cordoned } = pool;
  const uids = uidsOf(order);
  const cached = present(members.map(({ machine }) => machine));
  const look = ({ members: listed }: LiveOwner): Machines => ({
    machines: listed?.filter((machine) => isMemberOf(pool, machine)) ?? cached,
    ...uids,
    cordoned,
  });
  const isControlPlane = owner.kind === 'KubeadmControlPlane';
  const quorum = (live: LiveOwner): Check => {
    const seen = look(live);
    const dead = deadOriginals(seen);
    return dead.length > 0
      ? quorumWithoutDead(dead, seen.machines)
      : quorumWithout(waitingOriginals(seen)[0], live.object, seen.machines);
  };
  const dangers = (live: LiveOwner): Check[] =>
    present([
      ...haltsOf(live.object, cluster, order.isBorrowed),
      !order.isBorrowed &&
        !replacesOnlyOnDelete(live.object) &&
        members.some(({ differences }) => differences?.includes('template')) &&
        refuse('already-changing', 'Cluster API is already replacing Machines of this pool.'),
      isControlPlane && quorum(live),
      pool.preflight(live.object),
    ]);
  const openDanger = (live: LiveOwner): Check | undefined =>
    dangers(live).find(
      ({ level, code }) =>
        level === 'refuse' || (level === 'warn' && !order.acknowledged.includes(code)),
    );
  return {
    needs: {
      members: { type: MACHINE, labelSelector: `${LABELS.cluster}=${clusterNameOf(owner)}` },
    },
    plan(live) {
      const seen = look(live);
      const size = count(live.object, 'spec.replicas') ?? seen.machines.length;
      const chosen = waitingOriginals(seen);
      const [dead, living] = [deadOriginals(seen), livingOriginals(seen)];
      const isFree = dead.length > 0 && living.length === 0;
      const serving = seen.machines.filter((one) => isFit(one, seen)).length;
      const unfit = inTheWay(seen);
      return {
        ...(isFree
          ? capacityKept(serving, size, isControlPlane ? 1 : dead.length)
          : capacityDuring(size, { surge: 0, unavailable: 1 })),
        steps: present([
          isControlPlane && dead.length > 1
            ? `Delete ${dead.length} dead members in turn, which costs no capacity. Cluster API replaces them once all are gone.`
            : deadStep(dead),
          !isFree &&
            `Delete ${plural(living.length, 'Machine')}, one at a time, each once all the others are Ready. Cluster API drains and replaces it.`,
          'Finish when each is gone and its replacement is Ready.',
        ]),
        pause: 'Pausing deletes no further Machine. One that is already deleted carries on.',
        cancel: 'Cancelling deletes no further Machine. Nothing is restored.',
        writes: [{ verb: 'delete', object: live.object, type: MACHINE }],
        checks: present([
          ...dangers(live),
          unfit[0] &&
            refuse(
              'pool-health',
              `${unfit[0].name} is not Ready, cordoned or leaving, so no other can be removed safely.`,
            ),
          chosen.some(({ annotations }) => ANNOTATIONS.excludeDraining in annotations) &&
            warn('no-drain', 'A Machine is marked to be deleted without a drain.'),
          !isFree &&
            warn(
              size > 1 ? 'no-surge' : 'no-capacity',
              `A deleted Machine is not replaced beforehand, so capacity dips ${size > 1 ? 'by one node' : 'to 0'}.`,
            ),
        ]),
      };
    },
    next(live, memo, desiredState) {
      const { object } = live;
      if (object.deletingSince)
        return { action: 'fail', message: `The ${object.kind} is being deleted.` };
      if (desiredState !== 'run') return IDLE;
      const seen = look(live);
      const [halt] =
        waitingOriginals(seen).length > 0 ? haltsOf(object, cluster, order.isBorrowed) : [];
      if (halt) return block(halt.message);
      const [dead] = deadOriginals(seen);
      if (dead) {
        // etcd loses one member at a time.
        if (isControlPlane && seen.machines.some((one) => one.deletingSince)) return UNDER_WAY;
        const danger = openDanger(live);
        return danger ? blockOn(danger) : deleteMachine(dead, memo);
      }
      const replicas = count(object, 'spec.replicas') ?? 1;
      if (replicas === 1 && waitingOriginals(seen).length > 0 && order.originals.length > 1) {
        const message = `${object.name} has shrunk to one replica, so removing it would leave no capacity.`;
        return block(message);
      }
      const [next] = waitingOriginals(seen);
      const isAiling = (machine: FleetObject): boolean =>
        machine !== next &&
        !machine.deletingSince &&
        !isWorkingMember(machine) &&
        !isAwaited(machine, seen, replicas);
      if (isControlPlane && next && seen.machines.some(isAiling)) return blockOn(quorum(live));
      const step = replaceOne(seen, memo, replicas, UNDER_WAY);
      // Quorum is short by design while a member is being replaced, so it is judged between two.
      const isChosen = next !== undefined && next.uid === memo.removing;
      const danger = (step.action !== 'wait' || isChosen) && openDanger(live);
      return danger ? blockOn(danger) : step;
    },
    leftByCancel: () => null,
  };
}

function isMemberOf({ owner, sets }: RolledPool, machine: FleetObject): boolean {
  if (owner.kind === 'KubeadmControlPlane')
    return machine.owners.some(({ uid }) => uid === owner.uid);
  const set = ownerOfKind(machine, 'MachineSet');
  return (
    machine.labels[LABELS.deployment] === owner.name || sets.some(({ uid }) => uid === set?.uid)
  );
}

/** The newest Machine is not expected to work yet, if it was made for one that the roll deleted. */
function isAwaited(machine: FleetObject, seen: Machines, replicas: number): boolean {
  const { machines, originals } = seen;
  const staying = machines.filter(({ deletingSince }) => !deletingSince);
  return (
    staying.length >= replicas &&
    waitingOriginals(seen).length < originals.size &&
    !originals.has(machine.uid) &&
    machine.createdAt === latest(staying.map(({ createdAt }) => createdAt))
  );
}
