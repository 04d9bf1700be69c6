import type { AgentPoolRef } from '@rollcall/model';
import { count, present } from '@rollcall/model/json';
import type { AksPool, SurgePlan } from '../../aks/rolling/owner.ts';
import { type AksState, isUnread, type Unread } from '../../aks/rolling/state.ts';
import { autoscalerBounds, followsCloud, isPaused, topologyEntryOf } from '../../capi/fields.ts';
import type { CapiCluster, CapiPool } from '../../capi/infrastructure.ts';
import { awaitedUpgrade } from '../../capi/roll-plan.ts';
import type { FleetObject } from '../../core/object.ts';
import {
  type Check,
  latest,
  type LiveOwner,
  refuse,
  type RollOrder,
  toPatch,
  warn,
} from '../../core/roll.ts';
import { revertingTool } from '../../editing/owners.ts';
import { aksBounds } from '../editing/aks.ts';
import { leftovers, nextReplacementStep } from './aks-replace.ts';
import { countOf, SURGE_MARK } from './count.ts';

/** What the fleet has cached of an AKS pool that is a MachinePool. */
export interface AksSetting {
  ref: AgentPoolRef;
  pool: CapiPool;
  cluster: CapiCluster;
  /** Its AzureManagedMachinePool or AzureASOManagedMachinePool. */
  agentPool: FleetObject;
}

const SURPLUS = 'AKS drains and removes a node of its own choosing';

/** The pool, with CAPZ as the owner of its size. */
export function ownedByCapz(setting: AksSetting): AksPool {
  const { ref, pool, cluster, agentPool } = setting;
  return {
    ref,
    members: pool.members.map(({ name }) => name),
    vms: pool.vmSide.vms,
    owner: {
      related: [cluster.object, agentPool],
      stagesWithoutAzure: ['draining', 'lowering'],
      dangers: (live) => objectDangers(live, setting),
      replacementDangers: (live, state) => countDangers(live, setting, state),
      surgePlan: (live, state, order) => surgePlan(live, setting, state, order),
      nextReplacementStep(seen, live) {
        const tool = seen.memo.surges && countOwner(live, setting);
        const usurped = tool
          ? `${tool} now owns the replica count, and could undo the surge. Cancel, and start again.`
          : null;
        return nextReplacementStep({
          ...seen,
          pool: live.object,
          topology: topologyOf(live, setting),
          obstacle: seen.obstacle ?? usurped,
          whenShort:
            'Check that CAPZ and Azure Service Operator are running. The operator sends the count again within an hour.',
          surplus: SURPLUS,
        });
      },
      finalSize: (_live, memo) => Number(memo.size),
      leftovers,
    },
  };
}

/** The Cluster, where its topology holds the pool's count. */
function topologyOf(live: LiveOwner, { cluster }: AksSetting): FleetObject | undefined {
  const object = latest(live, cluster.object);
  return count(topologyEntryOf(live.object, object), 'replicas') === null ? undefined : object;
}

function objectDangers(live: LiveOwner, setting: AksSetting): Check[] {
  const cached = [setting.cluster.object, setting.agentPool];
  const objects = [live.object, ...cached.map((object) => latest(live, object))];
  const isGone = live.related && live.related.length < cached.length;
  return present([
    (setting.cluster.paused || objects.some(isPaused)) &&
      refuse('paused', 'The pool or its Cluster is paused.'),
    (isGone || objects.some(({ deletingSince }) => deletingSince)) &&
      refuse('deleting', 'The pool or its Cluster is being deleted.'),
  ]);
}

/** What would undo a surge. */
function countOwner(live: LiveOwner, setting: AksSetting): string | null {
  return revertingTool(topologyOf(live, setting) ?? live.object);
}

function countDangers(live: LiveOwner, setting: AksSetting, { pool }: AksState): Check[] {
  const topology = topologyOf(live, setting);
  const isAutoscaled =
    pool.autoscaler ??
    aksBounds(latest(live, setting.agentPool)) ??
    autoscalerBounds(live.object) ??
    followsCloud(live.object);
  return present([
    isAutoscaled &&
      refuse(
        'autoscaled',
        'The pool is autoscaled, and AKS refills only for pending pods or below the minimum.',
      ),
    pool.type === 'VirtualMachines' &&
      refuse(
        'single-vms',
        "The pool's size comes from its virtualMachinesProfile, so more replicas would add no node. Upgrade the node image instead.",
      ),
    topology && awaitedUpgrade(live.object, topology),
  ]);
}

function surgePlan(
  live: LiveOwner,
  setting: AksSetting,
  state: AksState | Unread,
  order: RollOrder,
): SurgePlan {
  const topology = topologyOf(live, setting);
  const { replicas: size, surgedFrom } = countOf({ pool: live.object, topology });
  const tool = countOwner(live, setting);
  const counted = isUnread(state) ? size : state.pool.count;
  return {
    size,
    surges: !tool,
    writes: [toPatch(topology ?? live.object)],
    azureCall: 'delete-machine',
    before: tool ? null : `Raise the replica count to ${size + 1}, and wait for the new node.`,
    after: tool
      ? `Lower the replica count to ${size - 1} and return it to ${size}, so that AKS adds a node.`
      : `Return the count to ${size}.`,
    surplus: SURPLUS,
    checks: present([
      counted !== size &&
        refuse(
          'count-differs',
          `The MachinePool asks for ${size} nodes, and AKS counts ${counted}.`,
        ),
      surgedFrom !== undefined &&
        !order.isBorrowed &&
        refuse(
          'surge-held',
          `An earlier roll did not restore the pool's size. Check the replica count, which was ${surgedFrom}, and remove the ${SURGE_MARK} annotation.`,
        ),
      tool &&
        warn(
          size > 1 ? 'no-surge' : 'no-capacity',
          `${tool} would undo a surge, so there is none: capacity dips ${size > 1 ? 'by one node' : 'to 0'}.`,
        ),
    ]),
  };
}
