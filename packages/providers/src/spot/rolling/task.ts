import type { OceanRoll, OceanRollSettings, OceanState } from '@rollcall/model';
import type { Memo, RollOrder, RollStep } from '../../core/roll.ts';
import { block } from '../../core/roll-steps.ts';

// The memo of an Ocean roll:
// - `attempt` counts the requests for a roll, and is part of each one's mark. `sent` is the latest
//   that is known to have left.
// - `askedAt` is the time of the reading on which a request was decided. It is set until the
//   request's fate is known, and `doubts` counts those whose fate had to be presumed.
// - `spotRoll` is the id of the roll that is being followed.
// - `stopping` lists the rolls that a pause or cancel meant to end, and `stopped` those that it did.
// - `refusal` and `refusedAt` hold off a call that Spot may accept later. A `verdict` is final.
// - `stuckAt` is when a cancel first could not go on.
// - `target` is the group that was asked for.
// - `kept` names the group's other nodes, which are no replacements.

const RETRY_MS = 30_000;
const ENDINGS = new Set<string | null>(['COMPLETED', 'PARTLY_COMPLETED', 'FAILED', 'STOPPED']);

export interface Task {
  oceanId: string;
  groupId: string;
  order: RollOrder;
  settings: OceanRollSettings;
}

export interface Observation<State = OceanState> {
  state: State;
  /** When `state` was read. */
  asOf: number;
  now: number;
  /** Why no roll may be started now. */
  obstacle: string | null;
}

export const UNFINISHED: RollStep = { action: 'wait', underWay: true, holdsSurge: true };

export function remember(memo: Memo, note?: string): RollStep {
  return { action: 'remember', memo, ...(note && { note }) };
}

export function listIn(value: Memo[string] | undefined): string[] {
  return typeof value === 'string' && value ? value.split(' ') : [];
}

export function nameOf({ name }: { name: string }): string {
  return name;
}

/** A status that Spot may add is taken for one of a roll that goes on. */
export function isOpen({ status }: OceanRoll): boolean {
  return !ENDINGS.has(status);
}

/** Without an attempt, what every mark of this pool's roll begins with. */
export function markOf({ order, groupId }: Task, attempt?: Memo[string]): string {
  return `[rollcall ${order.rollId} ${groupId} ${attempt ? `${attempt}]` : ''}`;
}

export function targetOf({ oceanId, groupId }: Task): string {
  return `${oceanId}/${groupId}`;
}

export function heldOff(memo: Memo, now: number): RollStep | null {
  const isRecent = memo.refusal && now - Number(memo.refusedAt) < RETRY_MS;
  return isRecent ? block(String(memo.refusal)) : null;
}
