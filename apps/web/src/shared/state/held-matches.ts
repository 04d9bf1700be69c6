import { type DOMAttributes, useState } from 'react';

/**
 * The matching rows, and those that have stopped matching since the pointer came in.
 * Dropping one would slide another under the pointer. A new `filter` starts afresh.
 */
export function useHeldMatches<Row extends { id: string }>(
  all: Row[],
  matching: Row[],
  filter: string,
): [Row[], DOMAttributes<HTMLElement>] {
  const [held, setHeld] = useState<{ filter: string; ids: ReadonlySet<string> } | null>(null);
  const current = new Set(matching.map(({ id }) => id));
  const ids = held?.filter === filter ? held.ids.union(current) : current;
  if (held && (held.filter !== filter || held.ids.size !== ids.size)) setHeld({ filter, ids });
  return [
    all.filter(({ id }) => ids.has(id)),
    { onPointerEnter: () => setHeld({ filter, ids }), onPointerLeave: () => setHeld(null) },
  ];
}
