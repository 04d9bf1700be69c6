import { isDeepStrictEqual } from 'node:util';
import { backoffDelay, type Clock } from '@rollcall/clock';
import { explainFailure } from '@rollcall/kube';
import type { Logger } from 'pino';
import type { PoolInCluster } from '../fleet/fleet.ts';
import { Lease } from '../records/lease.ts';
import type { RecordStore } from '../records/record-store.ts';
import type { Sources } from '../sources/sources.ts';
import { waitForChange } from '../waiting.ts';
import { unlockPools } from './locks.ts';
import { takeTurn } from './pool-turn.ts';
import { type PlannedPool, poolRecordId, ROLL, ROLL_POOL, type RollRecord } from './records.ts';
import { afterFailures, FAILURES_TO_BLOCK, type Verdict, withVerdict } from './verdict.ts';

export interface RunnerOptions {
  sources: Sources;
  records: RecordStore;
  clock: Clock;
  log: Logger;
  /** Tells this server apart from others that hold Leases. */
  holder: string;
  signal: AbortSignal;
}

const SHORTEST_REST_MS = 1000;
/** Each step renews the Lease, so this must stay well inside its term. */
const LONGEST_REST_MS = 5000;

/**
 * Runs one roll until it ends or the signal aborts, whenever this server holds the roll's Lease.
 * Each step begins from the stored records and a fresh observation.
 */
export class Runner {
  readonly #id: string;
  readonly #options: RunnerOptions;
  readonly #lease: Lease;
  #failures = 0;

  constructor(id: string, options: RunnerOptions) {
    const { records, clock, holder } = options;
    this.#id = id;
    this.#options = options;
    this.#lease = new Lease(records.namespace, `roll-${id}`, holder, clock);
  }

  async run(): Promise<void> {
    const { sources, signal } = this.#options;
    let release: (() => void) | undefined;
    try {
      for (let roll = this.#unfinished(); roll && !signal.aborted; roll = this.#unfinished()) {
        const poolId = this.#turn(roll)?.poolId;
        const releasePrevious = release;
        release = poolId ? sources.attention.hold(poolId) : undefined;
        releasePrevious?.();
        const pool = this.#pool(poolId);
        const restMs = await this.#step().catch((error: unknown) => this.#fail(error));
        await this.#rest(restMs, roll.wish, poolId, pool);
      }
    } finally {
      release?.();
      await this.#lease.release().catch(() => {});
    }
  }

  /** Gives the longest that the next step may wait. */
  async #step(): Promise<number> {
    const roll = (await this.#lease.hold()) && (await this.#options.records.read(ROLL, this.#id));
    const isUndecided = roll && !roll.finishedAt && !(await this.#decide(roll));
    this.#failures = 0;
    return isUndecided ? SHORTEST_REST_MS : LONGEST_REST_MS;
  }

  async #decide(roll: RollRecord): Promise<Verdict | null> {
    const { sources, records, clock } = this.#options;
    const planned = this.#turn(roll);
    const mayWrite = async (): Promise<boolean> =>
      (await this.#lease.hold()) && (await records.read(ROLL, this.#id))?.wish === roll.wish;
    const verdict: Verdict | null = planned
      ? await takeTurn({ sources, records, clock, mayWrite }, roll, planned)
      : { state: 'succeeded', message: null };
    if (verdict) await this.#record(roll, verdict);
    return verdict;
  }

  async #fail(error: unknown): Promise<number> {
    if (this.#options.signal.aborted) return 0;
    const message = explainFailure(error);
    if (++this.#failures <= FAILURES_TO_BLOCK) this.#options.log.warn({ roll: this.#id }, message);
    const roll = this.#unfinished();
    const verdict = roll && afterFailures(this.#failures, roll.wish, message);
    if (verdict) await this.#record(roll, verdict).catch(() => {});
    return Math.min(backoffDelay(this.#failures), LONGEST_REST_MS);
  }

  async #record(roll: RollRecord, verdict: Verdict): Promise<void> {
    const { records, clock, log } = this.#options;
    const at = new Date(clock.now()).toISOString();
    const apply = (current: RollRecord): RollRecord => withVerdict(current, verdict, at);
    if (isDeepStrictEqual(apply(roll), roll) || !(await this.#lease.hold())) return;
    const { state, message, finishedAt, pools } = await records.update(ROLL, this.#id, apply);
    if (!finishedAt) return;
    log.info({ roll: this.#id, state }, message ?? `Roll ${state}`);
    // A lock that a crash leaves here names a finished roll, and the next roll takes it over.
    await unlockPools(
      records,
      this.#id,
      pools.map(({ poolId }) => poolId),
    );
  }

  /** A command or the next pool's turn ends the rest at once, and a change to the pool cuts it short. */
  async #rest(
    longestMs: number,
    wish: RollRecord['wish'],
    poolId: string | undefined,
    pool: PoolInCluster | undefined,
  ): Promise<void> {
    const { sources, records, clock, signal } = this.#options;
    const wait = (limitMs: number, until: () => boolean): Promise<void> =>
      waitForChange({
        clock,
        signal,
        limitMs,
        until,
        changes: [records.changed, sources.fleet.changed],
      });
    const hasMovedOn = (): boolean => {
      const roll = this.#unfinished();
      return roll?.wish !== wish || this.#turn(roll)?.poolId !== poolId;
    };
    await wait(SHORTEST_REST_MS, hasMovedOn);
    await wait(longestMs - SHORTEST_REST_MS, () => hasMovedOn() || this.#pool(poolId) !== pool);
  }

  #unfinished(): RollRecord | undefined {
    const roll = this.#options.records.get(ROLL, this.#id);
    return roll?.finishedAt === null ? roll : undefined;
  }

  #turn({ pools }: RollRecord): PlannedPool | undefined {
    const { records } = this.#options;
    return pools.find(
      ({ poolId }) => !records.get(ROLL_POOL, poolRecordId(this.#id, poolId))?.done,
    );
  }

  #pool(poolId: string | undefined): PoolInCluster | undefined {
    return poolId ? this.#options.sources.fleet.pool(poolId) : undefined;
  }
}
