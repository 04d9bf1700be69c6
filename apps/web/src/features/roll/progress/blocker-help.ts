import type { HelpEntry } from '../../../shared/ui/help-link.tsx';

const STATES = { page: 'rolls', anchor: 'states' };
const CLUSTER_API_CHECKS = { page: 'providers/cluster-api-rolls', anchor: 'checks' };

/** The blockers that are not findings. */
export const OWN_ENTRIES: Partial<Record<string, HelpEntry>> = {
  'etcd-quorum': CLUSTER_API_CHECKS,
  preflight: CLUSTER_API_CHECKS,
  'roll-stalled': STATES,
  'workload-unreachable': { page: 'rolls', anchor: 'drains' },
};

export function helpFor(code: string | undefined): HelpEntry {
  return code ? (OWN_ENTRIES[code] ?? { page: 'findings', anchor: code }) : STATES;
}
