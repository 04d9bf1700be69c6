// Both clouds count requests over a minute.
const DEFAULT_PAUSE_MS = 60_000;
const SHORTEST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 3_600_000;

/** How long a `Retry-After` of seconds or a date asks for, within reason. */
export function pauseMs(retryAfter: string, now: number, otherwiseMs?: number | null): number {
  const asked = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
  const delayMs = Number.isNaN(asked) ? (otherwiseMs ?? DEFAULT_PAUSE_MS) : asked;
  return Math.min(Math.max(delayMs, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
}

export function toSecond(epochMs: number): string {
  return new Date(epochMs).toISOString().replace(/\.\d+Z$/, 'Z');
}
