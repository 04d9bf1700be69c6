import type { Clock } from '@rollcall/clock';
import { Budget } from './budget.ts';
import { asFailure, type ReadFailure } from './failure.ts';
import { byGroup, type Group } from './group.ts';
import { Meter } from './meter.ts';
import type { Reader } from './reader.ts';
import {
  type Attempts,
  GRAPH_INTERVAL_MS,
  GRAPH_LAG_MS,
  GRAPH_PAGES,
  noAttempts,
  wideDueAt,
  withStart,
} from './schedule.ts';

const GROUPS_PER_QUERY = 200;

interface GroupSweep {
  attempts: Attempts;
  failure: ReadFailure | null;
}

/** Reads every tracked group's VMs through Resource Graph, many subscriptions to a query. */
export class GraphSweep {
  readonly budget: Budget;
  readonly #reader: Reader;
  readonly #clock: Clock;
  readonly #sweeps = new WeakMap<Group, GroupSweep>();
  #running = false;

  constructor(reader: Reader, clock: Clock, replicas: () => number) {
    this.budget = new Budget(GRAPH_PAGES.limit, GRAPH_PAGES.windowMs, replicas);
    this.#reader = reader;
    this.#clock = clock;
  }

  failureOf(group: Group): ReadFailure | null {
    return this.#sweepOf(group).failure;
  }

  /** Starts one query if any group is due, and resolves with the groups that it read. */
  startDue(groups: readonly Group[]): Promise<Group[]> | null {
    const now = this.#clock.now();
    if (this.#running || !this.budget.hasBackgroundRoom(null, now)) return null;
    const waiting = groups.toSorted((a, b) => this.#dueAt(a) - this.#dueAt(b) || 0);
    const [first] = waiting;
    if (!first || this.#dueAt(first) > now) return null;
    // Groups tracked at different times would otherwise each keep a query of their own.
    const horizon = first.swept ? now + GRAPH_INTERVAL_MS / 2 : now;
    const batch = waiting.filter((group) => this.#dueAt(group) <= horizon);
    this.#running = true;
    return this.#read(batch.slice(0, GROUPS_PER_QUERY), now).finally(() => (this.#running = false));
  }

  async #read(groups: Group[], startedAt: number): Promise<Group[]> {
    const { budget } = this;
    const clock = this.#clock;
    const refs = groups.map((group) => group.ref);
    let failure: ReadFailure | null = null;
    try {
      const meter = new Meter({
        clock,
        budget,
        region: null,
        background: true,
        subscriptionBudgets: [],
        hasRoom: () => budget.hasBackgroundRoom(null, clock.now()),
      });
      const instances = await this.#reader.graph(meter, 'instances', refs);
      const vms = await this.#reader.graph(meter, 'vms', refs);
      const [instancesByGroup, vmsByGroup] = [byGroup(instances.vms), byGroup(vms.vms)];
      for (const group of groups) {
        group.graphSucceeded(
          instancesByGroup.get(group.key) ?? [],
          { items: vmsByGroup.get(group.key) ?? [], asOf: startedAt - GRAPH_LAG_MS },
          instances.paged || vms.paged,
          clock.now(),
        );
      }
    } catch (error) {
      failure = asFailure(error);
      for (const group of groups) group.graphFailed(failure, clock.now());
    }
    for (const group of groups) {
      const { attempts } = this.#sweepOf(group);
      const failures = failure ? attempts.failures + 1 : 0;
      const starts = withStart(attempts, startedAt);
      this.#sweeps.set(group, { attempts: { starts, failures }, failure });
    }
    return groups;
  }

  #dueAt(group: Group): number {
    const { attempts, failure } = this.#sweepOf(group);
    return wideDueAt(attempts, GRAPH_INTERVAL_MS, failure?.kind === 'refused');
  }

  #sweepOf(group: Group): GroupSweep {
    return this.#sweeps.get(group) ?? { attempts: noAttempts(), failure: null };
  }
}
