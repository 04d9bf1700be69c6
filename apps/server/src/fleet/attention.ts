import type { AzureInventory } from '@rollcall/azure';
import { type Clock, sleep } from '@rollcall/clock';
import type { Workloads } from '../sources/workloads.ts';
import type { Fleet, PoolInCluster } from './fleet.ts';

interface Watched {
  holders: number;
  /** Where the pool's VMs and Nodes are. Focus is renewed when it changes. */
  place: string;
  /** A change here suggests that Azure has something new. */
  roster: string;
  release: () => void;
}

const REFRESH_WAIT_MS = 5000;
const ONE_LOOK_MS = 30_000;

/** Reads Azure more often, and connects the workload cluster, for pools that are viewed or rolling. */
export class Attention {
  readonly #fleet: Fleet;
  readonly #azure: AzureInventory | null;
  readonly #workloads: Workloads | null;
  readonly #clock: Clock;
  readonly #closing = new AbortController();
  readonly #watched = new Map<string, Watched>();

  constructor(
    fleet: Fleet,
    azure: AzureInventory | null,
    workloads: Workloads | null,
    clock: Clock,
  ) {
    this.#fleet = fleet;
    this.#azure = azure;
    this.#workloads = workloads;
    this.#clock = clock;
    fleet.changed.listen(() => {
      for (const [poolId, watched] of this.#watched) this.#follow(poolId, watched);
    });
  }

  /** Returns a function that lets go. The pool need not exist yet. */
  hold(poolId: string): () => void {
    const watched = this.#watched.get(poolId) ?? {
      holders: 0,
      place: '',
      roster: '',
      release: () => {},
    };
    this.#watched.set(poolId, watched);
    watched.holders++;
    this.#follow(poolId, watched);
    return () => {
      if (--watched.holders > 0) return;
      watched.release();
      this.#watched.delete(poolId);
    };
  }

  /** Connects a workload cluster for good, without reading Azure any more often. */
  holdNodes(clusterId: string): void {
    const cluster = this.#fleet.cluster(clusterId);
    if (cluster) this.#workloads?.connect(cluster);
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
    const pool = this.#fleet.pool(poolId);
    const lists = pool?.draft.vmSide.lists ?? [];
    const place = JSON.stringify([lists, pool?.cluster.draft.kubeconfigSecret]);
    const roster = JSON.stringify([
      pool?.draft.members.map(({ providerId, phase }) => [providerId, phase]),
      pool?.row.ready,
    ]);
    if (place !== watched.place) {
      const releases = [
        ...lists.map((list) => this.#azure?.focus(list)),
        pool && this.#workloads?.connect(pool.cluster),
      ];
      watched.release();
      watched.release = () => releases.forEach((release) => release?.());
    } else if (roster !== watched.roster) {
      for (const list of lists) this.#azure?.nudge(list);
    }
    Object.assign(watched, { place, roster });
  }
}
