const QUANTITY = /^([+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?)(?:([KMGTPE])i|([numkMGTPE]))?$/;

/** Reads a Kubernetes quantity, such as 80m or 1Gi. */
export function quantityOf(value: unknown): number | null {
  if (typeof value === 'number') return value;
  const [, digits, binary, decimal] = QUANTITY.exec(typeof value === 'string' ? value : '') ?? [];
  if (!digits) return null;
  if (binary) return Number(digits) * 1024 ** ' KMGTPE'.indexOf(binary);
  return Number(digits) * 1000 ** ('num kMGTPE'.indexOf(decimal ?? ' ') - 3);
}
