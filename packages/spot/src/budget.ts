import type { Budget as BudgetRow } from '@rollcall/model';
import type { Throttled } from './failure.ts';

const MINUTE_MS = 60_000;
// Spot's limits are shared by the whole organisation, so Rollcall takes little.
const CALLS_PER_MINUTE = 60;

/** Counts calls over the last minute, and remembers a pause that Spot asked for. */
export class Budget {
  #calls: number[] = [];
  #pause: Throttled | null = null;

  /** Takes room for all the calls, or for none. */
  take(calls: number, now: number): boolean {
    this.#calls = this.#recent(now);
    if (this.pause(now) || this.#calls.length + calls > CALLS_PER_MINUTE) return false;
    this.#calls.push(...Array.from({ length: calls }, () => now));
    return true;
  }

  throttle(pause: Throttled): void {
    if (pause.until > (this.#pause?.until ?? 0)) this.#pause = pause;
  }

  pause(now: number): Throttled | null {
    return this.#pause && this.#pause.until > now ? this.#pause : null;
  }

  report(now: number): BudgetRow {
    const pause = this.pause(now);
    return {
      name: 'Node and roll lists',
      spent: this.#recent(now).length,
      limit: CALLS_PER_MINUTE,
      pausedUntil: pause && new Date(pause.until).toISOString(),
    };
  }

  #recent(now: number): number[] {
    return this.#calls.filter((at) => at > now - MINUTE_MS);
  }
}
