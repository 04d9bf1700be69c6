import type { Reading, RollInstance, ScaleSetRef } from '@rollcall/model';
import type { CapiCluster, CapiPool } from '../../capi/infrastructure.ts';
import { follow } from '../../capi/references.ts';
import { present, text } from '@rollcall/model/json';
import type { FleetObject } from '../../core/object.ts';
import {
  type Check,
  isOnlyDead,
  type LiveOwner,
  type Memo,
  type OwnProgress,
  type ProcedurePlan,
  refuse,
  type RollMethod,
  type RollOrder,
  type RollProcedure,
  type RollStep,
  toPatch,
  warn,
} from '../../core/roll.ts';
import { block, UNDER_WAY } from '../../core/roll-steps.ts';
import { MINUTE } from '../../core/time.ts';
import type { FleetView } from '../../core/view.ts';
import { plural } from '@rollcall/model/words';
import { capacityDuring } from '../../core/pace.ts';
import { parseComputeId } from '../../rollcall/azure-ids.ts';
import {
  hostNameOf,
  isBusy,
  isServing,
  protection,
  RECONCILED,
  refillDangers,
  removalDangers,
  replicasOf,
  setFailure,
  type SetSight,
  type Sight,
} from './legacy-checks.ts';
import { firstToLeave, leftBehind, nextStep, originalsIn, replacementsIn } from './legacy-steps.ts';

const RISK =
  'New nodes may be unable to join, and CAPZ v0.4 deletes the whole scale set if Azure reports it Failed.';

/** A reading that is only held back by Azure's budget is this young. */
const RECENT_MS = 2 * MINUTE;

/** What the fleet has cached. */
interface Setting {
  azurePool: FleetObject;
  config: FleetObject;
  cluster: FleetObject;
  ref: ScaleSetRef;
  tokenId: string;
}

/** Why something was not read, and whether that should pass by itself. */
interface Unread extends Check {
  isPassing: boolean;
}

/** The guarded roll of a CAPZ v1alpha3 pool, which has no Machines: Rollcall drains and deletes. */
export function legacyRoll(
  pool: CapiPool,
  cluster: CapiCluster,
  view: FleetView,
): RollMethod | string {
  const setting = settingOf(pool, cluster, view);
  return (order) => {
    if (!order.allowLegacy) {
      return `${RISK} Migrate to a new pool. To roll it all the same, start Rollcall with --allow-legacy-rolls.`;
    }
    if (typeof setting === 'string') return setting;
    return order.originals.every(({ vmId }) => vmId)
      ? procedureOf(setting, order)
      : 'This roll needs --azure-credential, and Azure must list each VM that it replaces.';
  };
}

function settingOf(
  pool: CapiPool,
  { object: cluster }: CapiCluster,
  view: FleetView,
): Setting | string {
  const azurePool = pool.infrastructure?.target;
  if (!azurePool) return 'Its AzureMachinePool cannot be read.';
  if (cluster.kind !== 'Cluster') return 'Its Cluster cannot be read, so it may be paused or gone.';
  const id = parseComputeId(text(azurePool, 'spec.providerID'));
  if (!id?.scaleSet) return 'CAPZ has not yet made its scale set.';
  const config = follow(view, pool.object, 'spec.template.spec.bootstrap.configRef')?.target;
  const tokenId = text(config, 'joinTokenId');
  if (!config || !tokenId) {
    return 'It has no readable KubeadmConfig with a join token, so nothing shows that new nodes could join.';
  }
  const { subscriptionId, resourceGroup, scaleSet } = id;
  return { azurePool, config, cluster, tokenId, ref: { subscriptionId, resourceGroup, scaleSet } };
}

function procedureOf(setting: Setting, order: RollOrder): RollProcedure {
  const { azurePool, config, cluster, ref, tokenId } = setting;
  const orStep = <Seen extends object>(seen: Seen | Unread): Seen | RollStep => {
    if (!isUnread(seen)) return seen;
    return seen.isPassing ? UNDER_WAY : block(seen.message);
  };
  return {
    needs: {
      related: [azurePool, config, cluster],
      azure: { type: 'scale-set', ...ref },
      workload: { bootstrapToken: tokenId },
    },
    unwinds: true,
    plan: (live) => planOf(order, live, sightOf(live, setting, order), setOf(live, 'recent')),
    next: (live, memo, desiredState) =>
      nextStep({
        order,
        memo,
        desiredState,
        now: live.serverTime,
        sight: orStep(sightOf(live, setting, order)),
        set: orStep(setOf(live, 'current')),
      }),
    progress: (live, memo) =>
      progressOf(order, memo, sightOf(live, setting, order), setOf(live, 'recent')),
    leftByCancel: leftBehind,
  };
}

function isUnread(seen: object): seen is Unread {
  return 'isPassing' in seen;
}

function unread(code: string, what: string, live: LiveOwner, reading?: Reading<unknown>): Unread {
  return {
    ...refuse(code, present([what, reading?.message]).join(' ')),
    isPassing: live.serverTime - (reading?.asOf ?? -Infinity) < RECENT_MS,
  };
}

