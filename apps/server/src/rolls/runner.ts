import { isDeepStrictEqual } from 'node:util';
import { backoffDelay, type Clock, sleep } from '@rollcall/clock';
import { explainFailure } from '@rollcall/kube';
import type { Logger } from 'pino';
import type { PoolInCluster } from '../fleet/fleet.ts';
import { Lease } from '../records/lease.ts';
import type { RecordStore } from '../records/record-store.ts';
import { waitForChange } from '../waiting.ts';
import type { Means } from './acting.ts';
import { unlockPools } from './locks.ts';
import { takeTurn } from './pool-turn.ts';
import type { PlannedPool, RollRecord } from './record-shapes.ts';
import { poolRecordId, ROLL, ROLL_POOL } from './records.ts';
import { isBetweenWaves, verdictOf, withPoolVerdict, withVerdict } from './settle.ts';
import { afterSoak, judgeSoak } from './soak.ts';
import { StandingAnswers } from './standing-answers.ts';
import { afterFailures, FAILURES_TO_BLOCK, type Verdict } from './verdict.ts';
import { turnsOf, wishFor } from './waves.ts';

export interface RunnerOptions extends Means {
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
/** In `#failures`, for those of no one pool. */
const WHOLE_ROLL = '';

/**
 * Runs one roll until it ends or the signal aborts, whenever this server holds the roll's Lease.
 * Each step begins from the stored records and a fresh observation.
 */
export class Runner {
  readonly #id: string;
  readonly #options: RunnerOptions;
  readonly #lease: Lease;
  readonly #failures = new Map<string, number>();
  readonly #standing: StandingAnswers;
  #renewal: Promise<boolean> | undefined;

  constructor(id: string, options: RunnerOptions) {
    const { sources, records, clock, holder } = options;
    this.#id = id;
    this.#options = options;
    this.#lease = new Lease(records.namespace, `roll-${id}`, holder, clock);
    this.#standing = new StandingAnswers(sources, clock);
  }

  async run(): Promise<void> {
    const { sources, signal } = this.#options;
    let releases: (() => void)[] = [];
    try {
      for (let roll = this.#unfinished(); roll && !signal.aborted; roll = this.#unfinished()) {
        const previous = releases;
        releases = turnsOf(roll).map(({ poolId }) => sources.attention.hold(poolId));
        for (const release of previous) release();
        const pools = this.#pools(roll);
        const restMs = await this.#step().catch((error: unknown) => this.#failStep(error));
        await this.#rest(restMs, roll, pools);
      }
    } finally {
      for (const release of releases) release();
      await this.#lease.release().catch(() => {});
    }
  }

