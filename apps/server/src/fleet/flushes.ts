import type { Clock } from '@rollcall/clock';
import { Signal } from '../lib/signal.ts';
import type { FleetChanges } from './changes.ts';

const COALESCE_MS = 20;
const BACKLOG_PER_FLUSH = 2;

/**
 * Decides when roots are projected again, and when their changes are sent. The first change after a
 * quiet spell is sent at once, and a burst every 20 ms.
 */
export class Flushes {
  /** Sent with every flush, before `changed`. */
  readonly changes = new Signal<FleetChanges>();
  readonly changed = new Signal();
  /** The roots that the next flush projects. */
  readonly dirty = new Set<string>();
  /** Those that can wait, of which each flush takes a few. */
  readonly backlog = new Set<string>();
  readonly #clock: Clock;
  readonly #projectDirty: () => FleetChanges;
  /** Changes that readers can already see, and that have yet to be sent. */
  readonly #unsent: FleetChanges[] = [];
  #cancel: (() => void) | undefined;
  #flushedAt = -Infinity;
  #isSending = false;
  #closed = false;

  /** `projectDirty` empties `dirty`. */
  constructor(clock: Clock, projectDirty: () => FleetChanges) {
    this.#clock = clock;
    this.#projectDirty = projectDirty;
  }

  schedule(): void {
    if (this.#closed || this.#cancel) return;
    const wait = this.#flushedAt + COALESCE_MS - this.#clock.now();
    this.#cancel = this.#clock.after(Math.min(wait, COALESCE_MS), () =>
      this.#flush(BACKLOG_PER_FLUSH),
    );
  }

  /** Projects a root now, with whatever else is dirty. The changes are sent in their turn. */
  projectNow(root: string): void {
    this.dirty.add(root);
    this.#unsent.push(this.#projectDirty());
    this.schedule();
  }

  flushDirty(): void {
    if (this.dirty.size + this.#unsent.length > 0) this.#flush(0);
  }

  flushAll(): void {
    this.#flush(Infinity);
  }

  close(): void {
    this.#closed = true;
    this.#cancel?.();
    this.#cancel = undefined;
  }

  #flush(ofBacklog: number): void {
    if (!this.#cancel) return;
    for (const root of this.backlog.values().take(ofBacklog)) this.dirty.add(root);
    this.#unsent.push(this.#projectDirty());
    // A listener has flushed. Its changes follow those that are being sent, in the same round.
    if (this.#isSending) return;
    this.#cancel();
    this.#cancel = undefined;
    this.#flushedAt = this.#clock.now();
    if (this.backlog.size + this.dirty.size > 0) this.schedule();
    this.#isSending = true;
    try {
      for (let next; (next = this.#unsent.shift());) this.changes.send(next);
    } finally {
      this.#isSending = false;
    }
    this.changed.send();
  }
}
