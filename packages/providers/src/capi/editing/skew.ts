import { allowedLag, minorsAhead, parseVersion } from '../../core/versions.ts';
import type { Edit, Violation } from '../../editing/edit.ts';
import { kubernetesVersionOf } from '../fields.ts';

const CONTROL_PLANE = ['spec.version', 'spec.topology.version'];
const WORKERS = 'spec.template.spec.version';

/** Checks a changed Kubernetes version against the rest of its cluster. */
export function skewViolations({ before: object, changes, pools }: Edit): Violation[] {
  return changes.flatMap(({ path, after }): Violation[] => {
    const field = path.join('.');
    if (![...CONTROL_PLANE, WORKERS].includes(field) || typeof after !== 'string') return [];
    const violation = (level: Violation['level'], message: string): Violation[] => [
      { path, level, message },
    ];
    const version = parseVersion(after);
    // AKS picks the patch itself, and this kind passes the version straight on.
    if (!version || (version.patch === null && object.kind !== 'AzureASOManagedControlPlane'))
      return violation('error', `${field} must be a full version, such as v1.33.5.`);
    if (field === WORKERS) {
      const controlPlane = pools[0]?.cluster.version ?? null;
      const ahead = minorsAhead(after, controlPlane) ?? 0;
      if (ahead > 0)
        return violation(
          'error',
          `Nodes at ${after} cannot join a control plane at ${controlPlane}. Upgrade that first.`,
        );
      return -ahead > allowedLag(controlPlane)
        ? violation(
            'warning',
            `${after} is too far behind the control plane at ${controlPlane} to be supported.`,
          )
        : [];
    }
    if ((minorsAhead(after, kubernetesVersionOf(object)) ?? 0) < 0)
      return violation(
        'warning',
        'Kubernetes does not support taking a control plane back a minor version.',
      );
    const stranded = pools.filter(
      ({ draft }) =>
        draft.role === 'worker' && (minorsAhead(after, draft.version) ?? 0) > allowedLag(after),
    );
    return stranded.flatMap(({ draft }) =>
      violation(
        'warning',
        `${draft.name}, at ${draft.version}, would be too far behind. Upgrade it first.`,
      ),
    );
  });
}
