import type { Budget as BudgetRow } from '@rollcall/model';
import type { Throttled } from './failure.ts';

const MINUTE_MS = 60_000;
// Spot's limits are shared by the whole organisation, so Rollcall takes little.
const CALLS_PER_MINUTE = 60;

/** Rolls have an allowance of their own, so that polling a large fleet cannot starve them. */
export type Purpose = 'polls' | 'rolls';

const NAMES: Record<Purpose, string> = {
  polls: 'Node and roll lists',
  rolls: 'Reads before a roll acts',
};

/** Counts calls over the last minute, and remembers a pause that Spot asked for. */
export class Budget {
  readonly #calls: Record<Purpose, number[]> = { polls: [], rolls: [] };
  #pause: Throttled | null = null;

  /** Takes room for all the calls, or for none. */
  take(purpose: Purpose, calls: number, now: number): boolean {
    const recent = this.#recent(purpose, now);
    if (this.pause(now) || recent.length + calls > CALLS_PER_MINUTE) return false;
    this.#calls[purpose] = [...recent, ...Array.from({ length: calls }, () => now)];
    return true;
  }

  throttle(pause: Throttled): void {
    if (pause.until > (this.#pause?.until ?? 0)) this.#pause = pause;
  }

  pause(now: number): Throttled | null {
    return this.#pause && this.#pause.until > now ? this.#pause : null;
  }

  report(now: number): BudgetRow[] {
    const pause = this.pause(now);
    const purposes: Purpose[] = this.#calls.rolls.length > 0 ? ['polls', 'rolls'] : ['polls'];
    return purposes.map((purpose) => ({
      name: NAMES[purpose],
      spent: this.#recent(purpose, now).length,
      limit: CALLS_PER_MINUTE,
      pausedUntil: pause && new Date(pause.until).toISOString(),
    }));
  }

  #recent(purpose: Purpose, now: number): number[] {
    return this.#calls[purpose].filter((at) => at > now - MINUTE_MS);
  }
}
