import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import type { Clock } from '@rollcall/clock';
import type { Roll, RollPlan, RollRequest, RollSummary } from '@rollcall/model';
import { type Check, present, stableId } from '@rollcall/providers';
import type { Logger } from 'pino';
import { found, ProblemError } from '../problem.ts';
import type { RecordStore } from '../records/record-store.ts';
import type { Sources } from '../sources/sources.ts';
import { waitForChange } from '../waiting.ts';
import { createRoll, newRoll, sameRoll } from './create-roll.ts';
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
      this.#resumeRolls();
    });
    options.sources.changed.listen(() => this.#resumeRolls());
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
      .map(({ events: _events, acknowledged: _acknowledged, wish: _wish, pools, ...roll }) => ({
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
    const { clock, log } = this.#options;
    const id = stableId('roll', user, idempotencyKey ?? randomUUID()).slice(0, 12);
    const earlier = idempotencyKey === undefined ? undefined : await records.read(ROLL, id);
    if (earlier) return this.#present(sameRoll(earlier, request));
    const plan = await this.#plan(request.poolIds, id);
    const draft = newRoll({ id, user, createdAt: this.#now() }, request, plan);
    const roll = sameRoll(await createRoll(records, draft, clock), request);
    log.info({ roll: id, user, poolIds: request.poolIds }, 'Roll created');
    return this.#present(roll);
  }

  #plan(poolIds: readonly string[], ownId?: string): Promise<PlannedRoll> {
    const { sources, records, readOnlyReason } = this.#options;
    const rivalOf = (poolId: string): string | undefined =>
      this.#all().find(
        ({ id, finishedAt, pools }) =>
          id !== ownId && !finishedAt && pools.some((pool) => pool.poolId === poolId),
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

  #resumeRolls(): void {
    const { sources, records, readOnlyReason, clock, log } = this.#options;
    const { signal } = this.#closing;
    if (!records || readOnlyReason || signal.aborted) return;
    for (const { id, user, finishedAt, wish } of records.all(ROLL)) {
      // A cancel at most gives a surge back, and must work after the roll's owner has gone home.
      const isOurs = user === sources.home?.user || wish === 'cancel';
      if (finishedAt || !isOurs || this.#running.has(id)) continue;
      const runner = new Runner(id, { sources, records, clock, log, holder: this.#holder, signal });
      const run = runner.run().finally(() => this.#running.delete(id));
      this.#running.set(
        id,
        run.then(
          // Its record may have come back while it was stopping.
          () => this.#resumeRolls(),
          (error: unknown) => log.error({ err: error, roll: id }, "A roll's runner stopped"),
        ),
      );
    }
  }

  #now(): string {
    return new Date(this.#options.clock.now()).toISOString();
  }
}
