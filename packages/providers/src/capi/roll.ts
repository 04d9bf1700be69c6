import { flag, type JsonRecord } from '../core/json.ts';
import { type FleetObject, versionOf } from '../core/object.ts';
import type { LiveOwner, Memo, RollProcedure, RollStep } from '../core/roll.ts';
import { latest } from '../core/time.ts';
import { isPaused, rollTimeOf } from './fields.ts';
import type { MachineGroup } from './grouping.ts';
import type { CapiMember } from './infrastructure.ts';
import { ANNOTATIONS } from './names.ts';
import { planRoll } from './roll-plan.ts';

// Cluster API rolls these pools itself: whatever was created strictly before the pool's roll time
// is replaced. All that a roll writes is that one time, and a pause when asked.

export function rollProcedure(
  group: MachineGroup,
  cluster: FleetObject | undefined,
  members: CapiMember[],
): RollProcedure | string {
  const { owner, kind } = group;
  if (kind !== 'MachineDeployment' && kind !== 'KubeadmControlPlane') {
    return `Rollcall rolls MachineDeployments and KubeadmControlPlanes, and this is a ${kind}.`;
  }
  if (!owner) return `The ${kind} that owns these Machines cannot be read.`;
  if (!['v1beta1', 'v1beta2'].includes(versionOf(owner))) {
    return `Rollcall rolls v1beta1 and v1beta2 pools, and this one is ${versionOf(owner)}.`;
  }
  const newest = latest([...group.sets, ...group.machines].map(({ createdAt }) => createdAt));
  return {
    plan: (live) => planRoll(live, cluster, members),
    next: (live, memo, wish) => nextStep(live, memo, wish, newest, isPaused(cluster)),
    leftByCancel: (memo) => leftByCancel(kind, memo),
  };
}

function nextStep(
  live: LiveOwner,
  memo: Memo,
  wish: 'run' | 'pause',
  newest: string | null,
  clusterPaused: boolean,
): RollStep {
  const { object } = live;
  if (object.deletingSince)
    return { action: 'fail', message: `The ${object.kind} is being deleted.` };
  const current = rollTimeOf(object);
  // A later time that has passed replaces the same originals. One in the future replaces nothing yet.
  const landed =
    typeof memo.rollTime === 'string' &&
    Date.parse(current ?? '') >= Date.parse(memo.rollTime) &&
    (current === memo.rollTime || Date.parse(current ?? '') <= live.serverTime);
  if (landed && !memo.written) {
    return {
      action: 'remember',
      memo: { ...memo, written: true },
      note: `Roll time set to ${current}`,
    };
  }
  if (wish === 'pause')
    return memo.written ? pause(object, memo) : { action: 'wait', underWay: false };
  if (memo.holdsPause) return resume(object, memo);
  if (clusterPaused || isPaused(object)) {
    const what = clusterPaused ? 'Cluster' : object.kind;
    return {
      action: 'block',
      message: `Someone has paused the ${what}. The roll goes on when it is resumed.`,
    };
  }
  if (landed) return { action: 'wait', underWay: true };
  if (typeof memo.rollTime !== 'string') return chooseRollTime(live, newest);
  if (memo.written || current !== memo.previous) {
    const message = `Something else changed the roll time to ${current ?? 'nothing'}. A GitOps tool may have reverted it.`;
    return { action: 'fail', message };
  }
  // A retry sends the same time: a fresh one would start a second roll.
  return { action: 'write', patch: rollTimePatch(object, memo.rollTime) };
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

function pause(object: FleetObject, memo: Memo): RollStep {
  // Someone else's pause is not ours to lift later.
  if (isPaused(object)) return { action: 'wait', underWay: false };
  if (!memo.holdsPause) return { action: 'remember', memo: { ...memo, holdsPause: true } };
  return { action: 'write', patch: pausePatch(object, true) };
}

function resume(object: FleetObject, memo: Memo): RollStep {
  const stillHeld =
    object.kind === 'MachineDeployment'
      ? flag(object, 'spec.paused')
      : ANNOTATIONS.paused in object.annotations;
  return stillHeld
    ? { action: 'write', patch: pausePatch(object, false) }
    : { action: 'remember', memo: { ...memo, holdsPause: false } };
}

function pausePatch(object: FleetObject, paused: boolean): JsonRecord {
  return object.kind === 'MachineDeployment'
    ? { spec: { paused: paused || null } }
    : { metadata: { annotations: { [ANNOTATIONS.paused]: paused ? 'true' : null } } };
}

function leftByCancel(kind: string, memo: Memo): string | null {
  if (memo.holdsPause) {
    const how =
      kind === 'MachineDeployment' ? 'spec.paused' : `the ${ANNOTATIONS.paused} annotation`;
    return `The ${kind} stays paused. Removing ${how} lets Cluster API finish the roll.`;
  }
  return memo.written ? 'Cluster API goes on replacing the remaining Machines.' : null;
}
