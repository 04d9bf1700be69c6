import type { Finding, Health, Severity } from '@rollcall/model';
import type { FleetObject } from './object.ts';
import { HOUR, MINUTE } from './time.ts';

/** A row's health, and the few words that say why. */
export interface HealthSummary {
  health: Health;
  summary: string | null;
}

interface FindingType {
  title: string;
  severity: Severity;
  /** How long it must have lasted, so that a healthy scale-up or roll raises nothing. */
  graceMs: number;
  nextStep: string;
}

/** Root causes come before their symptoms: an instance is summarised by its first finding here. */
export const FINDING_TYPES = {
  'api-server-unreachable': {
    title: 'API server unreachable',
    severity: 'critical',
    graceMs: 2 * MINUTE,
    nextStep:
      "Check the control plane's machines, its load balancer and the network path to it. Until it answers, nothing is known of its Nodes.",
  },
  'control-plane-down': {
    title: 'Control plane unavailable',
    severity: 'critical',
    graceMs: 2 * MINUTE,
    nextStep:
      'Repair the etcd members or components that the message names. Delete no control-plane Machine until etcd has its quorum.',
  },
  'quota-exceeded': {
    title: 'Azure quota exceeded',
    severity: 'critical',
    graceMs: 0,
    nextStep: 'Request more quota for this size in this region, or lower the replica count.',
  },
  'allocation-failed': {
    title: 'Azure has no capacity',
    severity: 'critical',
    graceMs: 0,
    nextStep: 'Choose another size or zone, or wait for capacity. More quota does not help.',
  },
  'bootstrap-failed': {
    title: 'Bootstrap failed',
    severity: 'critical',
    graceMs: 0,
    nextStep:
      'Read the boot log or /var/log/cloud-init-output.log. Fix the image, the bootstrap config or the path to the API server, then replace the node.',
  },
  'no-spare-host': {
    title: 'No spare host',
    severity: 'warning',
    graceMs: 2 * MINUTE,
    nextStep: "Register a host that matches the pool's selector, or lower the replica count.",
  },
  'machine-without-vm': {
    title: 'Machine with no VM',
    severity: 'critical',
    graceMs: 5 * MINUTE,
    nextStep: "Find who removed the VM in Azure's activity log, then open the node and replace it.",
  },
  'vm-stopped': {
    title: 'VM stopped',
    severity: 'critical',
    graceMs: 0,
    nextStep:
      "Find who stopped it in Azure's activity log. Then open the node, and start the VM if that is offered, or replace the node.",
  },
  'vm-without-node': {
    title: 'Running VM, no Node',
    severity: 'critical',
    graceMs: 15 * MINUTE,
    nextStep: "Read the VM's boot log, then replace it. It has no pods to drain.",
  },
  'vm-failed': {
    title: 'VM failed',
    severity: 'critical',
    graceMs: 0,
    nextStep: "Fix the cause in Azure's message, then replace the node.",
  },
  'terminal-failure': {
    title: 'Controller gave up',
    severity: 'critical',
    graceMs: 0,
    nextStep:
      'Fix the cause in the message. The failure does not clear by itself: the object must be replaced.',
  },
  'operation-failed': {
    title: 'Operation failed',
    severity: 'critical',
    graceMs: 0,
    nextStep: 'Fix the cause in the message, then retry the operation.',
  },
  'drain-blocked': {
    title: 'Drain blocked',
    severity: 'warning',
    graceMs: 5 * MINUTE,
    nextStep:
      'Make the pods named in the message evictable, usually by getting enough replicas ready for their PodDisruptionBudget.',
  },
  'deletion-hook': {
    title: 'Held by a deletion hook',
    severity: 'warning',
    graceMs: 10 * MINUTE,
    nextStep:
      'Check the controller that owns the hook. The deletion goes on once that controller removes its annotation.',
  },
  'preflight-failed': {
    title: 'Held by a preflight check',
    severity: 'warning',
    graceMs: 30 * MINUTE,
    nextStep: 'Fix the cause in the message. Cluster API checks again by itself.',
  },
  'deletion-stuck': {
    title: 'Deletion stuck',
    severity: 'warning',
    graceMs: 30 * MINUTE,
    nextStep:
      'Look for a finalizer, a volume that will not detach, or an error from the infrastructure controller.',
  },
  'provider-id-case': {
    title: 'Provider IDs differ in case',
    severity: 'warning',
    graceMs: 0,
    nextStep:
      'Cluster API compares provider IDs exactly. Use a lower-case resource group name, or upgrade the provider.',
  },
  'provisioning-stuck': {
    title: 'Provisioning stuck',
    severity: 'warning',
    graceMs: 20 * MINUTE,
    nextStep: "Read its conditions and the infrastructure controller's log.",
  },
  'node-not-ready': {
    title: 'Node not ready',
    severity: 'warning',
    graceMs: 5 * MINUTE,
    nextStep: 'Check the kubelet and its network. If it does not recover, replace the node.',
  },
  'condition-failing': {
    title: 'Failing condition',
    severity: 'warning',
    graceMs: 5 * MINUTE,
    nextStep:
      "Fix the cause in the message. If it names none, read the log of the object's controller.",
  },
  'no-progress': {
    title: 'No progress',
    severity: 'warning',
    graceMs: 30 * MINUTE,
    nextStep:
      "Read the newest Machine's conditions and boot log. If there is no new Machine, read the controller's log.",
  },
  'pool-short': {
    title: 'Short of ready nodes',
    severity: 'warning',
    graceMs: 15 * MINUTE,
    nextStep: 'No condition gives a cause. Read the activity log in Azure.',
  },
  'vm-without-machine': {
    title: 'VM with no Machine',
    severity: 'warning',
    graceMs: 10 * MINUTE,
    nextStep:
      'Nothing manages this VM, and it is billed. Drain its Node if it has one, then delete it in Azure.',
  },
  'vm-outdated': {
    title: 'VM differs from its spec',
    severity: 'warning',
    graceMs: 10 * MINUTE,
    nextStep:
      'Nothing is replacing it. Replace the node to bring it up to date. If there are several, replace one at a time.',
  },
  'certificate-expiring': {
    title: 'Certificates expiring',
    severity: 'warning',
    graceMs: 0,
    nextStep: 'Roll the control plane, which issues new certificates.',
  },
  'scale-set-without-pool': {
    title: 'Scale set with no pool',
    severity: 'warning',
    graceMs: 15 * MINUTE,
    nextStep:
      'Nothing manages this scale set, and it is billed. Drain its Nodes, then delete it in Azure.',
  },
  'remediation-halted': {
    title: 'Remediation halted',
    severity: 'warning',
    graceMs: 2 * MINUTE,
    nextStep:
      'Too many Machines are unhealthy for the MachineHealthCheck to replace any. Look for a shared cause.',
  },
  'reference-missing': {
    title: 'Reference missing',
    severity: 'warning',
    graceMs: 5 * MINUTE,
    nextStep: 'Create the missing object, or point the reference at one that exists.',
  },
  'version-skew': {
    title: 'Version skew',
    severity: 'warning',
    graceMs: 0,
    nextStep: "Bring the pool's Kubernetes version into the range that its control plane supports.",
  },
  'host-orphaned': {
    title: 'Host orphaned',
    severity: 'warning',
    graceMs: 10 * MINUTE,
    nextStep:
      'The host stays claimed until its agent releases it. Check that the agent is running.',
  },
  'not-synced': {
    title: 'Not synced',
    severity: 'warning',
    graceMs: 5 * MINUTE,
    nextStep: 'The spec is not reaching the cloud. Fix the cause in the message.',
  },
  'roll-hits-whole-cluster': {
    title: 'An edit would roll the whole cluster',
    severity: 'warning',
    graceMs: 0,
    nextStep: "Add this group's id to updatePolicy.rollConfig.vngIds.",
  },
  'surge-left': {
    title: 'Surge left behind',
    severity: 'warning',
    graceMs: 0,
    nextStep:
      'Set the replica count back to what it was, and remove the rollcall/surged-from annotation.',
  },
  'version-unsupported': {
    title: 'Kubernetes out of support',
    severity: 'info',
    graceMs: 0,
    nextStep:
      'It gets no security fixes. Upgrade the control plane and then its pools, one minor version at a time.',
  },
  'rollout-held': {
    title: 'Rollout held',
    severity: 'info',
    graceMs: 0,
    nextStep:
      "Roll the pool to finish. Or restore the AzureMachinePool's maxSurge and maxUnavailable from its rollcall/held-pace annotation, and remove the annotation.",
  },
  'left-paused': {
    title: 'Left paused',
    severity: 'info',
    graceMs: HOUR,
    nextStep: 'Resume it if the pause is no longer needed.',
  },
} as const satisfies Record<string, FindingType>;

