import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '@rollcall/clock';
import type { Roll, RollCheck, RollPlan, RollRequest, RollSummary } from '@rollcall/model';
import { type Check, present, stableId } from '@rollcall/providers';
import type { Logger } from 'pino';
import { found, ProblemError } from '../problem.ts';
import type { RecordStore } from '../records/record-store.ts';
import type { Sources } from '../sources/sources.ts';
import { waitForChange } from '../waiting.ts';
import { lockPools } from './locks.ts';
import { type PlannedRoll, planRoll } from './planner.ts';
import { poolRecordId, ROLL, ROLL_POOL, type RollRecord, toRoll, withEvents } from './records.ts';
import { Runner } from './runner.ts';

export interface RollServiceOptions {
  sources: Sources;
  /** Null where there is no API server to keep them in. */
  records: RecordStore | null;
  readOnlyReason: string | null;
  clock: Clock;
  log: Logger;
}

export const ROLL_COMMANDS = {
  pause: { wish: 'pause', asked: 'Pause' },
  resume: { wish: 'run', asked: 'Resume' },
  cancel: { wish: 'cancel', asked: 'Cancel' },
} as const;

const RECENT_ROLLS = 50;
const COMMAND_WAIT_MS = 5000;

/** Plans and records rolls, and runs those of this server's own user. */
export class RollService {
  readonly #options: RollServiceOptions;
  readonly #closing = new AbortController();
  readonly #holder = `${hostname()}-${randomUUID()}`;
  readonly #running = new Map<string, Promise<void>>();
  #rolls: Roll[] | undefined;
  #summaries: RollSummary[] | undefined;
  #starting: Promise<unknown> = Promise.resolve();

  constructor(options: RollServiceOptions) {
    this.#options = options;
    options.records?.changed.listen(() => {
      this.#rolls = this.#summaries = undefined;
      this.#resumeOwnRolls();
    });
    options.sources.changed.listen(() => this.#resumeOwnRolls());
  }

  /** Newest first. */
  list(): Roll[] {
    this.#options.records?.assertReadable();
    return this.#all();
  }

  find(id: string): Roll | undefined {
    return this.#all().find((roll) => roll.id === id);
  }

  recent(): RollSummary[] {
    return (this.#summaries ??= this.#all()
      .filter(({ finishedAt }, index) => finishedAt === null || index < RECENT_ROLLS)
      .map(({ events: _events, acknowledged: _acknowledged, pools, ...roll }) => ({
        ...roll,
        pools: pools.map(
          ({ instances: _instances, pause: _pause, cancel: _cancel, ...pool }) => pool,
        ),
      })));
  }

  async plan(poolIds: readonly string[]): Promise<RollPlan> {
    const { targets: _targets, ...plan } = await this.#plan(poolIds);
    return plan;
  }

  /** One at a time, so that the second of a double click finds the first. */
  start(request: RollRequest, idempotencyKey: string | undefined): Promise<Roll> {
    const started = this.#starting.then(() => this.#start(request, idempotencyKey));
    this.#starting = started.catch(() => {});
    return started;
  }

  async command(id: string, command: keyof typeof ROLL_COMMANDS): Promise<Roll> {
    const { records, user } = this.#writable();
    const { clock } = this.#options;
    const { wish, asked } = ROLL_COMMANDS[command];
    found(this.find(id), 'roll');
    await records.update(ROLL, id, (roll) => {
      if (roll.wish === wish && (!roll.finishedAt || roll.state === 'cancelled')) return roll;
      if (roll.finishedAt)
        throw new ProblemError(409, `This roll has ended: its state is ${roll.state}.`);
      if (roll.wish === 'cancel') throw new ProblemError(409, 'This roll is being cancelled.');
      const event = {
        at: this.#now(),
        level: 'info' as const,
        message: `${asked} asked for by ${user}`,
      };
      return { ...roll, wish, events: withEvents(roll.events, [event]) };
    });
    // The state changes only once the runner has acted, which is usually at once.
    const isObeyed = ({ state, finishedAt }: Roll): boolean =>
      finishedAt !== null || (wish !== 'cancel' && (state === 'paused') === (wish === 'pause'));
    const current = (): Roll => found(this.find(id), 'roll');
    const until = (): boolean => present([this.find(id)]).every(isObeyed);
    await waitForChange({
      clock,
      limitMs: COMMAND_WAIT_MS,
      changes: [records.changed],
      until,
      signal: this.#closing.signal,
    });
    return current();
  }

  /** Stops between steps, and gives up the Leases. The rolls go on when a server next runs. */
  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.all(this.#running.values());
  }

  async #start(request: RollRequest, idempotencyKey: string | undefined): Promise<Roll> {
    const { records, user } = this.#writable();
    const { poolIds, reason, acknowledge = [] } = request;
    const id = stableId('roll', user, idempotencyKey ?? randomUUID()).slice(0, 12);
    const earlier = idempotencyKey === undefined ? undefined : await records.read(ROLL, id);
    if (earlier) {
      const isSame =
        earlier.reason === reason &&
        isDeepStrictEqual(
          earlier.pools.map((pool) => pool.poolId),
          poolIds,
        );
      if (!isSame)
        throw new ProblemError(422, 'This Idempotency-Key was already used for a different roll.');
      return this.#present(earlier);
    }
    const { checks, pools, targets } = await this.#plan(poolIds);
    assertAccepted(checks, acknowledge);
    await records.key.ensure();
    await lockPools(records, id, poolIds, this.#options.clock.now());
    const roll: RollRecord = {
      id,
      reason,
      user,
      acknowledged: [
        ...new Set(checks.filter(({ level }) => level === 'warn').map(({ code }) => code)),
      ],
      createdAt: this.#now(),
      finishedAt: null,
      wish: 'run',
      state: 'pending',
      message: null,
      pools: targets.map(
        (
          { row: { id: poolId, sourceId, namespace, kind, name, clusterId, clusterName }, draft },
          index,
        ) => ({
          poolId,
          sourceId,
          namespace,
          kind,
          name,
          clusterId,
          clusterName,
          uid: draft.object.uid,
          total: draft.members.length,
          pause: pools[index]?.pause ?? null,
          cancel: pools[index]?.cancel ?? null,
        }),
      ),
      events: [{ at: this.#now(), level: 'info', message: `Created by ${user}` }],
    };
    await records.create(ROLL, id, roll);
    this.#options.log.info({ roll: id, user, poolIds }, 'Roll created');
    return this.#present(roll);
  }

  #plan(poolIds: readonly string[]): Promise<PlannedRoll> {
    const { sources, records, readOnlyReason } = this.#options;
    const rivalOf = (poolId: string): string | undefined =>
      this.#all().find(
        ({ finishedAt, pools }) => !finishedAt && pools.some((pool) => pool.poolId === poolId),
      )?.id;
    const overall = present<Check>([
      readOnlyReason && { code: 'read-only', level: 'refuse', message: readOnlyReason },
      records?.problem && {
        code: 'records-unavailable',
        level: 'refuse',
        message: records.problem.message,
      },
    ]);
    return planRoll(sources, poolIds, rivalOf, overall);
  }

  #writable(): { records: RecordStore; user: string } {
    const { records, readOnlyReason, sources } = this.#options;
    if (readOnlyReason) throw new ProblemError(403, readOnlyReason);
    const user = sources.home?.user;
    if (!records || !user)
      throw new ProblemError(503, 'The API server that holds the records has not answered yet.');
    return { records, user };
  }

