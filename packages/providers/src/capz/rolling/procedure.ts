import type { AzureVm } from '@rollcall/model';
import { autoscalerBounds, followsCloud, isPaused, topologyEntryOf } from '../../capi/fields.ts';
import type { CapiCluster, CapiPool } from '../../capi/infrastructure.ts';
import { isMachineReady } from '../../capi/machine.ts';
import { ANNOTATIONS, LABELS, MACHINE } from '../../capi/names.ts';
import { cordonedNodes } from '../../capi/one-by-one.ts';
import { awaitedUpgrade } from '../../capi/roll-plan.ts';
import { failureOf } from '../../core/conditions.ts';
import { count, list, present, text, texts } from '../../core/json.ts';
import { type FleetObject, versionOf } from '../../core/object.ts';
import {
  type Check,
  type LiveOwner,
  type ProcedurePlan,
  refuse,
  type RollMethod,
  type RollOrder,
  warn,
} from '../../core/roll.ts';
import { block } from '../../core/roll-steps.ts';
import type { FleetView } from '../../core/view.ts';
import { plural } from '../../core/words.ts';
import { revertingTool } from '../../editing/owners.ts';
import { capacityDuring } from '../../editing/pace.ts';
import { POOL_MACHINE } from '../names.ts';
import { countOf, SURGE_MARK } from './count.ts';
import { legacyRoll } from './legacy.ts';
import { leftBehind, nextStep } from './steps.ts';

/** Several of CAPZ's 30-second passes. */
const REST_MS = 120_000;

export function scaleSetRoll(
  pool: CapiPool,
  cluster: CapiCluster,
  view: FleetView,
): RollMethod | string {
  const azure = pool.infrastructure?.target;
  if (versionOf(pool.object) === 'v1alpha3') return legacyRoll(pool, cluster, view);
  if (!azure) return 'Its AzureMachinePool cannot be read.';
  if (pool.members.some(({ machine }) => machine?.type !== MACHINE)) {
    return 'This CAPZ release makes no Machines for the pool, so Rollcall cannot choose which node leaves.';
  }
  const cached = present(pool.members.map(({ machine }) => machine));
  const cordoned = cordonedNodes(view, cluster.id);
  const machinesOf = ({ object, members = cached }: LiveOwner): FleetObject[] =>
    members.filter(({ owners }) => owners.some(({ uid }) => uid === object.uid));
  const isCapzSeen = [azure.type, POOL_MACHINE].every(
    (type) => view.coverage(azure.server, type).state === 'complete',
  );
  const setting = { azure, pool, cluster, isCapzSeen };
  const dangers = (live: LiveOwner): Check[] => dangersOf(live.object, machinesOf(live), setting);
  const topologyOf = ({ object, related }: LiveOwner): FleetObject | undefined =>
    countingTopology(object, related?.[0] ?? cluster.object);
  return (order) => ({
    needs: {
      members: { type: MACHINE, labelSelector: `${LABELS.cluster}=${cluster.name}` },
      related: present([countingTopology(pool.object, cluster.object)]),
    },
    unwinds: true,
    plan: (live) => planOf(live.object, machinesOf(live), order, setting, dangers(live)),
    next(live, memo, wish) {
      const step = nextStep(
        {
          pool: live.object,
          topology: topologyOf(live),
          machines: machinesOf(live),
          originals: new Set(order.originals.map(({ uid }) => uid)),
          cordoned,
          surges: countOwner(live.object, cluster) === null,
          obstacle: dangers(live)[0]?.message ?? null,
          isAtRest:
            !isWaitingOnAzure(azure) &&
            live.serverTime - Date.parse(live.object.editedAt ?? '') > REST_MS,
          hasUnclaimedVm: hasUnclaimedVm(azure, machinesOf(live)),
        },
        memo,
        wish,
      );
      // After a restart CAPZ's objects may only be loading, which is no reason to give a cancel up.
      const isHasty = step.action === 'fail' && wish === 'cancel' && !isCapzSeen;
      return isHasty ? block(step.message) : step;
    },

    leftByCancel: leftBehind,
  });
}

