import { capitalise } from '../../shared/format/words.ts';

/** Each is a clause, so that it can head a check or follow "Started although". */
const CLAUSES: Partial<Record<string, string>> = {
  'aks-stopped': 'the AKS cluster or pool is stopped',
  'already-changing': 'the pool or its cluster is already changing',
  'approval-needs-sign-in': 'an approval needs sign-in',
  autoscaled: 'the pool is autoscaled',
  'azure-stale': 'Azure is not answering',
  'azure-unread': 'Azure cannot be read',
  'budget-blocks': 'a PodDisruptionBudget allows no eviction',
  'budgets-ignored': 'PodDisruptionBudgets are ignored',
  'budgets-overlap': 'a pod has several PodDisruptionBudgets',
  'budgets-unchecked': 'PodDisruptionBudgets were not checked',
  'canary-keeps-nodes': 'the canary replaces no node',
  'change-present': 'the spec already has the value',
  'change-reaches-others': 'the change would reach other pools',
  'change-refused': 'the change cannot be made',
  'change-unknown': "the change's effect is not known",
  'change-waits': 'Gardener would hold the change back',
  'cluster-missing': 'the Cluster cannot be read',
  'control-plane-behind': 'the control plane must be upgraded first',
  'control-plane-down': 'the control plane is unhealthy',
  'controller-unrecognised': 'this CAPZ release is not supported',
  'controller-version-unknown': "CAPZ's version is not known",
  'count-differs': 'Azure counts a different number of nodes',
  deallocates: 'scaling up might restart an old VM',
  deleting: 'the pool or its cluster is being deleted',
  'etcd-quorum': 'the etcd quorum is at risk',
  failed: 'the pool or its cluster has failed',
  forbidden: 'a permission is missing',
  'force-upgrade': 'AKS may ignore PodDisruptionBudgets',
  frozen: 'Gardener has frozen the pool',
  'gardener-busy': 'Gardener is busy with the Shoot',
  'git-unpaced': 'a change from Git cannot be paused',
  'goal-unmet': 'some pools may not reach the goal',
  'image-current': 'there is no newer image',
  'image-not-pinned': 'the image cannot be pinned',
  'image-pinned': 'a template names its own image',
  'image-unchecked': 'the newest image is not known',
  'instance-protected': 'a VM is protected in Azure',
  'instance-unknown': 'Azure does not list every VM',
  'karpenter-follows': 'Karpenter will replace its own nodes',
  'legacy-controller': 'this CAPZ release is very old',
  'local-data': 'pods will lose their emptyDir data',
  'machines-marked': 'some Machines are marked for deletion',
  'machines-unreadable': 'Machines cannot be read',
  'may-be-replaced': 'a node may be replaced while it is down',
  'no-capacity': 'a pool may have no Ready node for a while',
  'no-drain': 'a node will not be drained',
  'no-own-window': 'a cluster has no maintenance window',
  'no-surge': 'old nodes leave before new ones join',
  'node-unreachable': 'a node cannot be reached',
  'nodes-unchecked': 'the nodes were not checked',
  'not-synced': 'an earlier edit has not been applied',
  'nothing-to-roll': 'there is nothing to roll',
  'option-invalid': 'an option is not valid',
  'option-unused': 'an option has no effect',
  'orphaned-pods': 'some pods have lost their DaemonSet',
  'pace-owned': 'a GitOps tool would undo the pacing',
  paused: 'the pool or its cluster is paused',
  'pool-empty': 'the pool has no nodes',
  'pool-health': 'a pool is not healthy',
  'pool-too-large': 'the pool is too large',
  'pools-left-behind': 'some pools stay on the old version',
  preflight: 'Cluster API may create no new node',
  quota: 'Azure quota may not be enough',
  'quota-unchecked': 'quota was not checked',
  'read-only': 'this server is read-only',
  'records-unavailable': "Rollcall's records cannot be read",
  'releases-edits': 'pending Shoot edits will take effect too',
  'replicas-follow-azure': 'the pool would shrink',
  'roll-scheduled': 'a rollout is already scheduled',
  'roll-scope': 'Crossplane would roll other groups',
  'roll-under-way': 'another roll has the pool',
  'scale-set-failed': 'the scale set has failed',
  'scale-set-missing': 'the scale set does not exist',
  'shoot-unchecked': 'the Shoot was not checked',
  'single-node': 'the pool has only one node',
  'single-node-zone': 'a zone has only one node',
  'single-vms': 'no extra node can be added',
  'skips-minor': 'it would skip a minor version',
  'source-must-follow': 'Terraform or Bicep must be updated too',
  'source-stale': 'an API server is not answering',
  'spare-hosts': 'there may be no spare host',
  'surge-held': 'an earlier roll left an extra node',
  'system-pool-too-small': 'a System pool would be too small',
  'token-dead': 'new nodes could not join',
  'topology-owns-roll': 'a GitOps tool would undo the rollout',
  'unmanaged-pods': 'some pods have no controller to recreate them',
  unsupported: 'Rollcall cannot roll it',
  'upgrade-deferred': 'someone had deferred an upgrade',
  'upgrade-held': 'the upgrade is held',
  'upgrade-pending': 'the pool is waiting for an upgrade',
  'upgrade-unfinished': 'the last upgrade is unfinished',
  'version-not-offered': 'the version is not on offer',
  'version-pinned': 'the image fixes the Kubernetes version',
  'whole-pool-only': 'only the whole pool can be upgraded',
  'workload-unread': 'the Nodes cannot be read',
};

const PASSED: Partial<Record<string, string>> = {
  budgets: 'PodDisruptionBudgets',
  'etcd-quorum': 'etcd quorum',
  'outlasts-window': 'Some pools may run past their window',
  'roll-waits': 'Another roll is waiting',
};

const inWords = (code: string): string => code.replaceAll('-', ' ');

/** The heading of a warning or a refusal. */
export function problemTitle(code: string): string {
  return capitalise(CLAUSES[code] ?? inWords(code));
}

export function passedTitle(code: string): string {
  return PASSED[code] ?? capitalise(inWords(code));
}

/** The warnings that were accepted, as a sentence. Null if there were none. */
export function describeAccepted(codes: string[]): string | null {
  const clauses = codes.map((code) => CLAUSES[code] ?? `the plan warned of "${inWords(code)}"`);
  return codes.length > 0 ? `Started although ${new Intl.ListFormat('en').format(clauses)}.` : null;
}
