import type { AzureVm } from '@rollcall/model';
import { autoscalerBounds, followsCloud, isPaused, topologyEntryOf } from '../../capi/fields.ts';
import type { CapiCluster, CapiMember, CapiPool } from '../../capi/infrastructure.ts';
import { isMachineReady } from '../../capi/machine.ts';
import { ANNOTATIONS, LABELS, MACHINE } from '../../capi/names.ts';
import {
  cordonedNodes,
  deadOriginals,
  deadStep,
  isFit,
  livingOriginals,
  uidsOf,
} from '../../capi/one-by-one.ts';
import { awaitedUpgrade } from '../../capi/roll-plan.ts';
import { failureOf } from '../../core/conditions.ts';
import { count, present, text } from '@rollcall/model/json';
import { type FleetObject, versionOf } from '../../core/object.ts';
import {
  type Check,
  latest,
  type LiveOwner,
  type ProcedurePlan,
  refuse,
  type RollMethod,
  type RollOrder,
  toPatch,
  warn,
} from '../../core/roll.ts';
import { block } from '../../core/roll-steps.ts';
import type { FleetView } from '../../core/view.ts';
import { plural } from '@rollcall/model/words';
import { revertingTool } from '../../editing/owners.ts';
import { capacityDuring, capacityKept } from '../../core/pace.ts';
import { replacesForEver, rollsOldImages } from '../editing/scale-set.ts';
import { POOL_MACHINE } from '../names.ts';
import { countOf, SURGE_MARK } from './count.ts';
import { hasUnclaimedVm, isWaitingOnAzure } from './growth.ts';
import { hasHoldMark, holdRollout, releaseRollout, STILL_HELD } from './held-rollout.ts';
import { legacyRoll } from './legacy.ts';
import { isOnOldImage, mismatchOf, pinnedVersionCheck } from './purpose.ts';
import { leftBehind, nextStep, sizeBeforeSurge } from './steps.ts';

export function scaleSetRoll(
  pool: CapiPool,
  cluster: CapiCluster,
  view: FleetView,
): RollMethod | string {
  const azure = pool.infrastructure?.target;
  if (versionOf(pool.object) === 'v1alpha3') return legacyRoll(pool, cluster, view);
  if (!azure) return 'Its AzureMachinePool cannot be read.';
  const isMachine = ({ machine }: CapiMember): boolean => machine?.type === MACHINE;
  const cached = (): FleetObject[] =>
    present(pool.members.filter(isMachine).map((one) => one.machine));
  // A pool whose only Machine has just gone lists an instance without one.
  if (!text(azure, 'status.infrastructureMachineKind') && !pool.members.every(isMachine)) {
    return 'This CAPZ release makes no Machines for the pool, so Rollcall cannot choose which node leaves.';
  }
  const cordoned = cordonedNodes(view, cluster.id);
  const machinesOf = ({ object, members = cached() }: LiveOwner): FleetObject[] =>
    members.filter(({ owners }) => owners.some(({ uid }) => uid === object.uid));
  const isCapzSeen = [azure.type, POOL_MACHINE].every(
    (type) => view.coverage(azure.server, type).state === 'complete',
  );
  const settingOf = (live: LiveOwner): Setting => ({
    azure: latest(live, azure),
    pool,
    cluster,
    cordoned,
    isCapzSeen,
  });
  const dangers = (live: LiveOwner): Check[] =>
    dangersOf(live.object, machinesOf(live), settingOf(live));
  const withVm = (): Set<string | null> =>
    new Set(
      pool.members.flatMap(({ machine, infrastructure }) =>
        machine && infrastructure?.target && !infrastructure.target.deletingSince
          ? machine.uid
          : [],
      ),
    );
  const isAllCurrent = (): boolean =>
    pool.members.every((member) => isOnOldImage(member, pool) === false);
  return (order) => ({
    needs: {
      members: { type: MACHINE, labelSelector: `${LABELS.cluster}=${cluster.name}` },
      related: present([
        countingTopology(pool.object, cluster.object),
        (order.change || hasHoldMark(azure)) && azure,
      ]),
    },
    unwinds: true,
    plan: (live) => planOf(live.object, machinesOf(live), order, settingOf(live), dangers(live)),
    beforeChange(live, desiredState) {
      if (desiredState === 'run') return holdRollout(latest(live, azure));
      return isAllCurrent() ? releaseRollout(latest(live, azure)) : null;
    },
    next(live, memo, desiredState) {
      const machines = machinesOf(live);
      const scaleSet = latest(live, azure);
      const { originals, spared, dead } = uidsOf(order);
      const isSucceeded = text(scaleSet, 'status.provisioningState') === 'Succeeded';
      const step = nextStep(
        {
          pool: live.object,
          topology: countingTopology(live.object, latest(live, cluster.object)),
          machines,
          originals,
          spared,
          dead,
          cordoned,
          surges: countOwner(live.object, cluster) === null && !order.isBorrowed,
          obstacle: dangers(live)[0]?.message ?? null,
          now: live.serverTime,
          isWaitingOnAzure: isWaitingOnAzure(scaleSet),
          hasUnclaimedVm: hasUnclaimedVm(scaleSet, machines),
          settledAt: isSucceeded ? (count(scaleSet, 'status.replicas') ?? 0) : null,
          withVm: withVm(),
          mismatch: mismatchOf(pool, order, Number(memo.began)),
        },
        memo,
        desiredState,
      );
      // After a restart CAPZ's objects may only be loading, which is no reason to give a cancel up.
      if (step.action === 'fail' && desiredState === 'cancel' && !isCapzSeen)
        return block(step.message);
      // With an old image left, CAPZ would take up its own rollout as soon as it had its pace back.
      const isOver =
        desiredState === 'run' &&
        !order.isBorrowed &&
        step.action === 'wait' &&
        !step.holdsSurge &&
        !machines.some(({ uid }) => originals.has(uid)) &&
        (order.isWhole
          ? !pool.members.some((member) => isOnOldImage(member, pool))
          : isAllCurrent());
      return (isOver && releaseRollout(scaleSet)) || step;
    },
    leftByCancel: (memo) =>
      present([leftBehind(memo), hasHoldMark(azure) && STILL_HELD]).join(' ') || null,
  });
}

