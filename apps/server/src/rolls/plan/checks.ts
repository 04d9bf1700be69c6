import type { Remedy, WaitingFor } from '@rollcall/model';
import { bareVersion } from '@rollcall/model/words';
import {
  type Check,
  controllerOf,
  plural,
  type PoolDraft,
  present,
  type ProjectedPool,
  refuse,
  type RollOrder,
  warn,
} from '@rollcall/providers';
import { isOnlyDead } from '@rollcall/providers/mending';
import { ALL_ROLLS } from '../records/locks.ts';
import type { PlannedPool } from '../records/record-shapes.ts';

// With the longest names, this many originals and replacements just fit in a ConfigMap.
const MOST_INSTANCES = 2500;

/** Another roll that has the pool. Its id is null for a user who may not see that roll. */
export interface Rival {
  id: string | null;
  /** What it waits for, if a repair may go ahead meanwhile. */
  lentUntil?: WaitingFor | undefined;
}

/** A pool that is half rolled may hold a surge, beside which only a dead node can safely go. */
function isRepairBeside({ lentUntil }: Rival, order: RollOrder): boolean {
  const { action = 'replace', scope, change } = order;
  if (!lentUntil || scope !== 'chosen' || change) return false;
  return action !== 'replace' || lentUntil === 'git' || isOnlyDead(order);
}

/** The order, as it must be carried out beside a roll that waits. */
export function besideRival(order: RollOrder, rival: Rival | undefined): RollOrder {
  return { ...order, isBorrowed: rival?.lentUntil === 'window' && isRepairBeside(rival, order) };
}

function rivalCheck(rival: Rival, order: RollOrder): Check {
  const { id, lentUntil } = rival;
  const waits = `${id ? `Roll ${id}` : 'Another roll'} has begun on this pool, and waits for ${lentUntil === 'git' ? 'its change from Git' : 'its next window'}.`;
  if (isRepairBeside(rival, order))
    return {
      code: 'roll-waits',
      level: 'ok',
      message: `${waits} It carries on after this repair.`,
    };
  const held = id
    ? `Roll ${id} already has this pool.`
    : 'Another roll already has this pool. It includes pools that you may not see, so you cannot open it. Try again when it has ended.';
  const message = lentUntil
    ? `${waits} Until it ends, you can cordon, drain, start and restart nodes, and replace ${lentUntil === 'git' ? 'the ones that you choose' : 'dead ones'}.`
    : held;
  const remedy: Remedy = id
    ? { label: 'Open that roll, to wait for it or cancel it', link: { page: 'roll', id } }
    : ALL_ROLLS;
  return { ...refuse('roll-under-way', message), remedies: [remedy] };
}

/** The checks that hold for every kind of pool. */
export function commonChecks(
  { row, draft, instances }: ProjectedPool,
  order: RollOrder,
  rival: Rival | undefined,
): Check[] {
  const { originals, spared = [], action = 'replace', scope, change } = order;
  if (row.staleSince) {
    return [refuse('source-stale', `Its API server has not answered since ${row.staleSince}.`)];
  }
  if (draft.machineWitness.state === 'unread') {
    const why = draft.machineWitness.message ?? '';
    return [
      refuse(
        'machines-unreadable',
        `Its Machines cannot be read, so a roll could not be followed. ${why}`,
      ),
    ];
  }
  if (action !== 'replace') {
    const isGone = originals.length === 0;
    return present([
      rival && rivalCheck(rival, order),
      isGone && refuse('nothing-to-roll', 'These nodes no longer exist.'),
    ]);
  }
  // A managed control plane, an empty pool, or one whose nodes are upgraded where they are.
  if (change?.isUpgrade && originals.length === 0)
    return present([rival && rivalCheck(rival, order)]);
  const mendsPool = Boolean(change) || (scope === 'chosen' && isOnlyDead(order));
  const outdated = instances.filter(({ differences }) => differences.includes('template')).length;
  const wanted = row.desired ?? draft.members.length;
  const isWhole = row.ready !== null && row.ready >= wanted;
  const counts =
    row.ready === null
      ? 'Rollcall cannot tell how many of its nodes are Ready'
      : `${row.ready} of ${wanted} nodes are Ready`;
  const isTroubled = row.health === 'degraded' || row.health === 'failed';
  const azure = draft.vmSide.witness;
  return present<Check>([
    rival && rivalCheck(rival, order),
    draft.members.length === 0 && refuse('pool-empty', 'It has no nodes to replace.'),
    originals.length === 0 &&
      spared.length > 0 &&
      refuse('nothing-to-roll', 'None of its nodes is chosen, or known to be outdated.'),
    draft.members.length > MOST_INSTANCES &&
      refuse('pool-too-large', `A roll takes at most ${MOST_INSTANCES} nodes of one pool.`),
    // Replacing the broken instances, or changing what broke them, is how a failed pool is mended.
    row.health === 'failed' && spared.length === 0 && !mendsPool
      ? refuse(
          'pool-health',
          `The pool has failed (${row.summary}), so replacements would fail too.`,
        )
      : {
          code: 'pool-health',
          level: isWhole && !isTroubled ? 'ok' : 'warn',
          message: `${counts}${isTroubled ? ` (${row.summary})` : ''}.`,
        },
    !rival &&
      draft.changing &&
      outdated > 0 &&
      !(change?.isUpgrade && bareVersion(draft.version) === change.value) &&
      warn(
        'already-changing',
        `${controllerOf(row)} is already replacing ${plural(outdated, 'node')}. The new ones would be replaced again.`,
      ),
    azure.state === 'stale' &&
      warn(
        'azure-stale',
        `Azure is not answering, so Rollcall can follow the Machines but not their VMs. ${azure.message ?? ''}`,
      ),
  ]);
}

export function floorOf(
  { desired, members }: PoolDraft,
  capacity: number | null,
): PlannedPool['floor'] {
  return capacity === null ? null : { capacity, dip: (desired ?? members.length) - capacity };
}

/** What is worse at a pool's turn than in the plan that was accepted. */
export function objectionTo(
  planned: Pick<PlannedPool, 'acknowledged' | 'floor'>,
  checks: Check[],
  floor: PlannedPool['floor'],
): Check | undefined {
  const promised = planned.floor;
  // A pool that has only grown or shrunk moves one of the two.
  const isDeeper =
    promised && floor && floor.dip > promised.dip && floor.capacity < promised.capacity;
  return (
    checks.find(({ level }) => level === 'refuse') ??
    checks.find(({ level, code }) => level === 'warn' && !planned.acknowledged.includes(code)) ??
    (isDeeper
      ? refuse(
          'capacity-lower',
          `The pool would now drop to ${plural(floor.capacity, 'Ready node')}, and the plan said ${promised.capacity}.`,
        )
      : undefined)
  );
}