  #all(): Roll[] {
    return (this.#rolls ??= (this.#options.records?.all(ROLL) ?? [])
      .toSorted((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt))
      .map((roll) => this.#present(roll)));
  }

  #present(roll: RollRecord): Roll {
    return toRoll(roll, (poolId) =>
      this.#options.records?.get(ROLL_POOL, poolRecordId(roll.id, poolId)),
    );
  }

  #resumeOwnRolls(): void {
    const { sources, records, readOnlyReason, clock, log } = this.#options;
    const { signal } = this.#closing;
    if (
      !records ||
      readOnlyReason ||
      signal.aborted ||
      sources.home?.status().state === 'connecting'
    )
      return;
    for (const { id, user, finishedAt } of this.#all()) {
      if (finishedAt || user !== sources.home?.user || this.#running.has(id)) continue;
      const runner = new Runner(id, { sources, records, clock, log, holder: this.#holder, signal });
      this.#running.set(
        id,
        runner.run().finally(() => this.#running.delete(id)),
      );
    }
  }

  #now(): string {
    return new Date(this.#options.clock.now()).toISOString();
  }
}

function assertAccepted(checks: RollCheck[], acknowledged: readonly string[]): void {
  const refusal = checks.find(({ level }) => level === 'refuse');
  if (refusal) throw new ProblemError(409, `The roll is refused. ${refusal.message}`, { checks });
  const unheeded = checks.filter(
    ({ level, code }) => level === 'warn' && !acknowledged.includes(code),
  );
  if (unheeded.length > 0) {
    const codes = [...new Set(unheeded.map(({ code }) => code))].join(', ');
    throw new ProblemError(422, `These warnings must be listed in "acknowledge": ${codes}.`, {
      checks,
    });
  }
}