function countingTopology(pool: FleetObject, cluster: FleetObject): FleetObject | undefined {
  return count(topologyEntryOf(pool, cluster), 'replicas') === null ? undefined : cluster;
}

interface Setting {
  azure: FleetObject;
  pool: CapiPool;
  cluster: CapiCluster;
  cordoned: ReadonlySet<string>;
  /** Whether CAPZ's own objects are current. They tell of its pauses, failures and image rolls. */
  isCapzSeen: boolean;
}

/** Whatever would undo a surge. */
function countOwner(object: FleetObject, cluster: CapiCluster): string | null {
  if (autoscalerBounds(object)) return 'The cluster autoscaler';
  return revertingTool(countingTopology(object, cluster.object) ?? object);
}

/** Checked in the plan, and again before each Machine is removed. */
function dangersOf(
  object: FleetObject,
  machines: FleetObject[],
  { azure, pool, cluster, isCapzSeen }: Setting,
): Check[] {
  const failure = failureOf(azure) ?? failureOf(object);
  const hasOldImages = pool.members.some(
    ({ machine, differences }) =>
      machine &&
      !machine.deletingSince &&
      isMachineReady(machine) &&
      differences?.includes('image'),
  );
  const isProtected = ({ protection }: AzureVm): boolean => protection !== null;
  return present([
    cluster.object.kind !== 'Cluster' &&
      refuse('cluster-missing', 'Its Cluster cannot be read, so it may be paused or gone.'),
    !isCapzSeen &&
      refuse(
        'machines-unreadable',
        'Its AzureMachinePool or AzureMachinePoolMachines cannot be read, so CAPZ may be changing it.',
      ),
    (cluster.paused || isPaused(object) || isPaused(azure)) &&
      refuse(
        'paused',
        'The pool or its Cluster is paused, so a deleted Machine would not be replaced.',
      ),
    (object.deletingSince ?? azure.deletingSince ?? cluster.object.deletingSince) &&
      refuse('deleting', 'The pool or its Cluster is being deleted.'),
    failure &&
      refuse(
        'failed',
        `CAPZ would delete but never replace, because it has recorded a failure: ${failure}`,
      ),
    followsCloud(object) &&
      refuse('replicas-follow-azure', 'The pool would shrink: its replica count follows Azure.'),
    countingTopology(object, cluster.object) &&
      !countOwner(object, cluster) &&
      awaitedUpgrade(object, cluster.object),
    machines.some(({ annotations }) => ANNOTATIONS.excludeDraining in annotations) &&
      refuse('no-drain', 'A Machine is marked to be deleted without a drain.'),
    replacesForEver(object, azure) &&
      refuse(
        'already-changing',
        'CAPZ never recognises this gallery image, so it replaces nodes without end. Set maxUnavailable to 0.',
      ),
    // Where CAPZ has stalled on old images, this roll is what finishes them.
    hasOldImages &&
      rollsOldImages(object, azure) &&
      refuse(
        'already-changing',
        'CAPZ is already changing this pool: it is replacing nodes that are on an old image.',
      ),
    pool.vmSide.vms?.some(isProtected) &&
      refuse(
        'instance-protected',
        'A VM of this pool has instance protection in Azure. Remove the protection first.',
      ),
  ]);
}

