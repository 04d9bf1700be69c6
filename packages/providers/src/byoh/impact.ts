import { METADATA } from '../capi/editing/metadata.ts';
import type { ImpactRule } from '../editing/impact.ts';

export const TEMPLATE_IMPACT: ImpactRule[] = [
  ...METADATA,
  {
    paths: ['spec.template'],
    verdict: 'needs-roll',
    reason: 'Only Machines that are created later get it. The hosts now attached stay as they are.',
  },
];
