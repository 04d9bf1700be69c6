// The polling plan. Everything here is a pure function of its arguments.

const SECOND_MS = 1000;
const MINUTE_MS = 60_000;

export const GRAPH_INTERVAL_MS = MINUTE_MS;
export const GRAPH_LAG_MS = MINUTE_MS;
export const CATALOG_INTERVAL_MS = 5 * MINUTE_MS;
/** How long a wide read may fail before direct reads take over. */
export const FALLBACK_AFTER_MS = 2 * MINUTE_MS;
export const MOST_FOCUSED = 10;
/** A tenth of Compute's and AKS's refill, which every caller in the subscription shares. */
export const COMPUTE_PAGES_A_MINUTE = 36;
export const AKS_PAGES_A_MINUTE = 6;
/** Under half of Graph's quota, which belongs to the credential. */
export const GRAPH_PAGES = { limit: 7, windowMs: 5 * SECOND_MS };

const FOCUS_INTERVAL_MS = 20 * SECOND_MS;
const NUDGE_DELAY_MS = 2 * SECOND_MS;
const NUDGE_GAP_MS = 10 * SECOND_MS;
const LISTINGS_A_MINUTE = 3;
const ROTATION_INTERVAL_MS = 5 * MINUTE_MS;
const RECONFIRM_EMPTY_MS = 30 * MINUTE_MS;
const ROTATION_OVERDUE_MS = 30 * MINUTE_MS;
const MOST_BACKGROUND_PAGES = 20;
const SHORTEST_VM_PAGE = 50;

export interface Attempts {
  /** When the latest few reads began, oldest first. */
  starts: number[];
  /** How many have failed in a row. */
  failures: number;
}

export interface SlotTiming {
  attempts: Attempts;
  uncoveredAt: number;
  empty: boolean;
}

export function noAttempts(): Attempts {
  return { starts: [], failures: 0 };
}

export function withStart({ starts }: Attempts, now: number): number[] {
  return [...starts, now].slice(-LISTINGS_A_MINUTE);
}

export function lastStart({ starts }: Attempts): number {
  return starts.at(-1) ?? -Infinity;
}

/** The earliest that a list may be read again, whoever asks. */
export function allowedAt({ starts }: Attempts): number {
  return (starts.at(-LISTINGS_A_MINUTE) ?? -Infinity) + MINUTE_MS;
}

function retryDelayMs(failures: number, longestMs: number): number {
  return Math.min(FOCUS_INTERVAL_MS * 2 ** (failures - 1), longestMs);
}

/** A nudge waits briefly for the rest of its burst, and leaves a gap so as not to use up the minute's reads. */
export function focusDueAt(attempts: Attempts, focusedAt: number, nudgedAt: number | null): number {
  const last = lastStart(attempts);
  if (last < focusedAt - NUDGE_GAP_MS) return focusedAt;
  const regular = last + FOCUS_INTERVAL_MS;
  if (nudgedAt === null) return regular;
  return Math.min(regular, Math.max(nudgedAt + NUDGE_DELAY_MS, last + NUDGE_GAP_MS));
}

export function backgroundDueAt({ attempts, uncoveredAt, empty }: SlotTiming): number {
  const last = lastStart(attempts);
  const covered = uncoveredAt === Infinity;
  if (covered && !empty) return Infinity;
  if (attempts.failures > 0) return last + retryDelayMs(attempts.failures, ROTATION_INTERVAL_MS);
  if (covered) return last + RECONFIRM_EMPTY_MS;
  if (last < uncoveredAt) return Math.max(uncoveredAt, last + FOCUS_INTERVAL_MS);
  return last + ROTATION_INTERVAL_MS;
}

export function wideDueAt(attempts: Attempts, intervalMs: number, refused: boolean): number {
  const last = lastStart(attempts);
  if (refused) return last + CATALOG_INTERVAL_MS;
  return last + (attempts.failures > 0 ? retryDelayMs(attempts.failures, MINUTE_MS) : intervalMs);
}

/** Pages a minute left for background reads once the focused lists have theirs. */
export function backgroundShare(focused: number): number {
  return Math.min(MOST_BACKGROUND_PAGES, COMPUTE_PAGES_A_MINUTE - 1 - focused * LISTINGS_A_MINUTE);
}

export function overdueAfterMs({ uncoveredAt }: SlotTiming, wideIntervalMs: number): number {
  return uncoveredAt === Infinity ? 3 * wideIntervalMs + 2 * MINUTE_MS : ROTATION_OVERDUE_MS;
}

/** The longer a subscription's status list, the longer it is reused, so that it cannot take the whole budget. */
export function statusReuseMs(vmCount: number, urgent: boolean): number {
  const pages = Math.floor(vmCount / SHORTEST_VM_PAGE);
  return Math.min(pages * (urgent ? 10 * SECOND_MS : MINUTE_MS), 2 * ROTATION_INTERVAL_MS);
}
