import { isDeepStrictEqual } from 'node:util';
import { type Clock, sleep } from '@rollcall/clock';
import { hasStatus, KubeError } from '@rollcall/kube';
import type { RollEvent } from '@rollcall/model';
import {
  type FleetObject,
  type JsonRecord,
  type LiveOwner,
  present,
  type RollProcedure,
  type RollStep,
  type RollWish,
} from '@rollcall/providers';
import type { PoolInCluster } from '../fleet/fleet.ts';
import type { RecordStore } from '../records/record-store.ts';
import type { WholeObject } from '../sources/object-source.ts';
import type { Sources } from '../sources/sources.ts';
import { apiServerOf, readWithMembers, toLiveOwner } from './planner.ts';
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
  wish: RollWish;
  pool: PoolInCluster;
  procedure: RollProcedure;
  part: PoolRecord;
}

type Change = Extract<RollStep, { action: 'write' | 'delete' }>;

const STALL_MINUTES = 30;
/** In one step of the runner. Two must be able to follow at once: marking a Machine, and lowering the count. */
const MOST_CHANGES = 3;
const URGENT_LOOKS_MS = [20, 20, 40, 80, 160, 320, 640];

/** Follows a begun pool's procedure until it must wait. */
export class Advance {
  readonly #context: TurnContext;
  readonly #subject: Subject;
  readonly #now: string;
  #part: PoolRecord;
  readonly #sent: unknown[] = [];
  readonly #looks = [...URGENT_LOOKS_MS];

  constructor(context: TurnContext, subject: Subject) {
    this.#context = context;
    this.#subject = subject;
    this.#part = subject.part;
    this.#now = new Date(context.clock.now()).toISOString();
  }

  async from(live: LiveOwner): Promise<Verdict | null> {
    const { procedure, wish } = this.#subject;
    const { memo, originals } = this.#part;
    const step = procedure.next(live, memo, wish, new Set(originals.map(({ uid }) => uid)));
    if (step.action === 'wait' && step.urgent && this.#looks.length > 0)
      return this.#lookAgain(live);
    if (step.action === 'wait' || step.action === 'block') return this.#judge(step);
    // The cache is good enough to wait on, but not to act or give up on.
    if (procedure.members && !live.members) return this.from(await this.#reread(live));
    if (step.action === 'fail') return this.#judge(step);
    if (step.action !== 'remember') return this.#change(live, step);
    // A new intent restarts the stall clock, so the cancel of a stalled roll has time to work.
    await this.#store(
      { memo: step.memo, ...(procedure.members && { progressAt: null }) },
      step.note ? [this.#event('info', step.note)] : [],
    );
    return this.from(live);
  }

  async #lookAgain(live: LiveOwner): Promise<Verdict | null> {
    await sleep(this.#context.clock, this.#looks.shift() ?? 0);
    return this.from(await this.#reread(live));
  }

  async #reread(live: LiveOwner): Promise<LiveOwner> {
    const { pool, procedure } = this.#subject;
    const fresh = procedure.members
      ? await readWithMembers(this.#context.sources, pool, procedure.members)
      : live;
    if (fresh.object.uid !== live.object.uid)
      throw new Error(`${live.object.name} has just been created again.`);
    return fresh;
  }

  async #change(live: LiveOwner, step: Change): Promise<Verdict | null> {
    const target = step.target ?? live.object;
    const request = [target.id, step.action === 'write' && step.patch];
    if (this.#sent.some((sent) => isDeepStrictEqual(sent, request)))
      return this.#stuck(
        `The API server accepts the change to ${target.name}, but does not keep it. An admission webhook may be undoing it.`,
      );
    if (this.#sent.length === MOST_CHANGES || !(await this.#context.mayWrite())) return null;
    this.#sent.push(request);
    const reply = await this.#send(target, step).catch((error: unknown) => {
      if (hasStatus(error, 400, 403, 404, 409, 422)) return error;
      throw error;
    });
    // A pool's status changes just as its count must go down, and the next step may be too late.
    if (hasStatus(reply, 409) && live.members && this.#looks.length > 0) {
      this.#sent.pop();
      return this.#lookAgain(live);
    }
    if (reply instanceof KubeError) return this.#refused(reply);
    return this.from(reply && !step.target ? toLiveOwner(reply, target) : await this.#reread(live));
  }

  async #send(target: FleetObject, step: Change): Promise<WholeObject | void> {
    const { sources } = this.#context;
    if (step.action === 'delete') return apiServerOf(sources, target).delete(target);
    const metadata = {
      ...(step.patch.metadata as JsonRecord),
      resourceVersion: target.resourceVersion,
    };
    return sources.byId(target.sourceId).patch(target, { ...step.patch, metadata }, false);
  }

  #refused({ status, message }: KubeError): Verdict | null {
    if (status === 404 || status === 409) return null;
    // What follows may quote the object, secrets and all, and records are kept.
    const reason = message.replace(/Invalid value:[^]*/, 'Invalid value.').slice(0, 500);
    const refusal = `The API server refused the change: ${reason}`;
    // A right can be granted, and a roll that could not be paused is still going on.
    return status === 403 || this.#subject.wish === 'pause'
      ? this.#stuck(refusal)
      : this.#end(refusal);
  }

  /** A cancel must end, so it gives up where a roll would wait. */
  #stuck(cause: string): Verdict {
    return this.#subject.wish === 'cancel' ? this.#end(cause) : blocked(cause);
  }

  #end(cause: string | null): Verdict {
    const { wish, procedure } = this.#subject;
    const message = present([cause, procedure.leftByCancel(this.#part.memo)]).join(' ') || null;
    return { state: wish === 'cancel' ? 'cancelled' : 'failed', message };
  }

  async #judge(step: Exclude<RollStep, Change | { action: 'remember' }>): Promise<Verdict | null> {
    const { pool, wish } = this.#subject;
    const { name } = pool.row;
    const before = this.#part;
    const { instances, replaced, isComplete, obstacle } = blindness(pool)
      ? { ...before, isComplete: false, obstacle: null }
      : measure(before.originals, pool);
    const done = isComplete && step.action === 'wait' && step.underWay && !step.holdsSurge;
    const isHeld = wish === 'pause' || step.action === 'block';
    const since =
      (isDeepStrictEqual(instances, before.instances) && before.progressAt) || this.#now;
    await this.#store({ instances, replaced, done, progressAt: isHeld ? null : since }, [
      ...eventsBetween(before.instances, instances, this.#now),
      ...(done
        ? [this.#event('success', `${name}: every original is gone, and its replacement is Ready`)]
        : []),
    ]);
    if (step.action !== 'wait') {
      if (step.action === 'block') return blocked(step.message);
      return this.#subject.procedure.members ? this.#end(step.message) : failed(step.message);
    }
    if (wish === 'cancel' && !step.underWay) return this.#end(null);
    if (wish === 'pause') return PAUSED;
    if (done) return RUNNING;
    if (Date.parse(this.#now) - Date.parse(since) > STALL_MINUTES * 60_000)
      return this.#stuck(
        obstacle ??
          `Nothing has changed in ${name} for ${STALL_MINUTES} minutes. Read its conditions.`,
      );
    if (obstacle) return blocked(obstacle);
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
