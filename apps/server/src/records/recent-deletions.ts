import type { Clock } from '@rollcall/clock';

// Longer than any answer can be on its way. Not for ever, since restoring etcd brings UIDs back.
const KEPT_MS = 5 * 60_000;

/** The UIDs that a late list, watch event or answer to a write must not bring back. */
export class RecentDeletions {
  readonly #clock: Clock;
  readonly #keptUntil = new Map<string | undefined, number>();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  add(uid: string): void {
    for (const old of this.#keptUntil.keys()) {
      if (this.has(old)) break;
      this.#keptUntil.delete(old);
    }
    if (!this.has(uid)) this.#keptUntil.set(uid, this.#clock.now() + KEPT_MS);
  }

  has(uid: string | undefined): boolean {
    return this.#clock.now() < (this.#keptUntil.get(uid) ?? -Infinity);
  }
}
