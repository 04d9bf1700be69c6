import type { Clock } from '@rollcall/clock';
import type { Roll, RollSummary } from '@rollcall/model';
import { present } from '@rollcall/providers';
import type { PoolInCluster } from '../fleet/fleet.ts';
import type { RecordStore } from '../records/record-store.ts';
import type { Sources } from '../sources/sources.ts';
import { rollSeenIn } from './elsewhere.ts';
import { toRoll, toSummary } from './present.ts';
import type { RollRecord } from './record-shapes.ts';
import { poolRecordId, ROLL, ROLL_POOL } from './records.ts';

const RECENT_ROLLS = 50;
/** A diagnosis can come due with no change to the pool. */
const SEEN_REUSE_MS = 5000;

/** Every roll as the API shows it. Unchanged rolls keep their identity, which the stream diffs by. */
export class RollIndex {
  readonly #records: RecordStore | null;
  readonly #sources: Sources;
  readonly #clock: Clock;
  readonly #seen = new WeakMap<PoolInCluster, { roll: Roll | null; at: number }>();
  readonly #summaries = new WeakMap<Roll, RollSummary>();
  #recorded: Roll[] | undefined;

  constructor(records: RecordStore | null, sources: Sources, clock: Clock) {
    this.#records = records;
    this.#sources = sources;
    this.#clock = clock;
    for (const signal of [records?.changed, sources.changed])
      signal?.listen(() => (this.#recorded = undefined));
  }

  /** Newest first. */
  recorded(): Roll[] {
    return (this.#recorded ??= (this.#records?.all(ROLL) ?? [])
      .toSorted((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt))
      .map((roll) => this.present(roll)));
  }

  /** The recorded ones, and then those begun elsewhere. */
  all(): Roll[] {
    const recorded = this.recorded();
    const followed = new Set(
      recorded
        .filter(({ finishedAt }) => !finishedAt)
        .flatMap(({ pools }) => pools.filter((pool) => pool.startedAt && !pool.finishedAt))
        .map(({ poolId }) => poolId),
    );
    const candidates = this.#sources.fleet
      .pools()
      .filter(({ id, outdated }) => outdated !== 0 && !followed.has(id));
    return [...recorded, ...present(candidates.map(({ id }) => this.#seenIn(id)))];
  }

  recent(): RollSummary[] {
    return this.all()
      .filter(({ finishedAt }, index) => finishedAt === null || index < RECENT_ROLLS)
      .map((roll) => {
        const summary = this.#summaries.get(roll) ?? toSummary(roll);
        this.#summaries.set(roll, summary);
        return summary;
      });
  }

  present(roll: RollRecord): Roll {
    // A source's id follows its address, which may differ between the servers that share a roll.
    const pools = roll.pools.map((pool) => {
      const source = this.#sources.objectSources.find(({ server }) => server === pool.server);
      return { ...pool, sourceId: source?.id ?? pool.sourceId };
    });
    return toRoll({ ...roll, pools }, (poolId) =>
      this.#records?.get(ROLL_POOL, poolRecordId(roll.id, poolId)),
    );
  }

  #seenIn(poolId: string): Roll | null {
    const pool = this.#sources.fleet.pool(poolId);
    if (!pool?.draft.changing) return null;
    const now = this.#clock.now();
    const known = this.#seen.get(pool);
    if (known && now - known.at < SEEN_REUSE_MS) return known.roll;
    const roll = rollSeenIn(pool, now);
    this.#seen.set(pool, { roll, at: now });
    return roll;
  }
}
