import { flag, type JsonRecord } from '../core/json.ts';
import { type FleetObject, versionOf } from '../core/object.ts';
import type { Check, LiveOwner, Memo, RollProcedure, RollStep } from '../core/roll.ts';
import { latest } from '../core/time.ts';
import { isPaused, rollTimeOf } from './fields.ts';
import type { MachineGroup } from './grouping.ts';
import type { CapiMember } from './infrastructure.ts';
import { ANNOTATIONS } from './names.ts';
import { planRoll } from './roll-plan.ts';

// Cluster API rolls these pools itself: whatever was created strictly before the pool's roll time
// is replaced. All that a roll writes is that one time, and a pause when asked.

/** Written with a pause, in one patch, so that a pause is never taken for ours. It holds the roll time. */
const PAUSE_MARK = 'rollcall/paused-roll';

interface Surroundings {
  /** When the pool's newest MachineSet or Machine was created. */
  newest: string | null;
  clusterPaused: boolean;
  checks: () => Check[];
}

export function rollProcedure(
  group: MachineGroup,
  cluster: FleetObject | undefined,
  members: CapiMember[],
): RollProcedure | string {
  const { owner, kind } = group;
  if (kind !== 'MachineDeployment' && kind !== 'KubeadmControlPlane') {
    return `Rollcall knows no safe way to roll this ${kind}.`;
  }
  if (!owner) return `The ${kind} that owns these Machines cannot be read.`;
  if (!['v1beta1', 'v1beta2'].includes(versionOf(owner))) {
    return `Rollcall rolls v1beta1 and v1beta2 pools, and this one is ${versionOf(owner)}.`;
  }
  const newest = latest([...group.sets, ...group.machines].map(({ createdAt }) => createdAt));
  return {
    plan: (live) => planRoll(live, cluster, members),
    next: (live, memo, wish) =>
      nextStep(live, memo, wish === 'run' ? wish : 'pause', {
        newest,
        clusterPaused: isPaused(cluster),
        checks: () => planRoll(live, cluster, members).checks,
      }),
    leftByCancel: (memo) => leftByCancel(kind, memo),
  };
}

function nextStep(
  live: LiveOwner,
  memo: Memo,
  wish: 'run' | 'pause',
  { newest, clusterPaused, checks }: Surroundings,
): RollStep {
  const { object } = live;
  if (object.deletingSince)
    return { action: 'fail', message: `The ${object.kind} is being deleted.` };
  const news = observe(live, memo, wish);
  if (news) return news;
  if (wish === 'pause') {
    return memo.written && !isPaused(object)
      ? { action: 'write', patch: pausePatch(object, String(memo.rollTime)) }
      : { action: 'wait', underWay: false };
  }
  if (isMarked(object, memo)) return { action: 'write', patch: pausePatch(object, null) };
  if (clusterPaused || isPaused(object)) {
    const what = clusterPaused ? 'Cluster' : object.kind;
    return {
      action: 'block',
      message: `Someone has paused the ${what}. The roll goes on when it is resumed.`,
    };
  }
  if (hasLanded(live, memo)) return { action: 'wait', underWay: true };
  if (typeof memo.rollTime !== 'string') return chooseRollTime(live, newest);
  const current = rollTimeOf(object);
  if (memo.written || current !== memo.previous) {
    const message = `Something else changed the roll time to ${current ?? 'nothing'}. A GitOps tool may have reverted it. Cluster API may now stop, or reverse, what it began.`;
    return { action: 'fail', message };
  }
  // A pause or a crash can put hours between choosing the time and writing it.
  const refusal = checks().find(({ level }) => level === 'refuse');
  if (refusal) return { action: 'block', message: refusal.message };
  // A retry sends the same time: a fresh one would start a second roll.
  return { action: 'write', patch: rollTimePatch(object, memo.rollTime) };
}

/** Brings the memo into line with the object, since the reply to a write can be lost. */
function observe(live: LiveOwner, memo: Memo, wish: 'run' | 'pause'): RollStep | null {
  const { object } = live;
  if (!memo.written && hasLanded(live, memo)) {
    const note = `Roll time set to ${rollTimeOf(object)}`;
    return { action: 'remember', memo: { ...memo, written: true }, note };
  }
  const holdsPause = isMarked(object, memo) && hasPauseField(object);
  if (holdsPause === (memo.holdsPause ?? false)) return null;
  const wasLifted = wish === 'pause' && !isPaused(object);
  return {
    action: 'remember',
    memo: { ...memo, holdsPause },
    ...(wasLifted && { note: `The pause on ${object.name} was lifted` }),
  };
}

/** A later time that has passed replaces the same originals. One in the future replaces nothing yet. */
function hasLanded({ object, serverTime }: LiveOwner, { rollTime }: Memo): boolean {
  if (typeof rollTime !== 'string') return false;
  const [current, ours] = [Date.parse(rollTimeOf(object) ?? ''), Date.parse(rollTime)];
  return current === ours || (current > ours && current <= serverTime);
}

/** The time comes from the API server's clock, which also stamps what it is compared with. */
function chooseRollTime({ object, serverTime }: LiveOwner, newest: string | null): RollStep {
  const previous = rollTimeOf(object);
  if (Date.parse(previous ?? '') > serverTime) {
    return { action: 'fail', message: `A roll has since been scheduled for ${previous}.` };
  }
  // Anything created in the same second would be skipped.
  if (serverTime <= Date.parse(latest([newest, previous]) ?? ''))
    return { action: 'wait', underWay: false };
  const rollTime = new Date(serverTime).toISOString().replace(/\.\d+Z$/, 'Z');
  return { action: 'remember', memo: { rollTime, previous } };
}

function rollTimePatch(object: FleetObject, after: string): JsonRecord {
  return {
    spec: versionOf(object) === 'v1beta2' ? { rollout: { after } } : { rolloutAfter: after },
  };
}

function isMarked(object: FleetObject, { rollTime }: Memo): boolean {
  return typeof rollTime === 'string' && object.annotations[PAUSE_MARK] === rollTime;
}

function hasPauseField(object: FleetObject): boolean {
  return object.kind === 'MachineDeployment'
    ? flag(object, 'spec.paused') === true
    : ANNOTATIONS.paused in object.annotations;
}

/** Pauses under this mark, or with null lifts both. */
function pausePatch(object: FleetObject, mark: string | null): JsonRecord {
  const annotations = { [PAUSE_MARK]: mark };
  return object.kind === 'MachineDeployment'
    ? { metadata: { annotations }, spec: { paused: mark ? true : null } }
    : { metadata: { annotations: { ...annotations, [ANNOTATIONS.paused]: mark && 'true' } } };
}

function leftByCancel(kind: string, memo: Memo): string | null {
  if (memo.holdsPause) {
    const how =
      kind === 'MachineDeployment' ? 'spec.paused' : `the ${ANNOTATIONS.paused} annotation`;
    return `The ${kind} stays paused. Removing ${how} lets Cluster API finish the roll.`;
  }
  if (memo.written)
    return 'Cluster API goes on replacing the remaining Machines, unless it is paused.';
  // A write that timed out can still land.
  return memo.rollTime
    ? `The roll time ${memo.rollTime} was not seen on the ${kind}. If it appears there, Cluster API rolls it.`
    : null;
}
