/** Worst first. */
export const HEALTHS = ['failed', 'degraded', 'unknown', 'paused', 'rolling', 'healthy'] as const;
export type Health = (typeof HEALTHS)[number];

/** Worst first. */
export const SEVERITIES = ['critical', 'warning', 'info'] as const;
export type Severity = (typeof SEVERITIES)[number];

export function byHealth(a: Health, b: Health): number {
  return HEALTHS.indexOf(a) - HEALTHS.indexOf(b);
}

export function bySeverity(a: Severity, b: Severity): number {
  return SEVERITIES.indexOf(a) - SEVERITIES.indexOf(b);
}

export function countByHealth(rows: readonly { health: Health }[]): Record<Health, number> {
  const counts = { failed: 0, degraded: 0, unknown: 0, paused: 0, rolling: 0, healthy: 0 };
  for (const { health } of rows) counts[health]++;
  return counts;
}

/** One unknown count makes the total unknown. */
export function sumKnown(counts: readonly (number | null)[]): number | null {
  return counts.reduce<number | null>((sum, n) => (sum === null || n === null ? null : sum + n), 0);
}
