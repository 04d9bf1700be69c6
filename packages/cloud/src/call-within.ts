import { type Clock, untilAborted, withDeadline } from '@rollcall/clock';

export interface CallLimits {
  clock: Clock;
  limitMs: number;
  onLate: () => Error;
  /** Any of these ends the call. */
  signals: (AbortSignal | undefined)[];
}

/** Ends on time even where the work ignores its signal, as waiting for a token or connecting does. */
export async function callWithin<T>(
  { clock, limitMs, onLate, signals }: CallLimits,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  const call = new AbortController();
  try {
    const working = untilAborted(signals, () => work(call.signal));
    return await withDeadline(clock, limitMs, working, onLate);
  } catch (error) {
    call.abort();
    throw error;
  }
}