function sightOf(live: LiveOwner, setting: Setting, order: RollOrder): Sight | Unread {
  const [azurePool, config, cluster] = [setting.azurePool, setting.config, setting.cluster].map(
    (cached) => (live.related ? live.related.find(({ uid }) => uid === cached.uid) : cached),
  );
  if (!azurePool || !config || !cluster) {
    return unread('deleting', 'Its AzureMachinePool, KubeadmConfig or Cluster is gone.', live);
  }
  if (text(config, 'joinTokenId') !== setting.tokenId) {
    return {
      ...refuse('token-dead', 'Its join token has just changed. Try again.'),
      isPassing: true,
    };
  }
  const { workload } = live;
  if (!workload?.value || workload.stale) {
    const what =
      "This roll needs --workload-access, and to read the cluster's Nodes and join token.";
    return unread('workload-unread', what, live, workload);
  }
  const { nodes, token = null } = workload.value;
  const dead = order.dead?.map(({ vmId }) => vmId) ?? [];
  return {
    ...setting,
    now: live.serverTime,
    pool: live.object,
    azurePool,
    cluster,
    nodes,
    token,
    dead,
  };
}

function setOf(live: LiveOwner, age: 'current' | 'recent'): SetSight | Unread {
  const { azure } = live;
  const missing = unread('azure-unread', 'This roll needs to read its scale set.', live, azure);
  const isUsable = !azure?.stale || (age === 'recent' && missing.isPassing);
  return azure?.value?.type === 'scale-set' && isUsable ? azure.value : missing;
}

function planOf(
  order: RollOrder,
  live: LiveOwner,
  sight: Sight | Unread,
  set: SetSight | Unread,
): ProcedurePlan {
  const size = replicasOf(live.object);
  const refusals =
    isUnread(sight) || isUnread(set)
      ? [sight, set].filter(isUnread).map(({ code, message }) => refuse(code, message))
      : refusalsOf(order, sight, set);
  return {
    ...capacityDuring(size, { surge: 0, unavailable: 1 }),
    ...(isOnlyDead(order) &&
      !isUnread(sight) &&
      !isUnread(set) && {
        lowestCapacity: set.instances.filter((vm) => isServing(vm, sight.nodes)).length,
      }),
    drainer: 'rollcall',
    writes: isUnread(sight) ? [] : [toPatch(sight.azurePool)],
    azureCall: 'delete-instance',
    deletesNodes: true,
    steps: [
      `Take ${plural(order.originals.length, 'node')}, one at a time, checking the join token, the scale set and the other nodes before each.`,
      'Annotate the AzureMachinePool, and wait for CAPZ to send Azure the join token.',
      'Cordon and drain the node. Delete its VM in Azure, then its Node.',
      'Annotate again, so that CAPZ refills the set, and wait for a Ready Node. Stop at the first failure.',
    ],
    pause: 'Pausing begins no further node. One whose drain has begun is still replaced.',
    cancel:
      'Cancelling uncordons a node whose VM is not yet being deleted. Otherwise CAPZ is asked to replace it. Nothing is restored.',
    checks: present([
      ...refusals,
      warn(
        'legacy-controller',
        `${RISK} Rollcall cannot prevent either, nor see an autoscaler that names the set in its flags.`,
      ),
      !isOnlyDead(order) &&
        warn(
          'no-surge',
          `CAPZ v0.4 cannot surge, so capacity dips to ${Math.max(size - 1, 0)}. Rollcall cannot tell whether the other nodes have room for the pods.`,
        ),
    ]),
  };
}

function refusalsOf(order: RollOrder, sight: Sight, set: SetSight): Check[] {
  const broken = setFailure(set);
  if (broken) return [broken, ...refillDangers(sight)];
  const originals = originalsIn(order, set);
  const first = firstToLeave(originals, sight);
  const all = present([
    ...refillDangers(sight),
    !(RECONCILED in sight.azurePool.annotations) &&
      refuse(
        'controller-unrecognised',
        `The AzureMachinePool lacks the annotation ${RECONCILED}, by which CAPZ v0.4.5 shows that it has acted.`,
      ),
    isBusy(set) && refuse('already-changing', 'Azure is already changing this scale set.'),
    originals.length < order.originals.length &&
      refuse(
        'instance-unknown',
        "Azure's list of VMs does not yet match the pool's nodes. Try again.",
      ),
    protection(originals),
    ...(first ? removalDangers(sight, set, first) : []),
  ]);
  return all.filter(({ code }, index) => all.findIndex((one) => one.code === code) === index);
}

/** By `vmId`, because Azure may reuse a name, and the pool's own list lags until CAPZ's next pass. */
function progressOf(
  order: RollOrder,
  memo: Memo,
  sight: Sight | Unread,
  set: SetSight | Unread,
): OwnProgress | null {
  if (isUnread(sight) || isUnread(set) || !memo.size) return null;
  const left = new Set(set.instances.map(({ vmId }) => vmId));
  const old = order.originals.map(({ name, vmId }): RollInstance => {
    if (!left.has(vmId)) return { name, stage: 'gone' };
    return { name, stage: vmId === memo.vmId && memo.stage !== 'publishing' ? 'draining' : 'old' };
  });
  const fresh = replacementsIn(order, memo, set).map((vm): RollInstance => ({
    name: hostNameOf(vm),
    stage: isServing(vm, sight.nodes) ? 'new' : 'replacing',
  }));
  const gone = old.filter(({ stage }) => stage === 'gone').length;
  const ready = fresh.filter(({ stage }) => stage === 'new').length;
  const isFull = set.instances.length >= replicasOf(sight.pool);
  return {
    instances: [...old, ...fresh],
    replaced: Math.min(gone, ready),
    isComplete: !memo.stage && gone === old.length && ready === fresh.length && isFull,
  };
}
