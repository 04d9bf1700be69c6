import { fullPoolName } from '@rollcall/model/words';
import { isDeepStrictEqual } from 'node:util';
import { backoffDelay, type Clock, sleep } from '@rollcall/clock';
import { explainFailure } from '@rollcall/kube';
import { present } from '@rollcall/providers';
import type { Logger } from 'pino';
import type { PoolInCluster } from '../../fleet/fleet.ts';
import { rolledPool } from '../../fleet/rolled-pool.ts';
import { waitForChange } from '../../lib/waiting.ts';
import { Lease } from '../../records/lease.ts';
import type { RecordStore } from '../../records/record-store.ts';
import { completeProof, takeProof } from '../explain/proof.ts';
import { afterFailures, FAILURES_TO_BLOCK, isFinal, type RollStatus } from '../explain/status.ts';
import { needsApproval, type RollDependencies } from '../gateways/acting.ts';
import { consoleOf, withContext } from '../plan/remedies.ts';
import { withGates, withPolicy } from '../records/gates.ts';
import { unlockPools } from '../records/locks.ts';
import type { PlannedPool, RollRecord } from '../records/record-shapes.ts';
import { poolRecordId, ROLL, ROLL_POOL } from '../records/records.ts';
import { desiredStateOf, stageOf, turnsOf } from '../records/waves.ts';
import { takeTurn } from './pool-turn.ts';
import { poolOf, presenceOf } from './find-pool.ts';
import { withEarlyMerges } from './git-turn.ts';
import { withLending } from './lending.ts';
import { isBetweenWaves, statusOf, withPoolStatus, withStatus } from './settle.ts';
import { afterSoak, judgeGone, judgeSoak, soakingPools } from './soak.ts';
import { StandingAnswers } from './standing-answers.ts';

