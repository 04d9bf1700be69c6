import { type Clock, withDeadline } from '@rollcall/clock';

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
  const { promise: cancelled, reject } = Promise.withResolvers<never>();
  const cancel = (): void => reject(new Error('The call was cancelled.'));
  for (const signal of signals) signal?.throwIfAborted();
  for (const signal of signals) signal?.addEventListener('abort', cancel);
  try {
    return await withDeadline(clock, limitMs, Promise.race([work(call.signal), cancelled]), onLate);
  } catch (error) {
    call.abort();
    throw error;
  } finally {
    for (const signal of signals) signal?.removeEventListener('abort', cancel);
  }
}
