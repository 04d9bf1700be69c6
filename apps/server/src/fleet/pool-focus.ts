import type { AzureClient } from '@rollcall/azure';
import { type Clock, sleep } from '@rollcall/clock';
import type { Workloads } from '../sources/workloads.ts';
import type { Fleet, PoolInCluster } from './fleet.ts';

interface Watched {
  holders: Set<{ isVisible(): boolean }>;
  /** Where the pool's VMs are. Focus is renewed when it changes. */
  place: string;
  /** As it last was. */
  pool: PoolInCluster | undefined;
  release: () => void;
}

const REFRESH_WAIT_MS = 5000;
const ONE_LOOK_MS = 30_000;

/** Reads Azure more often for pools that are viewed or rolling. */
export class PoolFocus {
  readonly #fleet: Fleet;
  readonly #azure: AzureClient | null;
  readonly #workloads: Workloads | null;
  readonly #clock: Clock;
  readonly #closing = new AbortController();
  readonly #watched = new Map<string, Watched>();

  constructor(fleet: Fleet, azure: AzureClient | null, workloads: Workloads | null, clock: Clock) {
    this.#fleet = fleet;
    this.#azure = azure;
    this.#workloads = workloads;
    this.#clock = clock;
    fleet.changed.listen(() => {
      for (const [poolId, watched] of this.#watched) this.#follow(poolId, watched);
    });
  }

  /**
   * Returns a function that lets go. The pool need not exist yet, so whether the holder may see it
   * is asked again with each change.
   */
  hold(poolId: string, isVisible: () => boolean = () => true): () => void {
    const watched = this.#watched.get(poolId) ?? {
      holders: new Set(),
      place: '',
      pool: undefined,
      release: () => {},
    };
    const holder = { isVisible };
    this.#watched.set(poolId, watched);
    watched.holders.add(holder);
    this.#follow(poolId, watched);
    return () => {
      if (!watched.holders.delete(holder)) return;
      this.#follow(poolId, watched);
      if (watched.holders.size === 0) this.#watched.delete(poolId);
    };
  }

  /** For one request: reads what the budget allows, without keeping the caller waiting long. */
  async refresh({ row, draft }: PoolInCluster): Promise<void> {
    const reads = draft.vmSide.lists.map(async (list) => this.#azure?.refresh(list));
    void sleep(this.#clock, ONE_LOOK_MS, this.#closing.signal).then(this.hold(row.id));
    const done = new AbortController();
    await Promise.race([
      Promise.all([...reads, this.#workloads?.settled(row.clusterId)]),
      sleep(this.#clock, REFRESH_WAIT_MS, done.signal),
    ]);
    done.abort();
    this.#fleet.flush();
  }

  close(): void {
    this.#closing.abort();
  }

  #follow(poolId: string, watched: Watched): void {
    const isSeen = watched.holders.values().some((holder) => holder.isVisible());
    const pool = isSeen ? this.#fleet.pool(poolId) : undefined;
    if (pool && pool === watched.pool) return;
    const lists = pool?.draft.vmSide.lists ?? [];
    const place = JSON.stringify(lists);
    if (place !== watched.place) {
      const releases = lists.map((list) => this.#azure?.focus(list));
      watched.release();
      watched.release = () => releases.forEach((release) => release?.());
    } else if (pool && watched.pool && suggestsNewVms(watched.pool, pool)) {
      for (const list of lists) this.#azure?.nudge(list);
    }
    Object.assign(watched, { place, pool });
  }
}

function suggestsNewVms(before: PoolInCluster, after: PoolInCluster): boolean {
  const [old, fresh] = [before.draft.members, after.draft.members];
  if (before.row.ready !== after.row.ready || old.length !== fresh.length) return true;
  // A VM that was last read as stopped keeps its row unready, even once its Node is back.
  if (readyNodes(before) !== readyNodes(after)) return true;
  return fresh.some((member, place) => {
    const was = old[place];
    return was !== member && (was?.providerId !== member.providerId || was.phase !== member.phase);
  });
}

function readyNodes({ instances }: PoolInCluster): number {
  return instances.filter(({ node }) => node.ready).length;
}
