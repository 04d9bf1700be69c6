const RESERVED_FOR_FIRST = 2;

/** Deals clusters to families by their shares, so that even a small fleet is mixed. */
export function allot<Family extends { share: number }>(
  clusters: number,
  families: readonly Family[],
): { family: Family; ordinal: number }[] {
  const hands = families.map((family) => ({ family, count: 0 }));
  return Array.from({ length: clusters }, (_, index) => {
    const hand = hands.reduce((best, next) =>
      index >= RESERVED_FOR_FIRST && next.count / next.family.share < best.count / best.family.share
        ? next
        : best,
    );
    return { family: hand.family, ordinal: hand.count++ };
  });
}
