import { isDeepStrictEqual } from 'node:util';

export interface Resource {
  resourceId: string;
}

export function byId<Item extends Resource>(items: readonly Item[] | null): Map<string, Item> {
  return new Map(items?.map((item) => [item.resourceId.toLowerCase(), item]));
}

export function keepIfEqual<Item>(previous: Item | undefined, fresh: Item): Item {
  return previous && isDeepStrictEqual(previous, fresh) ? previous : fresh;
}

/** The fresh list, made of the previous objects where they are equal. If all are, the previous list. */
export function keepUnchanged<Item extends Resource>(
  previous: Item[] | null,
  fresh: Item[],
): Item[] {
  const isSame = (items: Item[]): boolean =>
    previous?.length === items.length && items.every((item, index) => item === previous[index]);
  if (!previous) return fresh;
  if (isSame(fresh)) return previous;
  const known = byId(previous);
  const kept = fresh.map((item) => keepIfEqual(known.get(item.resourceId.toLowerCase()), item));
  return isSame(kept) ? previous : kept;
}
