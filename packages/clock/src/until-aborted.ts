/** Starts the work unless a signal has aborted, and stops waiting for it when one does. */
export async function untilAborted<Result>(
  signals: (AbortSignal | undefined)[],
  work: () => Promise<Result>,
): Promise<Result> {
  const aborted = Promise.withResolvers<never>();
  // One signal may serve any number of requests, which would overflow its own list of listeners.
  const any = AbortSignal.any(signals.filter((signal) => signal !== undefined));
  const onAbort = (): void => aborted.reject(any.reason);
  any.throwIfAborted();
  any.addEventListener('abort', onAbort);
  try {
    return await Promise.race([work(), aborted.promise]);
  } finally {
    any.removeEventListener('abort', onAbort);
  }
}
