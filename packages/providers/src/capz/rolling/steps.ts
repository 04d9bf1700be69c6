import { isMachineReady } from '../../capi/machine.ts';
import {
  DELETE_MARK,
  isFit,
  isMarked,
  isSteady,
  type Machines,
  replaceOne,
  waitingOriginals,
} from '../../capi/one-by-one.ts';
import type { FleetObject } from '../../core/object.ts';
import type { Memo, RollStep, RollWish } from '../../core/roll.ts';
import { block, IDLE, UNDER_WAY } from '../../core/roll-steps.ts';
import { countOf, setCount, SURGE_MARK } from './count.ts';

// CAPZ cannot be asked to roll. Deleting a Machine drains it and removes its VM, and CAPZ then
// refills the pool, so Rollcall raises the count by one and deletes the originals in turn.

/** Each try at giving the surge back drains a node, so a count that will not go down must end them. */
const MOST_TRIES = 3;

export interface Observation extends Machines {
  pool: FleetObject;
  /** The Cluster, where its topology holds the count. */
  topology?: FleetObject | undefined;
  /** Whether the count is Rollcall's to raise. */
  surges: boolean;
  /** Why no Machine may be removed now. */
  obstacle: string | null;
  /** CAPZ has had time to act on the count and is not waiting on Azure, so no VM is on its way. */
  isAtRest: boolean;
  /** CAPZ lists a VM that no Machine names. */
  hasUnclaimedVm: boolean;
}

const HOLD = { ...UNDER_WAY, holdsSurge: true } as const;

export function nextStep(seen: Observation, memo: Memo, wish: RollWish): RollStep {
  const { pool } = seen;
  if (pool.deletingSince) return { action: 'fail', message: 'The MachinePool is being deleted.' };
  const { replicas, surgedFrom } = countOf(seen);
  if (typeof memo.size !== 'string') {
    return wish === 'run'
      ? { action: 'remember', memo: { size: String(replicas), surges: seen.surges } }
      : IDLE;
  }
  const size = Number(memo.size);
  if (!memo.surges) {
    if (wish !== 'run') return IDLE;
    if (waitingOriginals(seen).length === 0) return UNDER_WAY;
    if (seen.obstacle) return block(seen.obstacle);
    return replicas === 1 && size > 1
      ? block(`${pool.name} has shrunk to one replica, so removing it would leave no capacity.`)
      : replaceOne(seen, memo, replicas, UNDER_WAY);
  }

  const isHeld = surgedFrom === memo.size;
  if (isHeld && !memo.surged) {
    return {
      action: 'remember',
      memo: { ...memo, surged: true },
      note: `Raised ${pool.name} to ${size + 1} replicas`,
    };
  }
  if (memo.released) {
    if (wish === 'pause') return IDLE;
    if (wish === 'run' && waitingOriginals(seen).length > 0)
      return {
        action: 'fail',
        message: 'Something else took the surge back, and an original is left.',
      };
    const refill = replicas === size ? retireRefill(seen, memo, wish) : null;
    return refill ?? (wish === 'run' ? UNDER_WAY : IDLE);
  }
  if (!isHeld && memo.releasing && replicas === size) {
    return {
      action: 'remember',
      memo: { ...memo, released: true },
      note: `Returned ${pool.name} to ${size} replicas`,
    };
  }
  if (replicas !== (isHeld ? size + 1 : size) || (memo.surged && !isHeld)) {
    return {
      action: 'fail',
      message: `Something else changed ${pool.name}, whose replica count is now ${replicas}. It was ${size} before the roll, and Rollcall leaves it as it is.`,
    };
  }
  if (memo.releasing) return release(seen, memo, wish);
  const beginRelease: RollStep = {
    action: 'remember',
    memo: { ...memo, releasing: true, removing: null },
  };
  if (wish !== 'run') return wish === 'cancel' && isHeld ? beginRelease : IDLE;
  if (seen.obstacle) return block(seen.obstacle);
  if (!seen.surges) {
    return block(
      `Something else now owns the replica count of ${pool.name}, and could undo the surge during a drain. Cancel, and start again.`,
    );
  }
  if (!isHeld) return setCount(seen, size + 1, memo.size);
  const isLast = waitingOriginals(seen).length <= 1 && isSteady(seen, replicas);
  return isLast ? beginRelease : replaceOne(seen, memo, replicas, HOLD);
}

