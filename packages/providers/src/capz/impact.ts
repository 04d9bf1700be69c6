import { METADATA } from '../capi/impact.ts';
import { ANNOTATIONS } from '../capi/names.ts';
import { type Edit, ownPools } from '../editing/edit.ts';
import type { ImpactRule } from '../editing/impact.ts';
import { text } from '../core/json.ts';
import { versionOf } from '../core/object.ts';

export const TEMPLATE_IMPACT: ImpactRule[] = [
  ...METADATA,
  {
    paths: ['spec.template.spec'],
    verdict: 'rejected',
    reason:
      'CAPZ refuses changes to a template. Copy it under a new name, and point the pool at the copy.',
  },
];

function rollsItself(edit: Edit): boolean {
  const { before } = edit;
  const countFollowsAzure = ownPools(edit).some(
    ({ draft }) => (draft.object.annotations[ANNOTATIONS.replicasManagedBy] ?? 'false') !== 'false',
  );
  return (
    versionOf(before) !== 'v1alpha3' &&
    text(before, 'spec.orchestrationMode') !== 'Flexible' &&
    !countFollowsAzure
  );
}

export const MACHINE_POOL_IMPACT: ImpactRule[] = [
  ...METADATA,
  {
    paths: ['spec.template.image'],
    when: rollsItself,
    verdict: 'replaces',
    reason: 'CAPZ replaces every instance on the old image.',
  },
  {
    paths: ['spec.template.image'],
    verdict: 'needs-roll',
    reason: 'CAPZ does not roll this kind of pool fully, so instances keep the old image.',
  },
  {
    paths: ['spec.template.vmSize'],
    verdict: 'needs-roll',
    reason: 'CAPZ surges once. The other instances keep the old size.',
  },
  {
    paths: ['spec.template.osDisk', 'spec.template.dataDisks', 'spec.template.vmExtensions'],
    verdict: 'needs-roll',
    reason:
      'It reaches the scale set only with a later image or size change, and existing instances keep the old setting.',
  },
  { paths: ['spec.strategy'], verdict: 'in-place', reason: 'It applies to later rolls.' },
  {
    paths: ['spec.providerIDList'],
    verdict: 'reverted',
    reason: 'CAPZ writes this list from Azure.',
  },
];
