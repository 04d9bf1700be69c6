import { setImmediate as settle } from 'node:timers/promises';
import type { Clock } from './clock.ts';

interface Timer {
  dueAt: number;
  callback: () => void;
}

/** A clock for tests: time stands still until `advance` is called. */
export class ManualClock implements Clock {
  #now: number;
  readonly #timers = new Set<Timer>();

  constructor(start: number = Date.UTC(2026, 11, 1)) {
    this.#now = start;
  }

  now(): number {
    return this.#now;
  }

  after(delayMs: number, callback: () => void): () => void {
    const timer = { dueAt: this.#now + Math.max(delayMs, 0), callback };
    this.#timers.add(timer);
    return () => void this.#timers.delete(timer);
  }

  /** How long each waiting timer has left, soonest first. */
  pendingDelays(): number[] {
    return [...this.#timers].map((timer) => timer.dueAt - this.#now).toSorted((a, b) => a - b);
  }

  /** Fires due timers in order, letting promises settle between them. It does not wait for I/O. */
  async advance(durationMs: number): Promise<void> {
    const end = this.#now + durationMs;
    for (let timer = this.#next(end); timer; timer = this.#next(end)) {
      this.#timers.delete(timer);
      this.#now = timer.dueAt;
      timer.callback();
      await settle();
    }
    this.#now = end;
  }

  #next(end: number): Timer | undefined {
    let soonest: Timer | undefined;
    for (const timer of this.#timers) {
      if (timer.dueAt <= end && (!soonest || timer.dueAt < soonest.dueAt)) soonest = timer;
    }
    return soonest;
  }
}