function planOf(
  object: FleetObject,
  machines: FleetObject[],
  order: RollOrder,
  { azure, pool, cluster, cordoned }: Setting,
  dangers: Check[],
): ProcedurePlan {
  const { originals } = order;
  const change = !order.throughGit && order.change;
  const topology = countingTopology(object, cluster.object);
  const { replicas, surgedFrom } = countOf({ pool: object, topology });
  const owner = countOwner(object, cluster);
  const earlier = owner || order.isBorrowed ? null : sizeBeforeSurge({ pool: object, topology });
  const size = earlier ?? replicas;
  const staying = machines.filter(({ deletingSince }) => !deletingSince);
  const seen = { machines, cordoned, ...uidsOf(order) };
  const dead = deadOriginals(seen);
  const isFree = dead.length > 0 && livingOriginals(seen).length === 0 && earlier === null;
  const surges = !owner && !isFree;
  const serving = staying.filter((machine) => isFit(machine, seen));
  const unready = isFree ? [] : staying.filter((one) => !isFit(one, seen) && !dead.includes(one));
  const living = originals.length - dead.length;
  // CAPZ keeps trying to fill a surge that failed, and that must not stop the roll that mends it.
  const isChanging =
    earlier === null
      ? machines.length !== size || staying.length !== size || isWaitingOnAzure(azure)
      : staying.length < size || staying.length > replicas;
  const paceOwner = change && revertingTool(azure);
  const removal = `Delete ${plural(living, 'Machine')}, one at a time, each once all the others are Ready. Cluster API drains it, and CAPZ replaces it.`;
  return {
    ...(isFree
      ? capacityKept(serving.length, size, dead.length)
      : capacityDuring(size, owner ? { surge: 0, unavailable: 1 } : { surge: 1, unavailable: 0 })),
    writes: present([
      surges && toPatch(topology ?? object),
      surges && { verb: 'patch' as const, object, type: MACHINE },
      // The last original is marked, and CAPZ deletes it.
      (!surges || originals.length > 1) && { verb: 'delete' as const, object, type: MACHINE },
      (change || hasHoldMark(azure)) && toPatch(azure),
    ]),
    steps: present([
      change &&
        "Just before that, stop CAPZ from replacing nodes itself, by setting the AzureMachinePool's maxSurge and maxUnavailable to zero.",
      deadStep(dead),
      surges &&
        earlier === null &&
        `Raise the replica count${topology ? " in the Cluster's topology" : ''} to ${size + 1}, and wait for the new node.`,
      living > 0 && removal,
      surges && `Return the count to ${size} as the last old node is removed.`,
      (change || hasHoldMark(azure)) &&
        !order.isBorrowed &&
        "Restore the AzureMachinePool's maxSurge and maxUnavailable, unless a node is still on an old image.",
      'Finish when every old node is gone and every replacement is Ready.',
    ]),
    pause: `Pausing deletes no further Machine. One that is already chosen carries on${surges ? ', and the extra node is kept' : ''}.`,
    cancel: `Cancelling deletes no further old node${surges ? ', and removes one node to undo the surge' : ''}. Replaced nodes stay replaced${change ? ", and CAPZ's own rollout stays held" : ''}.`,
    checks: present([
      ...dangers,
      isChanging &&
        !isFree &&
        refuse(
          'already-changing',
          'CAPZ is already changing this pool: it is scaling, or has an operation pending.',
        ),
      pinnedVersionCheck(pool, order),
      paceOwner &&
        refuse(
          'pace-owned',
          `${paceOwner} would restore the AzureMachinePool's maxSurge and maxUnavailable, and CAPZ would then drain several nodes at once.`,
        ),
      earlier !== null &&
        warn(
          'surge-held',
          `An earlier roll did not undo its surge. This one takes it over, and ends with ${plural(size, 'replica')}. Make sure that no other Rollcall installation is rolling the pool.`,
        ),
      surgedFrom !== undefined &&
        earlier === null &&
        !order.isBorrowed &&
        refuse(
          'surge-held',
          `An earlier roll did not undo its surge. Check the replica count, which was ${surgedFrom}, and remove the ${SURGE_MARK} annotation.`,
        ),
      unready.length === 1 &&
        !originals.some(({ uid }) => uid === unready[0]?.uid) &&
        refuse(
          'pool-health',
          `${unready[0]?.name} is not Ready, cordoned or marked for deletion, so no other can be removed safely.`,
        ),
      unready.length > 1 &&
        refuse(
          'pool-health',
          `${unready.length} nodes are down, cordoned or marked for deletion. Repair them first.`,
        ),
      owner &&
        !isFree &&
        warn(
          size > 1 ? 'no-surge' : 'no-capacity',
          `${owner} would undo a surge, so there is none: capacity dips ${size > 1 ? 'by one node' : 'to 0'}.`,
        ),
      !isFree &&
        warn(
          'controller-version-unknown',
          "Rollcall cannot see CAPZ's version. Before v1.17 it may remove other nodes than those chosen.",
        ),
    ]),
  };
}