export type FindingCode = keyof typeof FINDING_TYPES;

/** A replacement that has one of these will not come right, so its roll has failed. */
export const FAILS_REPLACEMENT: ReadonlySet<string> = new Set<FindingCode>([
  'bootstrap-failed',
  'terminal-failure',
  'vm-failed',
  'vm-without-node',
  'vm-stopped',
  'machine-without-vm',
]);

/** On a pool or its cluster, these explain a roll that stands still, whatever their severity. */
export const HOLDS_POOL: ReadonlySet<string> = new Set<FindingCode>([
  'quota-exceeded',
  'allocation-failed',
  'bootstrap-failed',
  'terminal-failure',
  'operation-failed',
  'preflight-failed',
  'reference-missing',
  'not-synced',
  'left-paused',
]);

/** These are true of something that works, so they explain no failing condition. */
const BESIDE_THE_POINT: ReadonlySet<string> = new Set<FindingCode>([
  'vm-without-machine',
  'vm-outdated',
  'certificate-expiring',
  'scale-set-without-pool',
  'remediation-halted',
  'version-skew',
  'version-unsupported',
  'roll-hits-whole-cluster',
  'rollout-held',
  'left-paused',
]);

export interface FindingDraft {
  code: FindingCode;
  /** With the code, this identifies the finding within its instance, pool or cluster. */
  subject: string;
  object?: FleetObject | null | undefined;
  since: string | null;
  message: string;
  evidence?: string | null | undefined;
  facts?: Finding['facts'];
  /** It is true, but too young to report. A roll that stands still may quote it all the same. */
  inGrace?: true;
  /** In place of the code's own. */
  title?: string;
  severity?: Severity;
  nextStep?: string;
  command?: string | null;
}

/** Those whose grace period is over. */
export function due(findings: readonly FindingDraft[]): FindingDraft[] {
  return findings.filter(({ inGrace }) => !inGrace);
}

/** It could be why something is not ready. */
export function isCause({ code }: { code: string }): boolean {
  return !BESIDE_THE_POINT.has(code);
}

/** Those that are due, and could be why something is not ready. */
export function causes(findings: readonly FindingDraft[]): FindingDraft[] {
  return due(findings).filter(isCause);
}

/** Facts by label, without those that have no value. */
export function factsOf(values: Record<string, string | null | undefined>): Finding['facts'] {
  return Object.entries(values).flatMap(([label, value]) => (value ? [{ label, value }] : []));
}

export function graceOf(code: FindingCode): number {
  return FINDING_TYPES[code].graceMs;
}

export function severityOf(finding: FindingDraft): Severity {
  return finding.severity ?? FINDING_TYPES[finding.code].severity;
}

export function titleOf(finding: FindingDraft): string {
  return finding.title ?? FINDING_TYPES[finding.code].title;
}
