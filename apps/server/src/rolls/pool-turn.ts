import type { Clock } from '@rollcall/clock';
import { hasStatus } from '@rollcall/kube';
import type { RollEvent } from '@rollcall/model';
import { type JsonRecord, type LiveOwner, plural, type RollProcedure } from '@rollcall/providers';
import type { PoolInCluster } from '../fleet/fleet.ts';
import type { Lease } from '../records/lease.ts';
import type { RecordStore } from '../records/record-store.ts';
import type { Sources } from '../sources/sources.ts';
import { planPool, readOwner } from './planner.ts';
import { eventsBetween, measure, originalsOf } from './progress.ts';
import {
  type PlannedPool,
  type PoolRecord,
  poolRecordId,
  ROLL_POOL,
  type RollRecord,
  withEvents,
} from './records.ts';

export interface TurnContext {
  sources: Sources;
  records: RecordStore;
  lease: Lease;
  clock: Clock;
}

/** `again` means that something was written, so the next step can follow at once. */
export type TurnResult =
  | 'again'
  | { state: 'running' | 'paused' | 'blocked' | 'failed'; message: string | null };

const STALL_MINUTES = 30;

const RUNNING = { state: 'running', message: null } as const;
const PAUSED = { state: 'paused', message: null } as const;

/** One step of one pool's roll: observe, then store or write at most one thing. */
export async function takeTurn(
  context: TurnContext,
  roll: RollRecord,
  planned: PlannedPool,
): Promise<TurnResult> {
  const { sources, records } = context;
  const part = await records.read(ROLL_POOL, poolRecordId(roll.id, planned.poolId));
  if (!part && roll.wish === 'pause') return PAUSED;
  sources.fleet.flush();
  const pool = sources.fleet.pool(planned.poolId);
  if (!pool) return missing(sources, planned);
  if (pool.row.staleSince)
    return {
      state: 'blocked',
      message: `The API server of ${planned.clusterName} is not answering.`,
    };
  const { roll: procedure, machineWitness } = pool.draft;
  if (typeof procedure === 'string') return { state: 'blocked', message: procedure };
  if (machineWitness.state === 'unread')
    return { state: 'blocked', message: `Its Machines cannot be read. ${machineWitness.message}` };
  const live = await readOwner(sources, pool);
  if (live.object.uid !== planned.uid)
    return { state: 'failed', message: `${planned.name} was deleted and created again.` };
  const turn = new Turn(context, roll, pool);
  return part ? turn.advance(part, procedure, live) : turn.begin();
}

/** Only a source that is answering in full can say that a pool is gone. */
function missing(sources: Sources, { name, clusterName, sourceId }: PlannedPool): TurnResult {
  const source = sources.rows().find(({ id }) => id === sourceId);
  return source?.state === 'live' && !source.message
    ? { state: 'failed', message: `${name} no longer exists.` }
    : {
        state: 'blocked',
        message: `${name} cannot be seen: the API server of ${clusterName} is not connected.`,
      };
}

class Turn {
  readonly #context: TurnContext;
  readonly #roll: RollRecord;
  readonly #pool: PoolInCluster;
  readonly #id: string;
  readonly #now: string;

  constructor(context: TurnContext, roll: RollRecord, pool: PoolInCluster) {
    this.#context = context;
    this.#roll = roll;
    this.#pool = pool;
    this.#id = poolRecordId(roll.id, pool.row.id);
    this.#now = new Date(context.clock.now()).toISOString();
  }

  /** A later pool's turn may come hours after its plan, so the plan is checked again. */
  async begin(): Promise<TurnResult> {
    const { checks } = await planPool(this.#context.sources, this.#pool, undefined);
    const refusal = checks.find(({ level }) => level === 'refuse');
    if (refusal)
      return {
        state: 'blocked',
        message: `${this.#pool.row.name} cannot be rolled now. ${refusal.message}`,
      };
    const originals = originalsOf(this.#pool);
    await this.#context.records.create(ROLL_POOL, this.#id, {
      originals,
      memo: {},
      done: false,
      replaced: 0,
      instances: originals.map(({ name }) => ({ name, stage: 'old' as const })),
      progressAt: this.#now,
      events: [
        this.#event(
          'info',
          `Began ${this.#pool.row.name}, with ${plural(originals.length, 'instance')}`,
        ),
      ],
    });
    return 'again';
  }

  async advance(part: PoolRecord, procedure: RollProcedure, live: LiveOwner): Promise<TurnResult> {
    const wish = this.#roll.wish === 'pause' ? 'pause' : 'run';
    const step = procedure.next(live, part.memo, wish);
    if (step.action === 'remember') {
      const events = step.note ? [this.#event('info', step.note)] : [];
      await this.#store({ memo: step.memo, progressAt: this.#now }, events);
      return 'again';
    }
    if (step.action === 'write') return this.#write(live, step.patch);

    const { instances, replaced, isComplete, obstacle } = measure(part.originals, this.#pool);
    const events = eventsBetween(part.instances, instances, this.#now);
    const done = isComplete && step.action === 'wait' && step.underWay;
    if (done)
      events.push(
        this.#event(
          'success',
          `${this.#pool.row.name}: every original is gone, and its replacement is Ready`,
        ),
      );
    if (done || JSON.stringify(instances) !== JSON.stringify(part.instances)) {
      await this.#store({ instances, replaced, done, progressAt: this.#now }, events);
      return 'again';
    }
    if (step.action !== 'wait')
      return { state: step.action === 'fail' ? 'failed' : 'blocked', message: step.message };
    if (wish === 'pause') return PAUSED;
    if (obstacle) return { state: 'blocked', message: obstacle };
    const isStalled = Date.parse(this.#now) - Date.parse(part.progressAt) > STALL_MINUTES * 60_000;
    const stall = `Nothing has changed in ${this.#pool.row.name} for ${STALL_MINUTES} minutes. Read its conditions.`;
    return isStalled ? { state: 'blocked', message: stall } : RUNNING;
  }

  async #write({ object }: LiveOwner, patch: JsonRecord): Promise<TurnResult> {
    const { sources, lease } = this.#context;
    if (!(await lease.hold())) return 'again';
    const metadata = { ...(patch.metadata as JsonRecord), resourceVersion: object.resourceVersion };
    try {
      await sources.byId(object.sourceId).patch(object, { ...patch, metadata }, false);
    } catch (error) {
      if (hasStatus(error, 400, 422))
        return {
          state: 'failed',
          message: `The API server refused the change: ${firstReason(error.message)}`,
        };
      if (!hasStatus(error, 409)) throw error;
    }
    return 'again';
  }

  async #store(change: Partial<PoolRecord>, events: RollEvent[]): Promise<void> {
    await this.#context.records.update(ROLL_POOL, this.#id, (part) => ({
      ...part,
      ...change,
      events: withEvents(part.events, events),
    }));
  }

  #event(level: RollEvent['level'], message: string): RollEvent {
    return { at: this.#now, level, message };
  }
}

// What follows may quote the object, secrets and all, and records are kept.
function firstReason(message: string): string {
  return message.replace(/Invalid value:[^]*/, 'Invalid value.').slice(0, 500);
}
