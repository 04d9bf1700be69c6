import type { Source, WatchedKind } from '@rollcall/model';
import type { KindCoverage } from '../store/object-store.ts';

export interface WatchState extends Pick<WatchedKind, 'state' | 'message'> {
  /** Null until the first list. */
  lastContactAt: number | null;
}

const WORST_FIRST: WatchedKind['state'][] = ['stale', 'failed', 'forbidden', 'connecting', 'live'];

export function worstWatch<Watch extends WatchState>(watches: readonly Watch[]): Watch | undefined {
  return watches.toSorted((a, b) => WORST_FIRST.indexOf(a.state) - WORST_FIRST.indexOf(b.state))[0];
}

/** What the store can promise about a kind, given its watches: one, or one per namespace. */
export function coverageOf(watches: readonly WatchState[]): KindCoverage {
  const message = worstWatch(watches)?.message ?? null;
  const failing = watches.filter(({ state }) => state !== 'live' && state !== 'connecting');
  const lost = failing.map(({ lastContactAt }) => lastContactAt).filter((at) => at !== null);
  if (lost.length > 0) return { state: 'stale', message, staleSince: Math.min(...lost) };
  if (watches.some(({ state }) => state === 'connecting'))
    return { state: 'loading', message, staleSince: null };
  return { state: failing.length > 0 ? 'unreadable' : 'complete', message, staleSince: null };
}

export interface Contact {
  /** Whether discovery has ever succeeded. */
  discovered: boolean;
  /** Why it last failed, if it did. */
  failure: string | null;
}

export function sourceState(
  { discovered, failure }: Contact,
  kinds: readonly WatchedKind[],
  mayBeEmpty: boolean = false,
): Pick<Source, 'state' | 'message'> {
  if (!discovered) return { state: failure ? 'failed' : 'connecting', message: failure };
  const having = (...states: WatchedKind['state'][]): WatchedKind[] =>
    kinds.filter(({ state }) => states.includes(state));
  const [stale] = having('stale');
  if (failure ?? stale) return { state: 'stale', message: failure ?? stale?.message ?? null };
  const [connecting] = having('connecting');
  if (connecting) return { state: 'connecting', message: connecting.message };
  if (kinds.length === 0 && !mayBeEmpty) {
    return {
      state: 'live',
      message:
        'This API server serves none of the kinds that Rollcall watches. Is it a management cluster?',
    };
  }
  const unreadable = having('forbidden', 'failed');
  if (!unreadable[0]) return { state: 'live', message: null };
  const names = unreadable.map(({ kind }) => kind);
  const everything = unreadable.length === kinds.length;
  const subject = everything ? 'any kind' : names.join(', ');
  return {
    state: everything ? 'failed' : 'live',
    message: `Cannot read ${subject}. ${unreadable[0].message}`,
  };
}
