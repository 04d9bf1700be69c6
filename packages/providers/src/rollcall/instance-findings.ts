import type { AzureVm } from '@rollcall/model';
import { azureCause } from '../core/azure-failures.ts';
import { afterGrace, afterGraceFromOnset } from '../core/common-findings.ts';
import type { MemberDraft, PoolDraft } from '../core/draft.ts';
import {
  causes,
  due,
  FINDING_TYPES,
  type FindingCode,
  type FindingDraft,
  graceOf,
} from '../core/findings.ts';
import { reuse } from '../core/reuse.ts';
import { latest } from '../core/time.ts';
import { versionsDiffer } from '../core/versions.ts';
import type { FleetView } from '../core/view.ts';
import { azCompute } from './az-commands.ts';
import { judgeConditions, type Judgement, NOTHING_FAILING } from './condition-findings.ts';
import { leavingWithoutMachine } from './leaving.ts';
import { imageLabel, imagesDiffer, isVmOverdue, type Observed, sizesDiffer } from './sides.ts';

const ORDER = Object.keys(FINDING_TYPES);
/** A connection that is silent for longer has turned stale. */
const NODE_LAG_MS = 30_000;

const EXPLAINED_BY: Partial<Record<FindingCode, FindingCode[]>> = {
  'node-not-ready': ['vm-stopped', 'machine-without-vm'],
  'vm-without-node': ['provider-id-case', 'bootstrap-failed'],
  'vm-stopped': ['allocation-failed'],
  'vm-failed': ['quota-exceeded', 'allocation-failed', 'bootstrap-failed'],
  'provisioning-stuck': ORDER.slice(0, ORDER.indexOf('provisioning-stuck')) as FindingCode[],
};

/** Where the sides of one machine disagree, root cause first. */
export function instanceFindings(observed: Observed, view: FleetView): FindingDraft[] {
  const { member, vm } = observed;
  const leaving = member?.deletingSince || vm?.provisioning === 'Deleting';
  // Spot's word on a Node lags behind the Node's own.
  const all = (member?.findings ?? []).filter(
    ({ code }) => code !== 'node-not-ready' || !observed.node?.ready,
  );
  if (!leaving && member) all.push(...memberFindings(observed, member, view));
  if (!leaving && vm) all.push(...vmFindings(observed, vm), ...joinFindings(observed, vm, view));
  if (!leaving) all.push(...driftFindings(observed));
  const ripe = due(all);
  return ripe
    .filter(({ code }) => !ripe.some((other) => EXPLAINED_BY[code]?.includes(other.code)))
    .toSorted((a, b) => ORDER.indexOf(a.code) - ORDER.indexOf(b.code));
}

/** The conditions of an instance that no known cause explains. */
export function judgeInstanceConditions(
  observed: Observed,
  known: readonly FindingDraft[],
  view: FleetView,
): Judgement {
  const { name, failing, member, vm, pool, nodeSide: node } = observed;
  if (failing.length === 0 || member?.deletingSince || causes(known).length > 0)
    return NOTHING_FAILING;
  if (pool.mayRest && isStopped(vm)) return NOTHING_FAILING;
  const open = failing.filter(({ type, health, isSummary }) => {
    // Until it has joined, nearly every condition is False, and `provisioning-stuck` keeps the time.
    if (node.presence === 'absent') return health === 'failed';
    const isOfNode = type.startsWith('Node') || (isSummary && type !== 'InfrastructureReady');
    return !isOfNode || (node.presence !== 'not-applicable' && node.ready !== false);
  });
  const isBusy = isJoining(observed, view) || open.some(({ health }) => health === 'rolling');
  const patienceMs = isBusy ? graceOf('vm-without-node') : null;
  return judgeConditions(name, open, { patienceMs, progressAt: node.since }, view);
}

/** Every Node is not ready for its first moments. */
export function isJoining(observed: Observed, view: FleetView): boolean {
  const { member, nodeSide: node } = observed;
  const isInDoubt = node.ready === false || member?.ready === false || member?.ready === null;
  return (isInDoubt && !member?.wasReady && isNew(observed, view)) || isNodeLagging(observed, view);
}

