import type { Clock } from '@rollcall/clock';
import { type Reading, unread } from '@rollcall/model';
import { asFailure, ReadFailure } from './failure.ts';

const FAILURE_REUSE_MS = 15_000;

export interface OnDemandOptions<Item> {
  clock: Clock;
  reuseMs: number;
  /** The action that a role needs for this list. */
  permission: string;
  /** Throws at once, rather than rejecting, when the budget refuses the read. */
  read(location: string): Promise<Item[]>;
}

interface Entry<Item> {
  reading: Reading<Item[]>;
  reuseUntil: number;
  pending: Promise<Reading<Item[]>> | null;
}

/** A list that each region has, read only when asked for. Its failures are told to the asker alone. */
export class OnDemand<Item> {
  readonly #options: OnDemandOptions<Item>;
  readonly #entries = new Map<string, Entry<Item>>();

  constructor(options: OnDemandOptions<Item>) {
    this.#options = options;
  }

  /** Never rejects. */
  async get(location: string): Promise<Reading<Item[]>> {
    const entry: Entry<Item> = this.#entries.get(location) ?? {
      reading: unread(null),
      reuseUntil: -Infinity,
      pending: null,
    };
    if (entry.pending) return entry.pending;
    if (this.#options.clock.now() < entry.reuseUntil) return entry.reading;
    try {
      const answer = this.#options.read(location);
      this.#entries.set(location, entry);
      entry.pending = this.#record(entry, answer).finally(() => (entry.pending = null));
      return await entry.pending;
    } catch (error) {
      // Nothing was spent, so the next caller may try again at once.
      return this.#failed(entry, error);
    }
  }

  async #record(entry: Entry<Item>, answer: Promise<Item[]>): Promise<Reading<Item[]>> {
    const { clock, reuseMs } = this.#options;
    const asOf = clock.now();
    try {
      const value = await answer;
      // No usable region is without sizes or quotas.
      if (value.length === 0)
        throw new ReadFailure('failed', 'Azure lists nothing in this region.');
      entry.reading = { value, asOf, stale: false, message: null };
      entry.reuseUntil = asOf + reuseMs;
    } catch (error) {
      entry.reading = this.#failed(entry, error);
      entry.reuseUntil = asOf + FAILURE_REUSE_MS;
    }
    return entry.reading;
  }

  #failed({ reading }: Entry<Item>, error: unknown): Reading<Item[]> {
    const { permission } = this.#options;
    const { status, message } = asFailure(error);
    const hint =
      status === 403 && !message.includes(permission) ? ` This needs ${permission}.` : '';
    return { ...reading, stale: true, message: message + hint };
  }
}