export interface RunnerOptions extends RollDependencies {
  records: RecordStore;
  clock: Clock;
  /** Times the rests between a roll's steps, and no deadline or Lease. By default, `clock` does. */
  restClock?: Clock | undefined;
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
  /** Set if it was this server that ended the roll. */
  #ended: RollRecord | undefined;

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
        releases = turnsOf(roll).map(({ poolId }) => sources.focus.hold(poolId));
        for (const release of previous) release();
        const pools = this.#pools(roll);
        const restMs = await this.#step().catch((error: unknown) => this.#failStep(error));
        await this.#rest(restMs, roll, pools);
      }
    } finally {
      for (const release of releases) release();
      await this.#lease.release().catch(() => {});
    }
    if (this.#ended) await completeProof(this.#options, this.#ended).catch(this.#noteLostProof);
  }

  /** Gives the longest that the next step may wait. */
  async #step(): Promise<number> {
    const roll = (await this.#hold()) && (await this.#options.records.read(ROLL, this.#id));
    if (!roll || roll.finishedAt) return LONGEST_REST_MS;
    const stepping = new AbortController();
    void this.#keepHolding(stepping.signal);
    return this.#gate(roll)
      .then((gated) => this.#advance(gated))
      .finally(() => stepping.abort());
  }

  /** Stores which pools must wait, before any is given its turn. */
  async #gate(roll: RollRecord): Promise<RollRecord> {
    const { records, clock, sources } = this.#options;
    const now = clock.now();
    const gated = (current: RollRecord): RollRecord =>
      withGates(
        withPolicy(withEarlyMerges(current, sources.fleet, new Date(now).toISOString()), (pool) =>
          needsApproval(this.#options, pool),
        ),
        now,
      );
    return isDeepStrictEqual(gated(roll), roll) ? roll : records.update(ROLL, this.#id, gated);
  }

  async #advance(roll: RollRecord): Promise<number> {
    const statuses = await Promise.all(
      turnsOf(roll).map(async (pool) => [pool.poolId, await this.#turn(roll, pool)] as const),
    );
    // The proof may be taken before Azure's regular sweep sees what a pool has ended with.
    for (const [poolId, status] of statuses) {
      const pool =
        status && isFinal(status.state) && rolledPool(this.#options.sources.fleet, poolId);
      if (pool) void this.#options.sources.focus.refresh(pool).catch(() => {});
    }
    const mayEndWave = statuses.every(([, status]) => status && isFinal(status.state));
    const gone = await this.#goneAmong(mayEndWave ? soakingPools(roll) : []);
    await this.#record(roll, (current, at) => {
      let next = current;
      for (const [poolId, status] of statuses)
        if (status) next = withPoolStatus(next, poolId, status, at);
      if (isBetweenWaves(next))
        next = withGates(afterSoak(next, this.#soakOf(next, gone), at), Date.parse(at));
      const status = statusOf(next);
      return status ? withStatus(next, status, at) : next;
    });
    this.#failures.delete(WHOLE_ROLL);
    const failures = Math.max(0, ...statuses.map(([poolId]) => this.#failures.get(poolId) ?? 0));
    if (failures > 0) return Math.min(backoffDelay(failures), LONGEST_REST_MS);
    return statuses.every(([, status]) => status) ? LONGEST_REST_MS : SHORTEST_REST_MS;
  }

  async #turn(roll: RollRecord, planned: PlannedPool): Promise<RollStatus | null> {
    const { records } = this.#options;
    const { poolId } = planned;
    const desiredState = desiredStateOf(roll, poolId);
    const mayWrite = async (): Promise<boolean> => {
      const latest = await records.read(ROLL, this.#id);
      const isWanted =
        latest?.finishedAt === null && desiredStateOf(latest, poolId) === desiredState;
      // The Lease is asked last, so that as little as possible comes between it and the write.
      return isWanted && !this.#options.signal.aborted && this.#hold();
    };
    const refusal = desiredState === 'run' && this.#standing.refusal(poolId);
    if (refusal) return refusal;
    this.#standing.dropRefusal(poolId);
    const context = { ...this.#options, actor: roll.canceller ?? roll.actor, mayWrite };
    try {
      const status = await withLending(context, roll, planned, (locked) =>
        takeTurn(locked, roll, planned),
      );
      this.#failures.delete(poolId);
      const part = records.get(ROLL_POOL, poolRecordId(this.#id, poolId));
      const hasBegun = part && part.change?.isSaved !== false;
      if (desiredState === 'run' && status?.state === 'blocked' && !hasBegun)
        this.#standing.keepRefusal(poolId, status);
      const explained = status && (await this.#standing.explain(poolId, status));
      const pool = explained?.blocker && rolledPool(this.#options.sources.fleet, poolId);
      if (!explained?.blocker || !pool) return explained;
      return {
        ...explained,
        blocker: withContext(explained.blocker, consoleOf(this.#options, pool)),
      };
    } catch (error) {
      return afterFailures(this.#count(poolId, error), desiredState, explainFailure(error));
    }
  }

  /** The ids of the pools that were deleted after they had been rolled. */
  async #goneAmong(pools: PlannedPool[]): Promise<Set<string>> {
    const gone = new Set<string>();
    for (const pool of pools) {
      // One that cannot be asked about holds the soak as unseen.
      const presence = await presenceOf(this.#options.sources, pool).catch(() => 'hidden');
      if (presence === 'gone') gone.add(pool.poolId);
    }
    return gone;
  }

  #soakOf(roll: RollRecord, gone: ReadonlySet<string>): [poolId: string, RollStatus | null][] {
    const { sources, records } = this.#options;
    sources.fleet.flush();
    return soakingPools(roll).map((planned) => {
      const { poolId } = planned;
      const name = fullPoolName(planned);
      const part = records.get(ROLL_POOL, poolRecordId(this.#id, poolId));
      const status = gone.has(poolId)
        ? judgeGone(roll, name, gone)
        : judgeSoak(name, poolOf(sources, planned), part);
      return [poolId, status];
    });
  }

  async #failStep(error: unknown): Promise<number> {
    const failures = this.#count(WHOLE_ROLL, error);
    const roll = this.#unfinished();
    const status = roll && afterFailures(failures, 'run', explainFailure(error));
    if (status)
      await this.#record(roll, (current, at) => withStatus(current, status, at)).catch(() => {});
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
    const next = change(roll, at);
    if (isDeepStrictEqual(next, roll) || !(await this.#hold())) return;
    if (next.finishedAt) await this.#takeProof(roll, next).catch(this.#noteLostProof);
    const stored = await records.update(ROLL, this.#id, (current) => change(current, at));
    const { state, message, finishedAt, pools } = stored;
    if (!finishedAt) return;
    this.#ended = stored;
    log.info({ roll: this.#id, state }, message ?? `Roll ${state}`);
    // A lock that a crash leaves here names a finished roll, and the next roll takes it over.
    await unlockPools(
      records,
      this.#id,
      pools.map(({ poolId }) => poolId),
    );
  }

  async #takeProof(before: RollRecord, ended: RollRecord): Promise<void> {
    const { focus } = this.#options.sources;
    // The pools that ended earlier were read then.
    await Promise.all(present(this.#pools(before)).map((pool) => focus.refresh(pool)));
    await takeProof(this.#options, ended);
  }

  /** A roll must end even so. Its instances are then shown as they are now. */
  readonly #noteLostProof = (error: unknown): void =>
    this.#options.log.warn(
      { roll: this.#id },
      `Its proof was not stored: ${explainFailure(error)}`,
    );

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
    const { sources, records, signal } = this.#options;
    const clock = this.#options.restClock ?? this.#options.clock;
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
    return turnsOf(roll).map(({ poolId }) => rolledPool(this.#options.sources.fleet, poolId));
  }
}

function agendaOf(roll: RollRecord | undefined): string | undefined {
  return (
    roll &&
    [
      roll.wish,
      stageOf(roll, roll.wave).approval?.at,
      roll.pools.filter(({ turn }) => turn.skipped).length,
      ...turnsOf(roll).flatMap(({ poolId }) => [poolId, desiredStateOf(roll, poolId)]),
    ].join()
  );
}
