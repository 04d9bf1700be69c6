import type { Clock } from '@rollcall/clock';
import { callWithin } from './call-within.ts';

const QUIET_MS = 10_000;
const DEADLINE_MS = 5000;
/** Checks must fail for this long, so that a shorter blip never shows. */
const DOUBT_MS = 10_000;

export interface LivenessOptions {
  clock: Clock;
  /** The cloud, for messages. */
  name: string;
  /** Given the start of the read that ended an outage. */
  onRegained: (since: number) => void;
}

/**
 * Whether a source that is polled slowly still answers. After 10 quiet seconds a cheap check is due,
 * and one that fails is repeated every 5. A loss therefore shows about 20 seconds after the last answer.
 */
export class Liveness {
  /** Why the source counts as lost, if it does. The message is safe to show. */
  outage: string | null = null;
  readonly #options: LivenessOptions;
  /** A source that has never answered has nothing to lose. */
  #dueAt = Infinity;
  #heardAt = -Infinity;
  #failingSince: number | null = null;
  #isChecking = false;

  constructor(options: LivenessOptions) {
    this.#options = options;
  }

  get isDue(): boolean {
    return !this.#isChecking && this.#dueAt <= this.#options.clock.now();
  }

  /** Says that a read which began at this time has succeeded. */
  heard(startedAt: number): void {
    const wasLost = this.outage !== null;
    this.#heardAt = this.#options.clock.now();
    this.#dueAt = this.#heardAt + QUIET_MS;
    this.#failingSince = null;
    this.outage = null;
    if (wasLost) this.#options.onRegained(startedAt);
  }

  /** `ask` must reject with a message that is safe to show. This never rejects. */
  async check(ask: (signal: AbortSignal) => Promise<unknown>): Promise<void> {
    const { clock, name } = this.#options;
    const startedAt = clock.now();
    const onLate = (): Error => new Error(`${name} did not answer in ${DEADLINE_MS / 1000} s.`);
    this.#isChecking = true;
    try {
      await callWithin({ clock, limitMs: DEADLINE_MS, onLate, signals: [] }, ask);
      this.heard(startedAt);
    } catch (error) {
      if (this.#heardAt <= startedAt) this.#failed(startedAt, (error as Error).message);
    }
    this.#isChecking = false;
  }

  #failed(startedAt: number, message: string): void {
    // One failure is never enough, however long this process was held up meanwhile.
    if (this.#options.clock.now() - (this.#failingSince ?? Infinity) >= DOUBT_MS) {
      this.outage = message;
    }
    this.#failingSince ??= startedAt;
    this.#dueAt = startedAt + DEADLINE_MS;
  }
}
