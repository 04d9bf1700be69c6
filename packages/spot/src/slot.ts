import type { OceanState, Reading } from '@rollcall/model';
import { type CallFailure, mayPass } from './failure.ts';

const POLL_MS = 30_000;
const FOLLOWED_POLL_MS = 5000;
const FIRST_RETRY_MS = 10_000;
const LONGEST_RETRY_MS = 120_000;
const OVERDUE_MS = 5 * 60_000;

/** What is known of one Ocean cluster, and when to ask again. */
export class Slot {
  readonly oceanId: string;
  /** Infinity while a read is under way. */
  dueAt: number;
  asOf: number | null = null;
  /** The read that is under way. */
  read: Promise<void> | null = null;
  /** When the latest read began, or minus infinity if there has been a write since. */
  triedAt = -Infinity;
  /** Why the latest read failed. */
  failure: string | null = null;
  #value: OceanState | null = null;
  /** One failure that may pass waits for a second before it shows. */
  #isBlip = false;
  #failures = 0;

  constructor(oceanId: string, now: number) {
    this.oceanId = oceanId;
    this.dueAt = now;
  }

  succeeded(value: OceanState, startedAt: number): void {
    this.#value = value;
    this.asOf = startedAt;
    this.failure = null;
    this.#failures = 0;
    this.dueAt = startedAt + POLL_MS;
  }

  failed(failure: CallFailure, now: number): void {
    this.#isBlip = this.#value !== null && this.failure === null && mayPass(failure);
    this.failure = failure.message;
    this.dueAt = now + Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LONGEST_RETRY_MS);
  }

  /** A read that an outage failed is due as soon as the outage ends. */
  regained(now: number): void {
    if (this.failure && !this.read) this.dueAt = now;
  }

  /** Brings the next read forward, unless one is under way or they are failing. */
  follow(): void {
    if (this.read || this.failure || this.asOf === null) return;
    this.dueAt = Math.min(this.dueAt, this.asOf + FOLLOWED_POLL_MS);
  }

  /** Why it is missing or cannot be trusted, if so. While Spot's `pause` lasts, nothing is read. */
  problem(now: number, pause: CallFailure | null): string | null {
    if (this.failure && !this.#isBlip) return this.failure;
    if (pause && this.dueAt <= now) return pause.message;
    if (this.asOf === null || now - this.asOf <= OVERDUE_MS) return null;
    return `Not read for over ${OVERDUE_MS / 60_000} minutes: other Ocean clusters are ahead of it.`;
  }

  reading(now: number, pause: CallFailure | null, outage: string | null): Reading<OceanState> {
    const message = this.problem(now, pause) ?? outage;
    return { value: this.#value, asOf: this.asOf, stale: message !== null, message };
  }
}
