import type { Clock } from '@rollcall/clock';

/**
 * The reads that are under way. One that was sent into an outage may hang on after the outage ends,
 * and its deadline would then make a source that has just recovered look lost again.
 */
export class PendingReads {
  readonly #clock: Clock;
  readonly #sentAt = new Map<AbortController, number>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async send<T>(read: (signal: AbortSignal) => Promise<T>): Promise<T> {
    for (;;) {
      const attempt = new AbortController();
      this.#sentAt.set(attempt, this.#clock.now());
      try {
        return await read(attempt.signal);
      } catch (error) {
        if (!attempt.signal.aborted) throw error;
      } finally {
        this.#sentAt.delete(attempt);
      }
    }
  }

  resendBefore(time: number): void {
    for (const [attempt, sentAt] of this.#sentAt) if (sentAt < time) attempt.abort();
  }
}
