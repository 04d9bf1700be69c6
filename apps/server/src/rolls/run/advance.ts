import { isDeepStrictEqual } from 'node:util';
import { type Clock, sleep } from '@rollcall/clock';
import { hasStatus, KubeError } from '@rollcall/kube';
import type { RollEvent } from '@rollcall/model';
import { fullPoolName } from '@rollcall/model/words';
import {
  needsOf,
  present,
  type RollProcedure,
  type RollStep,
  type DesiredState,
} from '@rollcall/providers';
import type { PoolInCluster } from '../../fleet/fleet.ts';
import type { RecordStore } from '../../records/record-store.ts';
import { diagnose, pauseOn, stall, STALL_MINUTES, withoutPause } from '../explain/diagnose.ts';
import {
  blindness,
  eventsBetween,
  hasProgressed,
  measure,
  stillMoving,
  withLiveMembers,
} from '../explain/progress.ts';
import {
  blocked,
  blockedBy,
  failed,
  notKept,
  PAUSED,
  RUNNING,
  SUCCEEDED,
  type RollStatus,
} from '../explain/status.ts';
import type { Acting } from '../gateways/acting.ts';
import { DEPTH, type Depth, type Observation, observe } from '../gateways/observe.ts';
import { poolRecordId, storePart } from '../records/records.ts';
import type { PoolRecord } from '../records/record-shapes.ts';
import { type Call, sendCall, sendWrite, type Write } from './effects.ts';

export interface TurnContext extends Acting {
  records: RecordStore;
  clock: Clock;
  /** Whether the Lease is still ours, and what is wanted of the pool is unchanged. */
  mayWrite(): Promise<boolean>;
}

interface Subject {
  rollId: string;
  desiredState: DesiredState;
  pool: PoolInCluster;
  procedure: RollProcedure;
  part: PoolRecord;
  /** It was paused or blocked at its last step. */
  wasHeld: boolean;
}

type Rest = Extract<RollStep, { action: 'wait' | 'block' | 'fail' }>;

/** In one step of the runner. Two must be able to follow at once: marking a Machine, and lowering the count. */
const MOST_CHANGES = 3;
const URGENT_LOOKS_MS = [20, 20, 40, 80, 160, 320, 640];

