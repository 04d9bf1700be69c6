import { type DOMAttributes, useState } from 'react';

/** Rows that were there keep their places, and new ones go last. */
export function keepOrder<Row extends { id: string }>(ids: string[], rows: Row[]): Row[] {
  const places = new Map(ids.map((id, place) => [id, place]));
  const placeOf = (row: Row): number => places.get(row.id) ?? ids.length;
  return rows.toSorted((a, b) => placeOf(a) - placeOf(b));
}

/** Holds the order while the pointer or the focus is inside the element given the handlers. */
export function useSteadyOrder<Row extends { id: string }>(
  rows: Row[],
): [Row[], DOMAttributes<HTMLElement>] {
  const [pointed, setPointed] = useState(false);
  const [focused, setFocused] = useState<HTMLElement | null>(null);
  const [ids, setIds] = useState<string[]>([]);
  // An element that is removed loses the focus without a blur event.
  const shown = pointed || focused?.isConnected ? keepOrder(ids, rows) : rows;
  if (shown.length !== ids.length || shown.some(({ id }, place) => id !== ids[place])) {
    setIds(shown.map(({ id }) => id));
  }
  return [
    shown,
    {
      onPointerEnter: () => setPointed(true),
      onPointerLeave: () => setPointed(false),
      onFocus: ({ target }) => setFocused(target),
      onBlur: () => setFocused(null),
    },
  ];
}
