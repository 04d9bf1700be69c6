import { isDeepStrictEqual } from 'node:util';
import type { Clock } from '@rollcall/clock';
import { hasStatus, KubeError } from '@rollcall/kube';
import type { RollEvent } from '@rollcall/model';
import {
  type JsonRecord,
  type LiveOwner,
  present,
  type RollProcedure,
  type RollStep,
} from '@rollcall/providers';
import type { PoolInCluster } from '../fleet/fleet.ts';
import type { RecordStore } from '../records/record-store.ts';
import type { Sources } from '../sources/sources.ts';
import { toLiveOwner } from './planner.ts';
import { blindness, eventsBetween, measure } from './progress.ts';
import { type PoolRecord, poolRecordId, ROLL_POOL, withEvents } from './records.ts';
import { blocked, failed, PAUSED, RUNNING, type Verdict } from './verdict.ts';

export interface TurnContext {
  sources: Sources;
  records: RecordStore;
  clock: Clock;
  /** Whether the Lease is still ours, and what people want is unchanged. */
  mayWrite(): Promise<boolean>;
}

interface Subject {
  rollId: string;
  wish: 'run' | 'pause';
  pool: PoolInCluster;
  procedure: RollProcedure;
  part: PoolRecord;
}

const STALL_MINUTES = 30;

/** Follows a begun pool's procedure as far as one observation and at most one write allow. */
export class Advance {
  readonly #context: TurnContext;
  readonly #subject: Subject;
  readonly #now: string;
  #part: PoolRecord;
  #sent: JsonRecord | undefined;

  constructor(context: TurnContext, subject: Subject) {
    this.#context = context;
    this.#subject = subject;
    this.#part = subject.part;
    this.#now = new Date(context.clock.now()).toISOString();
  }

  async from(live: LiveOwner): Promise<Verdict | null> {
    const step = this.#subject.procedure.next(live, this.#part.memo, this.#subject.wish);
    if (step.action === 'write') return this.#write(live, step.patch);
    if (step.action !== 'remember') return this.#judge(step);
    await this.#store({ memo: step.memo }, step.note ? [this.#event('info', step.note)] : []);
    return this.from(live);
  }

  async #write({ object }: LiveOwner, patch: JsonRecord): Promise<Verdict | null> {
    if (isDeepStrictEqual(patch, this.#sent))
      return blocked(
        `The API server accepts the change to ${object.name}, but does not keep it. An admission webhook may be undoing it.`,
      );
    if (this.#sent || !(await this.#context.mayWrite())) return null;
    this.#sent = patch;
    const metadata = { ...(patch.metadata as JsonRecord), resourceVersion: object.resourceVersion };
    const source = this.#context.sources.byId(object.sourceId);
    const reply = await source
      .patch(object, { ...patch, metadata }, false)
      .catch((error: unknown) => {
        if (hasStatus(error, 400, 403, 409, 422)) return error;
        throw error;
      });
    return reply instanceof KubeError
      ? this.#refused(reply)
      : this.from(toLiveOwner(reply, object));
  }

  #refused({ status, message }: KubeError): Verdict | null {
    if (status === 409) return null;
    // What follows may quote the object, secrets and all, and records are kept.
    const reason = message.replace(/Invalid value:[^]*/, 'Invalid value.').slice(0, 500);
    const refusal = `The API server refused the change: ${reason}`;
    const { wish, procedure } = this.#subject;
    // A right can be granted, and a roll that could not be paused is still going on.
    if (status === 403 || wish === 'pause') return blocked(refusal);
    return failed(present([refusal, procedure.leftByCancel(this.#part.memo)]).join(' '));
  }

  async #judge(step: Exclude<RollStep, { action: 'remember' | 'write' }>): Promise<Verdict | null> {
    const { pool, wish } = this.#subject;
    const { name } = pool.row;
    const before = this.#part;
    const { instances, replaced, isComplete, obstacle } = blindness(pool)
      ? { ...before, isComplete: false, obstacle: null }
      : measure(before.originals, pool);
    const done = isComplete && step.action === 'wait' && step.underWay;
    const isHeld = wish === 'pause' || step.action === 'block';
    const since =
      (isDeepStrictEqual(instances, before.instances) && before.progressAt) || this.#now;
    await this.#store({ instances, replaced, done, progressAt: isHeld ? null : since }, [
      ...eventsBetween(before.instances, instances, this.#now),
      ...(done
        ? [this.#event('success', `${name}: every original is gone, and its replacement is Ready`)]
        : []),
    ]);
    if (step.action !== 'wait') return (step.action === 'fail' ? failed : blocked)(step.message);
    if (wish === 'pause') return PAUSED;
    if (done) return RUNNING;
    if (obstacle) return blocked(obstacle);
    if (Date.parse(this.#now) - Date.parse(since) > STALL_MINUTES * 60_000)
      return blocked(
        `Nothing has changed in ${name} for ${STALL_MINUTES} minutes. Read its conditions.`,
      );
    return step.underWay ? RUNNING : null;
  }

  async #store(change: Partial<PoolRecord>, events: RollEvent[]): Promise<void> {
    const { rollId, pool } = this.#subject;
    const before = this.#part;
    const next = { ...before, ...change, events: withEvents(before.events, events) };
    if (isDeepStrictEqual(next, before)) return;
    this.#part = await this.#context.records.update(
      ROLL_POOL,
      poolRecordId(rollId, pool.row.id),
      (current) => {
        // A server that stalled past its Lease must not put a second roll time over its successor's.
        if (!isDeepStrictEqual(current, before))
          throw new Error('Another server has taken this roll further.');
        return next;
      },
    );
  }

  #event(level: RollEvent['level'], message: string): RollEvent {
    return { at: this.#now, level, message };
  }
}
