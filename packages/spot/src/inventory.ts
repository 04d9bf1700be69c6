import type { Clock } from '@rollcall/clock';
import { type OceanState, type Reading, type Source, unread } from '@rollcall/model';
import { Budget } from './budget.ts';
import { toNodes, toRolls } from './convert.ts';
import { type ReadFailure, Throttled } from './failure.ts';
import { Slot } from './slot.ts';
import { toSource } from './source.ts';
import { oceanIdProblem, type Transport } from './transport.ts';

const TICK_MS = 1000;
const CALLS_PER_READ = 2;
const CONCURRENT_READS = 4;

export interface SpotDependencies {
  clock: Clock;
  /** Called after each read of an Ocean cluster, and when it goes stale. */
  onChange(oceanId: string): void;
  onSources(): void;
}

export interface SpotInventory {
  /** Every Ocean cluster that the fleet names. Called again when the set changes. */
  track(oceanIds: readonly string[]): void;
  /** Answers from memory. An invalid id says so in its reading. */
  read(oceanId: string): Reading<OceanState>;
  /** Empty while no Ocean cluster is tracked. */
  sources(): Source[];
  close(): Promise<void>;
}

export class PolledInventory implements SpotInventory {
  readonly #transport: Transport;
  readonly #name: string;
  readonly #deps: SpotDependencies;
  readonly #budget = new Budget();
  readonly #announcedProblems = new WeakMap<Slot, string | null>();
  #slots = new Map<string, Slot>();
  #announcedSources = '[]';
  #reading = 0;
  #cancelTick: (() => void) | undefined;
  #closed = false;

  constructor(transport: Transport, name: string, deps: SpotDependencies) {
    this.#transport = transport;
    this.#name = name;
    this.#deps = deps;
  }

  track(oceanIds: readonly string[]): void {
    const now = this.#deps.clock.now();
    const valid = oceanIds.filter((id) => oceanIdProblem(id) === null);
    this.#slots = new Map(valid.map((id) => [id, this.#slots.get(id) ?? new Slot(id, now)]));
    // Deferred, so that a caller is never called back from inside its own call.
    queueMicrotask(() => this.#tick());
  }

  read(oceanId: string): Reading<OceanState> {
    const now = this.#deps.clock.now();
    const reading = this.#slots.get(oceanId)?.reading(now, this.#budget.pause(now));
    return reading ?? unread(oceanIdProblem(oceanId));
  }

  sources(): Source[] {
    if (this.#slots.size === 0) return [];
    return [toSource(this.#name, [...this.#slots.values()], this.#budget, this.#deps.clock.now())];
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#cancelTick?.();
    await this.#transport.close();
  }

  #tick(): void {
    if (this.#closed) return;
    const { clock } = this.#deps;
    this.#cancelTick?.();
    this.#cancelTick = clock.after(TICK_MS, () => this.#tick());
    const now = clock.now();
    const due = [...this.#slots.values()].filter(({ dueAt }) => dueAt <= now);
    for (const slot of due.toSorted((a, b) => a.dueAt - b.dueAt)) {
      if (this.#reading === CONCURRENT_READS || !this.#budget.take(CALLS_PER_READ, now)) break;
      void this.#poll(slot, now);
    }
    this.#announce(now);
  }

  async #poll(slot: Slot, startedAt: number): Promise<void> {
    this.#reading++;
    slot.dueAt = Infinity;
    try {
      const nodes = toNodes(await this.#list(slot, 'nodes'));
      slot.succeeded({ nodes, rolls: toRolls(await this.#list(slot, 'roll')) }, startedAt);
    } catch (error) {
      if (error instanceof Throttled) this.#budget.throttle(error);
      slot.failed(error as ReadFailure, this.#deps.clock.now());
    }
    this.#reading--;
    this.#announcedProblems.delete(slot);
    this.#tick();
  }

  // Another cluster's read may have been throttled since this one began.
  #list({ oceanId }: Slot, collection: 'nodes' | 'roll'): ReturnType<Transport['list']> {
    const pause = this.#budget.pause(this.#deps.clock.now());
    return pause ? Promise.reject(pause) : this.#transport.list(oceanId, collection);
  }

  #announce(now: number): void {
    for (const slot of this.#slots.values()) {
      const problem = slot.problem(now, this.#budget.pause(now));
      if (problem === this.#announcedProblems.get(slot)) continue;
      this.#announcedProblems.set(slot, problem);
      this.#deps.onChange(slot.oceanId);
    }
    const sources = JSON.stringify(this.sources());
    if (sources === this.#announcedSources) return;
    this.#announcedSources = sources;
    this.#deps.onSources();
  }
}
