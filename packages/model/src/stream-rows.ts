import type { ChangeEvent, Collections } from './stream.ts';

export const HEARTBEAT_MS = 5000;

/** Untouched rows and collections keep their identity, so that views can skip them. */
export function applyChange(current: Collections, { rows, removed }: ChangeEvent): Collections {
  const next = { ...current };
  for (const name of new Set([...Object.keys(rows), ...Object.keys(removed)])) {
    const byId = new Map(current[name]?.map((row) => [row.id, row]));
    for (const id of removed[name] ?? []) byId.delete(id);
    for (const row of rows[name] ?? []) byId.set(row.id, row);
    next[name] = [...byId.values()];
  }
  return next;
}
