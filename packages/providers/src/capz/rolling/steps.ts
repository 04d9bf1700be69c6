import { isMachineReady } from '../../capi/machine.ts';
import { CAPI } from '../../capi/names.ts';
import { count, text } from '../../core/json.ts';
import type { FleetObject } from '../../core/object.ts';
import type { Memo, RollStep, RollWish } from '../../core/roll.ts';

// CAPZ cannot be asked to roll. Deleting a Machine drains it and removes its VM, and CAPZ then
// refills the pool, so Rollcall raises the count by one and deletes the originals in turn.

/** Written with the surge, in one patch, so that a count that someone else raised is never taken for ours. */
export const SURGE_MARK = 'rollcall/surged-from';
const DELETE_MARK = `${CAPI}/delete-machine`;

export interface Observation {
  pool: FleetObject;
  machines: readonly FleetObject[];
  originals: ReadonlySet<string | null>;
  /** Nodes that are known to be cordoned. */
  cordoned: ReadonlySet<string>;
  /** Whether the count is Rollcall's to raise. */
  surges: boolean;
  /** Why no Machine may be removed now. */
  obstacle: string | null;
}

const WAIT = { action: 'wait', underWay: true } as const;
const HOLD = { ...WAIT, holdsSurge: true } as const;
const IDLE: RollStep = { action: 'wait', underWay: false };

export function nextStep(seen: Observation, memo: Memo, wish: RollWish): RollStep {
  const { pool } = seen;
  if (pool.deletingSince) return { action: 'fail', message: 'The MachinePool is being deleted.' };
  const replicas = count(pool, 'spec.replicas') ?? 1;
  if (typeof memo.size !== 'string') {
    return wish === 'run'
      ? { action: 'remember', memo: { size: String(replicas), surges: seen.surges } }
      : IDLE;
  }
  if (!memo.surges) return wish === 'run' ? replaceOne(seen, memo, replicas, WAIT) : IDLE;

  const size = Number(memo.size);
  const isHeld = pool.annotations[SURGE_MARK] === memo.size;
  if (isHeld && !memo.surged) {
    return {
      action: 'remember',
      memo: { ...memo, surged: true },
      note: `Raised ${pool.name} to ${size + 1} replicas`,
    };
  }
  if (!isHeld && memo.releasing) {
    if (memo.released) return wish === 'run' ? WAIT : IDLE;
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
  if (!isHeld) {
    if (wish !== 'run') return IDLE;
    return seen.obstacle ? { action: 'block', message: seen.obstacle } : scale(size + 1, memo.size);
  }
  // Once begun, the release goes on through a pause, or CAPZ would refill the pool.
  if (memo.releasing) return release(seen, size, wish);
  const isLast = waitingOriginals(seen).length <= 1 && isSteady(seen, replicas) && !seen.obstacle;
  if (wish === 'cancel' || (wish === 'run' && isLast))
    return { action: 'remember', memo: { ...memo, releasing: true } };
  return wish === 'run' ? replaceOne(seen, memo, replicas, HOLD) : IDLE;
}

function isFit(machine: FleetObject, { cordoned }: Observation): boolean {
  return (
    !machine.deletingSince &&
    isMachineReady(machine) &&
    !cordoned.has(text(machine, 'status.nodeRef.name') ?? '')
  );
}

/** An unfit one goes first, since removing any other would leave the pool short. */
function waitingOriginals(seen: Observation): FleetObject[] {
  return seen.machines
    .filter(({ uid, deletingSince }) => seen.originals.has(uid) && !deletingSince)
    .toSorted((a, b) => Number(isFit(a, seen)) - Number(isFit(b, seen)));
}

/** The pool is at strength, nothing is leaving, and every Machine but the next to go is fit. */
function isSteady(seen: Observation, replicas: number): boolean {
  const [next] = waitingOriginals(seen);
  return (
    seen.machines.length === replicas &&
    seen.machines.every((machine) => machine === next || isFit(machine, seen))
  );
}

function replaceOne(seen: Observation, memo: Memo, replicas: number, wait: RollStep): RollStep {
  const [next] = waitingOriginals(seen);
  if (!next) return wait;
  if (seen.obstacle) return { action: 'block', message: seen.obstacle };
  if (!isSteady(seen, replicas)) return wait;
  if (memo.removing !== next.uid)
    return { action: 'remember', memo: { ...memo, removing: next.uid } };
  return { action: 'delete', target: next };
}

/**
 * Lowering the count alone would let CAPZ choose who leaves, afresh on each pass, and it can drain
 * several. It makes no choice while a Machine is marked, so whichever is leaving is marked first.
 */
function release(seen: Observation, size: number, wish: RollWish): RollStep {
  const isMarked = ({ annotations }: FleetObject): boolean => DELETE_MARK in annotations;
  const mark = (target: FleetObject): RollStep => ({
    action: 'write',
    target,
    patch: { metadata: { annotations: { [DELETE_MARK]: 'true' } } },
  });
  const leavingUnmarked = seen.machines.find(
    (machine) => machine.deletingSince && !isMarked(machine),
  );
  if (leavingUnmarked) return mark(leavingUnmarked);
  if (seen.machines.some((machine) => isMarked(machine) && !machine.deletingSince)) {
    return seen.obstacle ? held(seen.obstacle, wish) : { ...HOLD, urgent: true };
  }
  const staying = seen.machines.filter((machine) => !machine.deletingSince);
  if (staying.length <= size) return scale(size, null);

  const newestFirst = staying.toSorted(
    (a, b) => Date.parse(b.createdAt ?? '') - Date.parse(a.createdAt ?? ''),
  );
  const unfit = staying.find((machine) => !isFit(machine, seen));
  const surplus =
    (wish === 'cancel' ? unfit : (waitingOriginals(seen)[0] ?? unfit)) ??
    (newestFirst[0] as FleetObject);
  if (seen.obstacle) return held(seen.obstacle, wish);
  if (staying.every((machine) => machine === surplus || isFit(machine, seen))) return mark(surplus);
  return wish === 'cancel'
    ? held('More than one Machine is not ready, so none can be removed safely.', wish)
    : HOLD;
}

/** A cancel must end, so it gives up where a roll would wait. */
function held(message: string, wish: RollWish): RollStep {
  return wish === 'cancel' ? { action: 'fail', message } : { action: 'block', message };
}

function scale(replicas: number, mark: string | null): RollStep {
  return {
    action: 'write',
    patch: { metadata: { annotations: { [SURGE_MARK]: mark } }, spec: { replicas } },
  };
}

export function leftBehind({ size, surged, released }: Memo): string | null {
  return surged && !released
    ? `The surge may still be held. To give it back, put the ${DELETE_MARK} annotation on one Machine, and as soon as it is being deleted set replicas to ${String(size)}.`
    : null;
}
