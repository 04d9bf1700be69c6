import { type Clock, sleep } from '@rollcall/clock';
import { explainFailure } from '@rollcall/kube';
import type { RollEvent, RollState } from '@rollcall/model';
import { present } from '@rollcall/providers';
import type { Logger } from 'pino';
import { Lease } from '../records/lease.ts';
import type { RecordStore } from '../records/record-store.ts';
import type { Sources } from '../sources/sources.ts';
import { waitForChange } from '../waiting.ts';
import { unlockPools } from './locks.ts';
import { takeTurn, type TurnContext } from './pool-turn.ts';
import {
  type PlannedPool,
  poolRecordId,
  ROLL,
  ROLL_POOL,
  type RollRecord,
  withEvents,
} from './records.ts';

export interface RunnerOptions {
  sources: Sources;
  records: RecordStore;
  clock: Clock;
  log: Logger;
  /** Tells this server apart from others that hold Leases. */
  holder: string;
  signal: AbortSignal;
}

const IDLE_MS = 3000;
const STARTING_MS = 500;
const STEP_GAP_MS = 50;

const ANNOUNCEMENTS: Record<RollState, Pick<RollEvent, 'level' | 'message'> | null> = {
  pending: null,
  running: { level: 'info', message: 'Running' },
  paused: { level: 'warning', message: 'Paused' },
  blocked: { level: 'warning', message: 'Blocked' },
  succeeded: { level: 'success', message: 'Succeeded' },
  failed: { level: 'error', message: 'Failed' },
  cancelled: { level: 'warning', message: 'Cancelled' },
};

/**
 * Runs one roll until it ends or the signal aborts, whenever this server holds the roll's Lease.
 * It keeps nothing in memory: each step begins from the stored records and a fresh observation.
 */
export class Runner {
  readonly #id: string;
  readonly #options: RunnerOptions;
  readonly #context: TurnContext;

  constructor(id: string, options: RunnerOptions) {
    const { sources, records, clock, holder } = options;
    this.#id = id;
    this.#options = options;
    this.#context = {
      sources,
      records,
      clock,
      lease: new Lease(records.namespace, `roll-${id}`, holder, clock),
    };
  }

  async run(): Promise<void> {
    const { records, sources, clock, log, signal } = this.#options;
    let attention: { poolId: string | undefined; release: () => void } | undefined;
    for (let roll = this.#mirrored(); roll && !signal.aborted; roll = this.#mirrored()) {
      const poolId = this.#turn(roll)?.poolId;
      if (attention?.poolId !== poolId) {
        attention?.release();
        attention = { poolId, release: poolId ? sources.attention.hold(poolId) : () => {} };
      }
      const seen = { wish: roll.wish, pool: sources.fleet.pool(poolId ?? '') };
      const again = await this.#step().catch(async (error: unknown) => {
        if (signal.aborted) return false;
        log.warn({ roll: this.#id }, explainFailure(error));
        await this.#settle('blocked', explainFailure(error)).catch(() => {});
        return false;
      });
      await sleep(clock, STEP_GAP_MS, signal);
      if (again) continue;
      const hasBegun =
        Object.keys(records.get(ROLL_POOL, poolRecordId(this.#id, poolId ?? ''))?.memo ?? {})
          .length > 0;
      await waitForChange({
        clock,
        signal,
        limitMs:
          hasBegun || roll.state === 'blocked' || roll.state === 'paused' ? IDLE_MS : STARTING_MS,
        changes: [records.changed, sources.fleet.changed],
        until: () =>
          this.#mirrored()?.wish !== seen.wish || sources.fleet.pool(poolId ?? '') !== seen.pool,
      });
    }
    attention?.release();
    await this.#context.lease.release().catch(() => {});
  }

  #mirrored(): RollRecord | undefined {
    const roll = this.#options.records.get(ROLL, this.#id);
    return roll?.finishedAt === null ? roll : undefined;
  }

  #turn(roll: RollRecord): PlannedPool | undefined {
    return roll.pools.find(
      ({ poolId }) => !this.#options.records.get(ROLL_POOL, poolRecordId(roll.id, poolId))?.done,
    );
  }

  /** True when the next step can follow at once. */
  async #step(): Promise<boolean> {
    if (!(await this.#context.lease.hold())) return false;
    const roll = await this.#options.records.read(ROLL, this.#id);
    if (!roll || roll.finishedAt) return false;
    const planned = this.#turn(roll);
    if (!planned) return this.#finish(roll, 'succeeded', null);
    if (roll.wish === 'cancel')
      return this.#finish(roll, 'cancelled', await this.#leftBehind(planned));
    const result = await takeTurn(this.#context, roll, planned);
    if (result === 'again') {
      if (roll.state === 'pending') await this.#settle('running', null);
      return true;
    }
    if (result.state === 'failed') {
      return this.#finish(
        roll,
        'failed',
        present([result.message, await this.#leftBehind(planned)]).join(' '),
      );
    }
    if (result.state !== roll.state || result.message !== roll.message)
      await this.#settle(result.state, result.message);
    return false;
  }

  async #leftBehind({ poolId }: PlannedPool): Promise<string | null> {
    const { sources, records } = this.#options;
    const part = await records.read(ROLL_POOL, poolRecordId(this.#id, poolId));
    const procedure = sources.fleet.pool(poolId)?.draft.roll;
    return part && typeof procedure === 'object' ? procedure.leftByCancel(part.memo) : null;
  }

  async #finish(roll: RollRecord, state: RollState, message: string | null): Promise<boolean> {
    await this.#settle(state, message, true);
    this.#options.log.info({ roll: roll.id, state }, message ?? `Roll ${state}`);
    // A lock that a crash leaves here names a finished roll, and the next roll takes it over.
    await unlockPools(
      this.#options.records,
      roll.id,
      roll.pools.map(({ poolId }) => poolId),
    );
    return true;
  }

  async #settle(state: RollState, message: string | null, isFinal: boolean = false): Promise<void> {
    const { records, clock } = this.#options;
    if (!(await this.#context.lease.hold()))
      throw new Error("The roll's Lease could not be renewed.");
    const at = new Date(clock.now()).toISOString();
    await records.update(ROLL, this.#id, (roll) => {
      if (roll.finishedAt) return roll;
      const news = roll.state === state ? null : ANNOUNCEMENTS[state];
      const events = news
        ? [
            {
              at,
              level: news.level,
              message: present([news.message, message?.split('\n')[0]]).join(': '),
            },
          ]
        : [];
      return {
        ...roll,
        state,
        message,
        finishedAt: isFinal ? at : null,
        events: withEvents(roll.events, events),
      };
    });
  }
}