/** The cache is good enough to wait on, but not to act or give up on. A drain takes many passes. */
function depthFor({ action }: RollStep): Depth {
  if (action === 'wait' || action === 'block') return DEPTH.owner;
  return action === 'workload' ? DEPTH.clusters : DEPTH.clouds;
}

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

  async from(live: Observation): Promise<RollStatus | null> {
    const step = this.#subject.procedure.next(live, this.#part.memo, this.#subject.desiredState);
    const depth = depthFor(step);
    if (live.depth < depth) return this.from(await this.#reread(live, depth));
    return this.#obey(live, step, false);
  }

  async #obey(live: Observation, step: RollStep, isOutdated: boolean): Promise<RollStatus | null> {
    if ('call' in step) return this.#call(live, step);
    if (step.action === 'write' || step.action === 'set' || step.action === 'delete')
      return this.#write(live, step);
    if (step.action === 'wait' && step.urgent && this.#looks.length > 0)
      return this.#lookAgain(live);
    if (step.action !== 'remember') return this.#judge(live, step);
    const { procedure } = this.#subject;
    const needsMore = !isDeepStrictEqual(
      needsOf(procedure, this.#part.memo),
      needsOf(procedure, step.memo),
    );
    // A new intent restarts the stall clock, so the cancel of a stalled roll has time to work.
    await this.#store(
      { memo: step.memo, ...(procedure.unwinds && { progressAt: null }) },
      step.note ? [this.#event('info', this.#aboutPool(step.note))] : [],
    );
    return this.from(isOutdated || needsMore ? await this.#reread(live) : live);
  }

  async #lookAgain(live: Observation): Promise<RollStatus | null> {
    await sleep(this.#context.clock, this.#looks.shift() ?? 0);
    return this.from(await this.#reread(live));
  }

  async #reread(live: Observation, depth: Depth = DEPTH.clusters): Promise<Observation> {
    const { pool, procedure } = this.#subject;
    const fresh = await observe(this.#context, pool, needsOf(procedure, this.#part.memo), depth);
    if (fresh.object.uid !== live.object.uid)
      throw new Error(`${live.object.name} has just been created again.`);
    return fresh;
  }

  #wasSent(request: unknown): boolean {
    return this.#sent.some((sent) => isDeepStrictEqual(sent, request));
  }

  async #maySend(request: unknown): Promise<boolean> {
    if (this.#sent.length === MOST_CHANGES || !(await this.#context.mayWrite())) return false;
    this.#sent.push(request);
    return true;
  }

  async #call(live: Observation, step: Call): Promise<RollStatus | null> {
    if (this.#wasSent(step.call) || !(await this.#maySend(step.call))) return null;
    const next = await sendCall(this.#context, this.#subject.pool, step);
    return this.#obey(live, next, true);
  }

  async #write(live: Observation, step: Write): Promise<RollStatus | null> {
    const target = step.target ?? live.object;
    const request = { ...step, target: target.id };
    if (this.#wasSent(request)) return this.#stuck(notKept(target.name));
    if (!(await this.#maySend(request))) return null;
    const refusal = await sendWrite(this.#context, target, step).catch((error: unknown) => {
      if (hasStatus(error, 400, 403, 404, 409, 422)) return error;
      throw error;
    });
    // A pool's status changes just as its count must go down, and the next step may be too late.
    if (hasStatus(refusal, 409) && this.#subject.procedure.unwinds && this.#looks.length > 0) {
      this.#sent.pop();
      return this.#lookAgain(live);
    }
    return refusal instanceof KubeError
      ? this.#refused(refusal)
      : this.from(await this.#reread(live));
  }

  #refused({ status, message }: KubeError): RollStatus | null {
    if (status === 404 || status === 409) return null;
    // What follows may quote the object, secrets and all, and records are kept.
    const reason = message.replace(/Invalid value:[^]*/, 'Invalid value.').slice(0, 500);
    const refusal = `The API server refused the change: ${reason}`;
    // A right can be granted, and a roll that could not be paused is still going on.
    return status === 403 || this.#subject.desiredState === 'pause'
      ? this.#stuck(refusal)
      : this.#end(refusal);
  }

  /** A cancel must end, so it gives up where a roll would wait. */
  #stuck(cause: string): RollStatus {
    return this.#subject.desiredState === 'cancel' ? this.#end(cause) : blocked(cause);
  }

  #end(cause: string | null): RollStatus {
    const { desiredState, procedure } = this.#subject;
    const message = present([cause, procedure.leftByCancel(this.#part.memo)]).join(' ') || null;
    return { state: desiredState === 'cancel' ? 'cancelled' : 'failed', message };
  }

  async #judge(live: Observation, step: Rest): Promise<RollStatus | null> {
    const { pool, desiredState, procedure } = this.#subject;
    const name = fullPoolName(pool.row);
    const before = this.#part;
    const seen = withLiveMembers(pool, live);
    const isBlind = blindness(pool) !== null;
    const { instances, replaced, isComplete } = isBlind
      ? { ...before, isComplete: false }
      : (procedure.progress?.(live, before.memo) ?? measure(before, seen, before.change !== null));
    const done = isComplete && step.action === 'wait' && step.underWay && !step.holdsSurge;
    const isHeld = desiredState === 'pause' || (step.action === 'block' && desiredState === 'run');
    const since = (!hasProgressed(before.instances, instances) && before.progressAt) || this.#now;
    const events = [
      ...eventsBetween(before.instances, instances, this.#now),
      ...(done
        ? [this.#event('success', `${name}: Every old node is gone, and its replacement is Ready`)]
        : []),
    ];
    const progressAt = isHeld ? null : since;
    await this.#store({ instances, replaced, done, progressAt }, procedure.inPlace ? [] : events);
    if (done) return SUCCEEDED;
    if (step.action === 'fail')
      return procedure.unwinds ? this.#end(step.message) : failed(step.message);
    const now = Date.parse(this.#now);
    // The pool's own troubles say nothing of an action that needs no controller.
    const isUnexplained = isBlind || procedure.inPlace;
    const obstacle = isUnexplained
      ? null
      : diagnose(before.isBorrowed ? withoutPause(pool) : pool, instances, now);
    const isStalled = now - Date.parse(since) > STALL_MINUTES * 60_000;
    if (step.action === 'block') {
      if (desiredState === 'cancel' && isStalled) return this.#end(step.message);
      if (desiredState === 'run' && obstacle?.isFatal) return obstacle;
      if (step.blocker) return blockedBy(step.blocker);
      const blocker = !procedure.inPlace && (pauseOn(pool) ?? obstacle?.blocker);
      return { ...blocked(step.message), ...(blocker && { blocker }) };
    }
    if (desiredState === 'cancel' && !step.underWay) return this.#end(null);
    if (desiredState === 'pause') {
      const unpausable = `${name} is still changing: what is under way there cannot be paused.`;
      const moving = isUnexplained ? null : stillMoving(seen, instances);
      const said = moving && present([moving, obstacle?.blocker?.message]).join(' ');
      return step.underWay
        ? { ...PAUSED, message: unpausable }
        : { ...PAUSED, message: said, isAtRest: true };
    }
    if (isStalled && (desiredState === 'cancel' || !obstacle))
      return desiredState === 'cancel'
        ? this.#end(obstacle?.message ?? stall(seen, instances, since).message)
        : blockedBy(stall(seen, instances, since));
    return obstacle ?? (step.underWay || this.#subject.wasHeld ? RUNNING : null);
  }

  async #store(change: Partial<PoolRecord>, events: RollEvent[]): Promise<void> {
    const id = poolRecordId(this.#subject.rollId, this.#subject.pool.row.id);
    this.#part = await storePart(this.#context.records, id, this.#part, change, events);
  }

  /** The timeline mixes the notes of all of a roll's pools. */
  #aboutPool(note: string): string {
    const name = fullPoolName(this.#subject.pool.row);
    return note.includes(name) ? note : `${name}: ${note}`;
  }

  #event(level: RollEvent['level'], message: string): RollEvent {
    return { at: this.#now, level, message };
  }
}