/**
 * Lowering the count alone would let CAPZ choose who leaves, afresh on each pass, and it can drain
 * several. It makes no choice while a Machine is marked, so the count goes down as one is leaving.
 */
function release(seen: Observation, memo: Memo, wish: RollWish): RollStep {
  const size = Number(memo.size);
  const leaving = seen.machines.filter(({ deletingSince }) => deletingSince);
  const staying = seen.machines.filter(({ deletingSince }) => !deletingSince);
  const [original] = wish === 'cancel' ? [] : waitingOriginals(seen);
  if (staying.some(isMarked))
    return seen.obstacle ? held(seen.obstacle, wish) : { ...HOLD, urgent: true };
  const hasNoSurplus = !original && staying.length <= size;
  // This much goes on through a pause, or CAPZ would refill the pool.
  if (hasNoSurplus && leaving.length > 0) {
    const unmarked = leaving.find((machine) => !isMarked(machine));
    return unmarked ? mark(unmarked) : setCount(seen, size, null);
  }
  if (wish === 'pause') return IDLE;
  if (seen.obstacle) return held(seen.obstacle, wish);
  // A VM has no Machine at first. If it joined a pool whose count was down, CAPZ would choose.
  if (hasNoSurplus && seen.isAtRest) return setCount(seen, size, null);
  if (staying.length <= size || leaving.length > 0) return HOLD;

  const surplus = original ?? spareNewcomer(seen);
  if (surplus && staying.every((machine) => machine === surplus || isFit(machine, seen)))
    return retire(surplus, memo);
  return wish === 'cancel'
    ? held('Another Machine is not Ready or is cordoned, so none can be removed safely.', wish)
    : HOLD;
}

/**
 * A Machine outlives its VM, so CAPZ may have refilled the pool just before the count went down.
 * It would keep that VM for as long as it is not Ready, and then drain a node of its own choice.
 */
function retireRefill(seen: Observation, memo: Memo, wish: RollWish): RollStep | null {
  const staying = seen.machines.filter((machine) => !machine.deletingSince && !isMarked(machine));
  if (staying.length <= Number(memo.size))
    return seen.hasUnclaimedVm && !seen.isAtRest ? HOLD : null;
  const [refill] = newcomers({ ...seen, machines: staying });
  // CAPZ may already be removing another for a Ready one.
  if (!refill || isMachineReady(refill)) return null;
  if (seen.obstacle)
    return held(`${refill.name} is left over from the surge. ${seen.obstacle}`, wish);
  if (memo.removing === refill.uid) return mark(refill);
  const note = `Removing ${refill.name}, which CAPZ added as the count went down`;
  return { action: 'remember', memo: { ...memo, removing: refill.uid }, note };
}

/** Newest first. */
function newcomers({ machines, originals }: Machines): FleetObject[] {
  return machines
    .filter(({ uid }) => !originals.has(uid))
    .toSorted((a, b) => Date.parse(b.createdAt ?? '') - Date.parse(a.createdAt ?? ''));
}

function spareNewcomer(seen: Observation): FleetObject | undefined {
  const candidates = newcomers(seen);
  return candidates.find((machine) => !isFit(machine, seen)) ?? candidates[0];
}

/** During the release, `removing` lists every Machine that was chosen. */
function retire(target: FleetObject, memo: Memo): RollStep {
  const chosen = typeof memo.removing === 'string' ? memo.removing.split(' ') : [];
  if (chosen.includes(String(target.uid))) return mark(target);
  if (chosen.length >= MOST_TRIES) {
    const message = `The replica count could not be lowered in ${MOST_TRIES} tries, and each drains a node.`;
    return { action: 'fail', message };
  }
  return { action: 'remember', memo: { ...memo, removing: [...chosen, target.uid].join(' ') } };
}

/** A cancel must end, so it gives up where a roll would wait. */
function held(message: string, wish: RollWish): RollStep {
  return wish === 'cancel' ? { action: 'fail', message } : block(message);
}

function mark(target: FleetObject): RollStep {
  return {
    action: 'write',
    target,
    patch: { metadata: { annotations: { [DELETE_MARK]: 'true' } } },
  };
}

export function leftBehind({ size, surged, released }: Memo): string | null {
  return surged && !released
    ? `The surge may still be held. To give it back, put the ${DELETE_MARK} annotation on one Machine, unless one has it. As soon as that is being deleted, set replicas to ${String(size)} and remove the ${SURGE_MARK} annotation beside that count.`
    : null;
}
