import type { Clock } from '@rollcall/clock';
import type { Roll, RollSummary } from '@rollcall/model';
import { present } from '@rollcall/providers';
import type { PoolInCluster } from '../fleet/fleet.ts';
import type { RecordStore } from '../records/record-store.ts';
import type { Sources } from '../sources/sources.ts';
import { rollSeenIn } from './elsewhere.ts';
import { toRoll, toSummary } from './present.ts';
import type { PoolRecord, RollRecord } from './record-shapes.ts';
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
  #presented = new WeakMap<RollRecord, { parts: unknown[]; roll: Roll }>();
  #recorded: Roll[] | undefined;

  constructor(records: RecordStore | null, sources: Sources, clock: Clock) {
    this.#records = records;
    this.#sources = sources;
    this.#clock = clock;
    records?.changed.listen(() => (this.#recorded = undefined));
    sources.changed.listen(() => {
      this.#recorded = undefined;
      this.#presented = new WeakMap();
    });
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

  find(id: string): Roll | undefined {
    const isIt = (roll: Roll): boolean => roll.id === id;
    return this.recorded().find(isIt) ?? this.all().find(isIt);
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

  present(record: RollRecord): Roll {
    const parts = record.pools.map(({ poolId }) => this.#partOf(record, poolId));
    const known = this.#presented.get(record);
    if (known && parts.every((part, index) => part === known.parts[index])) return known.roll;

    // A source's id follows its address, which may differ between the servers that share a roll.
    const pools = record.pools.map((pool) => {
      const source = this.#sources.objectSources.find(({ server }) => server === pool.server);
      return { ...pool, sourceId: source?.id ?? pool.sourceId };
    });
    const roll = toRoll({ ...record, pools }, (poolId) => this.#partOf(record, poolId));
    this.#presented.set(record, { parts, roll });
    return roll;
  }

  #partOf({ id }: RollRecord, poolId: string): PoolRecord | undefined {
    return this.#records?.get(ROLL_POOL, poolRecordId(id, poolId));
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
