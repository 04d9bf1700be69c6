import { type Activity, ACTIVITY_RETENTION, type Roll } from '@rollcall/model';
import type { JsonRecord } from '@rollcall/providers';
import { firstFormat } from '../records/record-store.ts';

/** Stored in users' clusters. Changing its shape needs a new format and a migration in `read`. */
export interface ActivityRecord extends Omit<Activity, 'rollId' | 'revertible'> {
  /** Masked merge patches, there and back. Null for a creation, or a change too large to keep. */
  reversal: { uid: string | null; redo: JsonRecord; undo: JsonRecord } | null;
}

export const ACTIVITY = firstFormat<ActivityRecord>('activity');

// No request takes this long, so the server that sent it must have stopped.
const PENDING_LIMIT_MS = 120_000;

export function toActivity({ reversal, ...record }: ActivityRecord, now: number): Activity {
  const isLost = record.outcome === 'pending' && now - Date.parse(record.at) > PENDING_LIMIT_MS;
  const outcome = isLost ? 'unknown' : record.outcome;
  return {
    ...record,
    outcome,
    rollId: null,
    revertible: reversal !== null && (outcome === 'succeeded' || outcome === 'unknown'),
  };
}

/** A roll has its own record, and is shown among the other writes. */
export function rollActivity({
  id,
  pools,
  createdAt,
  finishedAt,
  user,
  reason,
  state,
  message,
}: Roll): Activity[] {
  const ended = state === 'succeeded' || state === 'cancelled' ? state : 'failed';
  return pools.slice(0, 1).map(({ sourceId, namespace, kind, name }) => ({
    id,
    sourceId,
    namespace,
    kind,
    name: pools.length > 1 ? `${name} and ${pools.length - 1} more` : name,
    objectId: null,
    clusterIds: [...new Set(pools.map(({ clusterId }) => clusterId))],
    poolIds: pools.map(({ poolId }) => poolId),
    rollId: id,
    at: createdAt,
    user,
    reason,
    action: 'roll',
    outcome: finishedAt ? ended : 'pending',
    message,
    changes: [],
    revertible: false,
  }));
}

export function newestFirst(a: { at: string }, b: { at: string }): number {
  return Date.parse(b.at) - Date.parse(a.at);
}

/** Newest first. Room is made at the cost of whoever has most, so that nobody can flush out the others. */
export function expired<Entry extends { at: string; user: string }>(
  entries: readonly Entry[],
  now: number,
): Entry[] {
  const { days, entries: most } = ACTIVITY_RETENTION;
  const sorted = entries.toSorted(newestFirst);
  const young = sorted.filter(({ at }) => now - Date.parse(at) <= days * 86_400_000);
  const kept = new Set(
    [...Map.groupBy(young, ({ user }) => user).values()]
      .flatMap((own) => own.map((entry, rank) => ({ entry, rank })))
      .sort((a, b) => a.rank - b.rank || newestFirst(a.entry, b.entry))
      .slice(0, most)
      .map(({ entry }) => entry),
  );
  return sorted.filter((entry) => !kept.has(entry));
}