/** Nodes and Machines come by different watches, so a Machine can be first to tell of its new Node. */
export function isNodeLagging(observed: Observed, view: FleetView): boolean {
  const { member, node, nodeSide } = observed;
  const told = member?.node;
  if (typeof told !== 'object' || !told.since) return false;
  const isBehind = node
    ? !node.ready && told.ready && Date.parse(node.since ?? '') <= Date.parse(told.since)
    : nodeSide.presence === 'absent' && (told.ready || !member?.wasReady);
  return Boolean(isBehind) && isNew(observed, view) && !view.hasElapsed(told.since, NODE_LAG_MS);
}

function isNew({ member, vm }: Observed, view: FleetView): boolean {
  const startedAt = vm?.createdAt ?? member?.startedAt ?? null;
  return startedAt !== null && !view.hasElapsed(startedAt, graceOf('vm-without-node'));
}

function* memberFindings(
  observed: Observed,
  member: MemberDraft,
  view: FleetView,
): Generator<FindingDraft> {
  const { name: subject, node, nodeSide, pool } = observed;
  const about = { subject, object: member.machine };
  if (isVmOverdue(observed, pool)) {
    yield {
      ...about,
      code: 'machine-without-vm',
      since: nodeSide.ready ? null : nodeSide.since,
      message: `Azure has no VM for ${subject}.`,
      evidence: member.providerId,
    };
  }
  if (
    !member.isProviderIdDerived &&
    differOnlyInCase(member.providerId, node?.providerId ?? null)
  ) {
    yield {
      ...about,
      code: 'provider-id-case',
      since: member.provisionedAt,
      message: `${subject} and its Node spell their provider ID differently.`,
      evidence: `${member.providerId}\n${node?.providerId}`,
    };
  }
  if (pool.mayRest && isStopped(observed.vm)) return;
  if (nodeSide.ready === false || (nodeSide.presence === 'absent' && nodeSide.name)) {
    const finding: FindingDraft = {
      ...about,
      code: 'node-not-ready',
      since: nodeSide.since,
      message: `Node ${nodeSide.name} is ${nodeSide.presence === 'absent' ? 'gone' : 'not ready'}.`,
      evidence: nodeSide.message,
    };
    const isExcused =
      isJoining(observed, view) ||
      leavingWithoutMachine(observed, view) ||
      member.findings.some(({ code }) => code === finding.code);
    if (finding.since) yield* afterGrace(view, finding);
    else if (!isExcused) yield* afterGraceFromOnset(view, finding);
  } else if (nodeSide.presence === 'absent') {
    yield* afterGrace(view, {
      ...about,
      code: 'provisioning-stuck',
      since: member.startedAt,
      message: `${subject} has not become a Node.`,
      evidence: member.message,
    });
  }
}

function* joinFindings(
  { member, nodeSide, pool }: Observed,
  vm: AzureVm,
  view: FleetView,
): Generator<FindingDraft> {
  if (vm.power !== 'running' || nodeSide.presence !== 'absent' || nodeSide.name) return;
  // Without a Machine to say that it is leaving, a VM whose Node has just been removed looks the same.
  const mayBeLeaving = (): boolean => pool.changing || pool.hasSpareVms;
  if (!member?.machine && (pool.machineState !== 'not-applicable' || mayBeLeaving())) return;
  yield* afterGrace(view, {
    code: 'vm-without-node',
    subject: member?.machine?.name ?? vm.name,
    object: member?.machine,
    since: vm.createdAt ?? member?.provisionedAt ?? null,
    message: `${vm.name} is running, but no Node has joined.`,
    evidence: vm.error ?? member?.message,
  });
}