  /** Gives the longest that the next step may wait. */
  async #step(): Promise<number> {
    const roll = (await this.#hold()) && (await this.#options.records.read(ROLL, this.#id));
    if (!roll || roll.finishedAt) return LONGEST_REST_MS;
    const stepping = new AbortController();
    void this.#keepHolding(stepping.signal);
    const verdicts = await Promise.all(
      turnsOf(roll).map(async (pool) => [pool.poolId, await this.#turn(roll, pool)] as const),
    ).finally(() => stepping.abort());
    await this.#record(roll, (current, at) => {
      let next = current;
      for (const [poolId, verdict] of verdicts)
        if (verdict) next = withPoolVerdict(next, poolId, verdict, at);
      if (isBetweenWaves(next)) next = afterSoak(next, this.#soakOf(next), at);
      const verdict = verdictOf(next);
      return verdict ? withVerdict(next, verdict, at) : next;
    });
    this.#failures.delete(WHOLE_ROLL);
    const failures = Math.max(0, ...verdicts.map(([poolId]) => this.#failures.get(poolId) ?? 0));
    if (failures > 0) return Math.min(backoffDelay(failures), LONGEST_REST_MS);
    return verdicts.every(([, verdict]) => verdict) ? LONGEST_REST_MS : SHORTEST_REST_MS;
  }

  async #turn(roll: RollRecord, planned: PlannedPool): Promise<Verdict | null> {
    const { records } = this.#options;
    const { poolId } = planned;
    const wish = wishFor(roll, poolId);
    const mayWrite = async (): Promise<boolean> => {
      const latest = await records.read(ROLL, this.#id);
      const isWanted = latest?.finishedAt === null && wishFor(latest, poolId) === wish;
      // The Lease is asked last, so that as little as possible comes between it and the write.
      return isWanted && !this.#options.signal.aborted && this.#hold();
    };
    const refusal = wish === 'run' && this.#standing.refusal(poolId);
    if (refusal) return refusal;
    this.#standing.dropRefusal(poolId);
    const context = { ...this.#options, actor: roll.canceller ?? roll.actor, mayWrite };
    try {
      const verdict = await takeTurn(context, roll, planned);
      this.#failures.delete(poolId);
      const part = records.get(ROLL_POOL, poolRecordId(this.#id, poolId));
      const hasBegun = part && part.change?.isSaved !== false;
      if (wish === 'run' && verdict?.state === 'blocked' && !hasBegun)
        this.#standing.keepRefusal(poolId, verdict);
      return verdict && (await this.#standing.explain(poolId, verdict));
    } catch (error) {
      return afterFailures(this.#count(poolId, error), wish, explainFailure(error));
    }
  }

  #soakOf({ pools, wave }: RollRecord): [poolId: string, Verdict | null][] {
    const { sources, records } = this.#options;
    sources.fleet.flush();
    return pools
      .filter(
        (pool) => pool.wave === wave && pool.turn.startedAt && pool.turn.state === 'succeeded',
      )
      .map(({ poolId, name }) => {
        const part = records.get(ROLL_POOL, poolRecordId(this.#id, poolId));
        return [poolId, judgeSoak(name, sources.fleet.pool(poolId), part)];
      });
  }

  async #failStep(error: unknown): Promise<number> {
    const failures = this.#count(WHOLE_ROLL, error);
    const roll = this.#unfinished();
    const verdict = roll && afterFailures(failures, 'run', explainFailure(error));
    if (verdict)
      await this.#record(roll, (current, at) => withVerdict(current, verdict, at)).catch(() => {});
    return Math.min(backoffDelay(failures), LONGEST_REST_MS);
  }

  #count(key: string, error: unknown): number {
    if (this.#options.signal.aborted) return 0;
    const failures = (this.#failures.get(key) ?? 0) + 1;
    this.#failures.set(key, failures);
    if (failures <= FAILURES_TO_BLOCK)
      this.#options.log.warn({ roll: this.#id }, explainFailure(error));
    return failures;
  }

  async #record(
    roll: RollRecord,
    change: (roll: RollRecord, at: string) => RollRecord,
  ): Promise<void> {
    const { records, clock, log } = this.#options;
    const at = new Date(clock.now()).toISOString();
    if (isDeepStrictEqual(change(roll, at), roll) || !(await this.#hold())) return;
    const stored = await records.update(ROLL, this.#id, (current) => change(current, at));
    const { state, message, finishedAt, pools } = stored;
    if (!finishedAt) return;
    log.info({ roll: this.#id, state }, message ?? `Roll ${state}`);
    // A lock that a crash leaves here names a finished roll, and the next roll takes it over.
    await unlockPools(
      records,
      this.#id,
      pools.map(({ poolId }) => poolId),
    );
  }

  /** Pools step side by side, and share one renewal. */
  #hold(): Promise<boolean> {
    return (this.#renewal ??= this.#lease.hold().finally(() => (this.#renewal = undefined)));
  }

  /** A slow cloud call must not hand the roll to another server while it is in flight. */
  async #keepHolding(signal: AbortSignal): Promise<void> {
    for (;;) {
      await sleep(this.#options.clock, LONGEST_REST_MS, signal);
      if (signal.aborted || !(await this.#hold().catch(() => true))) return;
    }
  }

  /** A command or the next pool's turn ends the rest at once, and a change to a pool cuts it short. */
  async #rest(
    longestMs: number,
    roll: RollRecord,
    pools: (PoolInCluster | undefined)[],
  ): Promise<void> {
    const { sources, records, clock, signal } = this.#options;
    const changes = [records.changed, sources.fleet.changed];
    const wait = (limitMs: number, until: () => boolean): Promise<void> =>
      waitForChange({ clock, signal, limitMs, until, changes });
    const agenda = agendaOf(roll);
    const hasMovedOn = (): boolean => agendaOf(this.#unfinished()) !== agenda;
    await wait(SHORTEST_REST_MS, hasMovedOn);
    await wait(
      longestMs - SHORTEST_REST_MS,
      () => hasMovedOn() || this.#pools(roll).some((pool, index) => pool !== pools[index]),
    );
  }

  #unfinished(): RollRecord | undefined {
    const roll = this.#options.records.get(ROLL, this.#id);
    return roll?.finishedAt === null ? roll : undefined;
  }

  #pools(roll: RollRecord): (PoolInCluster | undefined)[] {
    return turnsOf(roll).map(({ poolId }) => this.#options.sources.fleet.pool(poolId));
  }
}

function agendaOf(roll: RollRecord | undefined): string | undefined {
  return (
    roll &&
    [roll.wish, ...turnsOf(roll).flatMap(({ poolId }) => [poolId, wishFor(roll, poolId)])].join()
  );
}
