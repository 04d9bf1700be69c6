import type { Difference } from '@rollcall/model';
import { azureCause } from '../core/azure-failures.ts';
import { afterGrace } from '../core/common-findings.ts';
import { conditionOf, conditionsOf } from '../core/conditions.ts';
import type { MemberDraft } from '../core/draft.ts';
import { explainDrain } from '../core/drain-message.ts';
import type { FindingDraft } from '../core/findings.ts';
import { list, present, text, time } from '@rollcall/model/json';
import type { FleetObject } from '../core/object.ts';
import { earliest, MINUTE } from '../core/time.ts';
import type { FleetView } from '../core/view.ts';

// The controller replaces such a Machine after 20 minutes, so the usual grace would never run out.
const CRASH_LOOP_GRACE_MS = 5 * MINUTE;

// A deletion's description ends with its next step, so this stays until the drain is over.
const DRAINING = 'Initiate node drain';

export function toMember(
  machine: FleetObject,
  zone: string | null,
  differences: Difference[] | null,
  view: FleetView,
): MemberDraft {
  const phase = text(machine, 'status.currentStatus.phase');
  const providerId = text(machine, 'spec.providerID');
  const firstReport = earliest([
    phaseSince(machine),
    ...conditionsOf(machine).map(({ since }) => since),
  ]);
  const member: MemberDraft = {
    name: machine.name,
    machine,
    phase,
    version: null,
    message: phase === 'Running' ? null : text(machine, 'status.lastOperation.description'),
    providerId,
    vmName: machine.name,
    zone,
    addresses: present(list(machine, 'status.addresses').map((one) => text(one, 'address'))),
    // A migration to another seed makes a new object for an old machine.
    startedAt: earliest([machine.createdAt, firstReport]),
    provisionedAt: providerId && firstReport,
    deletingSince: machine.deletingSince,
    node: reportedNode(machine),
    // Only a Machine that was Running becomes Unknown.
    wasReady: phase === 'Unknown' || phase === 'Running',
    differences,
    findings: [],
  };
  const findings = machine.deletingSince ? leavingFindings : troubleFindings;
  return { ...member, findings: findings(member, machine, view) };
}

function phaseSince(machine: FleetObject): string | null {
  return time(machine, 'status.currentStatus.lastUpdateTime');
}

// The `node` label is set when the VM is made. Only the conditions, copied from the Node, show that it joined.
export function reportedNode(machine: FleetObject): MemberDraft['node'] {
  const phase = text(machine, 'status.currentStatus.phase');
  const condition = conditionOf(machine, 'Ready');
  if (!condition && phase !== 'Running' && phase !== 'Unknown') {
    // There is no status at all until Azure has answered the request for the VM.
    const isNew = machine.createdAt && !text(machine, 'spec.providerID');
    return phase || isNew ? 'absent' : 'unknown';
  }
  // The conditions stay as they were when the Node vanishes.
  const lost = phase === 'Unknown' || phase === 'Failed';
  const failing = condition?.status === 'True' ? undefined : condition;
  return {
    name: machine.labels.node ?? text(machine, 'status.node') ?? machine.name,
    ready: !lost && !failing,
    since: failing?.since ?? (lost ? phaseSince(machine) : (condition?.since ?? null)),
    version: null,
    message: failing?.message ?? (lost ? text(machine, 'status.lastOperation.description') : null),
  };
}

function troubleFindings(
  { name: subject, phase, message: evidence, startedAt }: MemberDraft,
  object: FleetObject,
  view: FleetView,
): FindingDraft[] {
  const about = { subject, object, evidence };
  const hasFailed = phase === 'CrashLoopBackOff' || phase === 'Failed';
  const cause = hasFailed ? azureCause(subject, evidence) : null;
  if (cause) {
    const nextStep =
      "Request more quota for this size in this region, or lower the pool's minimum and maximum.";
    return [
      {
        ...about,
        ...cause,
        since: startedAt,
        ...(cause.code === 'quota-exceeded' && { nextStep }),
      },
    ];
  }
  if (phase === 'CrashLoopBackOff' && view.hasElapsed(startedAt, CRASH_LOOP_GRACE_MS)) {
    return [
      {
        ...about,
        code: 'provisioning-stuck',
        since: startedAt,
        message: `The VM of ${subject} cannot be created.`,
        nextStep: 'Fix the cause in the message. Gardener keeps trying.',
      },
    ];
  }
  // A MachineSet replaces its failed Machines by itself.
  if (phase === 'InPlaceUpdateFailed' || (phase === 'Failed' && object.owners.length === 0)) {
    return [
      {
        ...about,
        code: 'terminal-failure',
        since: phaseSince(object),
        message: `Machine ${subject} is in phase ${phase}, and nothing will replace it.`,
      },
    ];
  }
  return [];
}

function leavingFindings(
  { name: subject, message: evidence, deletingSince: since }: MemberDraft,
  object: FleetObject,
  view: FleetView,
): FindingDraft[] {
  const about = { subject, object, evidence, since };
  return afterGrace(
    view,
    evidence?.includes(DRAINING)
      ? {
          ...about,
          code: 'drain-blocked',
          ...explainDrain(object.labels.node ?? subject, evidence),
          nextStep:
            "Make its pods evictable, usually by getting enough replicas ready for their PodDisruptionBudget. The drain is forced after the pool's drain timeout, two hours by default.",
        }
      : { ...about, code: 'deletion-stuck', message: `${subject} is still being deleted.` },
  );
}