function* vmFindings({ member, nodeSide, pool }: Observed, vm: AzureVm): Generator<FindingDraft> {
  const about = { subject: vm.name, object: member?.machine };
  const creating = vm.provisioning === 'Creating';
  if (isStopped(vm) && !creating && !pool.mayRest) {
    yield {
      ...about,
      code: 'vm-stopped',
      since: vm.changedAt ?? (nodeSide.ready ? null : nodeSide.since),
      message: `${nodeSide.name ? `The VM of ${nodeSide.name}` : vm.name} is ${vm.power}.`,
      evidence: `PowerState/${vm.power}`,
      ...(!member?.machine && {
        nextStep:
          "Find who stopped it in Azure's activity log. Then open the node, which says how to start or replace it.",
      }),
    };
  }
  if (vm.provisioning === 'Failed') {
    const failure = { ...about, since: vm.changedAt ?? vm.createdAt, evidence: vm.error };
    const cause = nodeSide.ready ? null : azureCause(vm.name, vm.error);
    const isTold = member?.findings.some(({ code }) => code === cause?.code);
    if (cause && !isTold) yield { ...failure, ...cause };
    yield { ...failure, code: 'vm-failed', message: `Azure failed to provision ${vm.name}.` };
  }

  if (member || creating || pool.machineState !== 'live') return;
  const age = Date.parse(pool.vmsAsOf ?? '') - Date.parse(vm.createdAt ?? '');
  // Old VMs carry no creation time.
  const isNew = age < graceOf('vm-without-machine');
  if (!isNew) {
    yield {
      ...about,
      code: 'vm-without-machine',
      since: vm.createdAt,
      message: `${vm.name} exists in Azure, but no Machine owns it.`,
      evidence: vm.resourceId,
      command: azCompute('delete', vm.resourceId),
    };
  }
}

function* driftFindings({
  member,
  vm,
  pool,
  differences,
  nodeSide: node,
}: Observed): Generator<FindingDraft> {
  if (!member || !differences?.length) return;
  const since = pool.driftSince;
  if (!since) return;
  // A controller that means to replace it will, unless it waits for someone to delete it.
  const isPlanned = differences.includes('template');
  if (isPlanned && (pool.upgrade !== 'needs-roll' || pool.paused)) return;
  const subject = vm?.name ?? member.name;
  const name = node.name ?? subject;
  const outdated = (message: string): FindingDraft => ({
    code: 'vm-outdated',
    subject,
    object: member.machine,
    since,
    message,
    ...(!member.machine && {
      nextStep: 'Nothing is replacing it. Roll the pool to bring it up to date.',
    }),
  });
  const unlike = (has: string, wanted: string | null): FindingDraft =>
    outdated(`${name} ${has}, and the spec says ${wanted}.`);
  if (vm && differences.includes('size')) {
    yield unlike(`is a ${vm.size}`, pool.size);
  } else if (vm && imagesDiffer(vm.image, pool.image)) {
    yield unlike(`runs ${imageLabel(vm.image)}`, imageLabel(pool.image));
  } else if (member.machine && !pool.paused) {
    // Without a Machine, as in AKS, the objects do not show whether an upgrade is running.
    if (differences.includes('version'))
      yield unlike(`runs Kubernetes ${node.version ?? member.version}`, pool.version);
    else if (isPlanned || differences.includes('image'))
      yield outdated(
        `${name} was made from an older ${isPlanned ? 'template' : 'image'} than its pool's.`,
      );
  }
}

/** Since when nothing has been replacing this pool's outdated VMs. Null while something may be. */
export function driftSince(pool: PoolDraft, view: FleetView): string | null {
  const { vms, scaleSet } = pool.vmSide;
  if (pool.changing || pool.members.some((member) => member.deletingSince)) return null;
  // Once the spec has reached Azure, the VM that it surged dates the change better than the last write.
  const applied =
    scaleSet && !sizesDiffer(scaleSet.size, pool.size) && !imagesDiffer(scaleSet.image, pool.image);
  const edits = pool.objects.map((object) => object.editedAt);
  const newestVm = vms
    ? reuse(view, newestOf, vms)
    : reuse(
        view,
        latest,
        pool.members.map((member) => member.startedAt),
      );
  // A new version need not change the scale set, as with a pinned image.
  const isBehind = ({ node }: MemberDraft): boolean =>
    typeof node === 'object' && versionsDiffer(node.version, pool.version);
  const isDated = applied && newestVm && !pool.members.some(isBehind);
  const since = isDated ? newestVm : latest([newestVm, ...edits]);
  return view.hasElapsed(since, graceOf('vm-outdated')) ? since : null;
}

function newestOf(vms: readonly AzureVm[]): string | null {
  return latest(vms.map((vm) => vm.createdAt));
}

export function isStopped(vm: AzureVm | null): boolean {
  return vm?.power === 'stopped' || vm?.power === 'deallocated';
}

export function differOnlyInCase(one: string | null, other: string | null): boolean {
  return one !== other && one?.toLowerCase() === other?.toLowerCase();
}