function countingTopology(pool: FleetObject, cluster: FleetObject): FleetObject | undefined {
  return count(topologyEntryOf(pool, cluster), 'replicas') === null ? undefined : cluster;
}

interface Setting {
  azure: FleetObject;
  pool: CapiPool;
  cluster: CapiCluster;
  /** Whether CAPZ's own objects are current. They tell of its pauses, failures and image rolls. */
  isCapzSeen: boolean;
}

function isWaitingOnAzure(azure: FleetObject): boolean {
  return list(azure, 'status.longRunningOperationStates').length > 0;
}

function hasUnclaimedVm(azure: FleetObject, machines: FleetObject[]): boolean {
  const claimed = new Set(machines.map((one) => text(one, 'spec.providerID')?.toLowerCase()));
  return texts(azure, 'spec.providerIDList').some((id) => !claimed.has(id.toLowerCase()));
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
  // A Flexible set stalls on its old images, and this roll is what finishes it.
  const isStalled =
    text(azure, 'spec.orchestrationMode') === 'Flexible' && pool.pace?.unavailable === 0;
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
      refuse('deleting', 'It is being deleted.'),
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
      refuse(
        'no-drain',
        'A Machine is marked to be deleted without a drain, so its pods would not be drained.',
      ),
    hasOldImages &&
      !isStalled &&
      refuse(
        'already-changing',
        'CAPZ is already changing this pool: it is replacing instances on an old image.',
      ),
    pool.vmSide.vms?.some(isProtected) &&
      refuse('instance-protected', 'An instance is protected in Azure. Lift the protection first.'),
  ]);
}

function planOf(
  object: FleetObject,
  machines: FleetObject[],
  { originals }: RollOrder,
  { azure, cluster }: Setting,
  dangers: Check[],
): ProcedurePlan {
  const topology = countingTopology(object, cluster.object);
  const { replicas: size, surgedFrom } = countOf({ pool: object, topology });
  const owner = countOwner(object, cluster);
  const unready = machines.filter((machine) => !isMachineReady(machine));
  const isChanging =
    machines.length !== size ||
    machines.some(({ deletingSince }) => deletingSince) ||
    isWaitingOnAzure(azure);
  const removal = `Delete ${plural(originals.length, 'Machine')}, one at a time, each once all the others are Ready. Cluster API drains it, and CAPZ replaces it.`;
  return {
    ...capacityDuring(size, owner ? { surge: 0, unavailable: 1 } : { surge: 1, unavailable: 0 }),
    steps: present([
      !owner &&
        `Raise the replica count${topology ? " in the Cluster's topology" : ''} to ${size + 1}, and wait for the new node.`,
      removal,
      !owner && `Return the count to ${size} as the last original leaves.`,
      'Finish when every original is gone and every replacement is Ready.',
    ]),
    pause: `Pausing deletes no further Machine. One that is already chosen carries on${owner ? '' : ', and the surge is kept'}.`,
    cancel: `Cancelling deletes no further original${owner ? '' : ', and removes one node to give the surge back'}. Nothing is restored.`,
    checks: present([
      ...dangers,
      isChanging &&
        refuse(
          'already-changing',
          'CAPZ is already changing this pool: it is scaling, or has an operation pending.',
        ),
      surgedFrom !== undefined &&
        refuse(
          'surge-held',
          `An earlier roll left a surge. Check the replica count, which was ${surgedFrom}, and remove the ${SURGE_MARK} annotation.`,
        ),
      unready.length === 1 &&
        !originals.some(({ uid }) => uid === unready[0]?.uid) &&
        refuse(
          'pool-health',
          `${unready[0]?.name} is not ready, so no other can be removed safely.`,
        ),
      unready.length > 1 &&
        refuse(
          'pool-health',
          `${unready.length} Machines are not ready, so none could be removed with all the others Ready.`,
        ),
      owner &&
        warn(
          size > 1 ? 'no-surge' : 'no-capacity',
          `${owner} would undo a surge, so there is none: capacity dips to ${Math.max(size - 1, 0)}.`,
        ),
      warn(
        'controller-version-unknown',
        "Rollcall cannot see CAPZ's version. Before v1.17 it may remove other nodes than those chosen.",
      ),
    ]),
  };
}
