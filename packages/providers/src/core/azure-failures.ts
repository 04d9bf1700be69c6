import { factsOf, type FindingDraft } from './findings.ts';

// Azure's errors reach Rollcall as text, quoted by a controller or in a VM's instance view.

type Cause = Pick<FindingDraft, 'code' | 'message' | 'facts'>;

const NO_CAPACITY =
  /\b((?:Zonal)?AllocationFailed|Overconstrained(?:Zonal)?AllocationRequest|SkuNotAvailable)\b|do not have sufficient capacity/;

// CAPZ's extension fails when cloud-init has not left its sentinel file.
const NOT_BOOTSTRAPPED = /CAPZ\.(Linux|Windows)\.Bootstrapping|bootstrapping (process )?failed/;

export function mentionsQuota(message: string | null): boolean {
  return /exceed[^.]{0,120}quota|quota[^.]{0,40}exceed/i.test(message ?? '');
}

/** The quota that a refusal names, with its figures where it gives them. */
export function quotaFacts(message: string): FindingDraft['facts'] {
  const find = (pattern: RegExp): string | undefined => pattern.exec(message)?.[1];
  return factsOf({
    Quota: find(/exceeding approved (.{1,80}?) quota/),
    Region: find(/Location: (\w+)/),
    Limit: find(/Current Limit: (\d+)/),
    'In use': find(/Current Usage: (\d+)/),
    'Limit needed': find(/New Limit Required: (\d+)/),
  });
}

/** Why Azure could not give `subject` a working VM, if the message says. */
export function azureCause(subject: string, message: string | null): Cause | null {
  if (!message) return null;
  if (mentionsQuota(message)) {
    return {
      code: 'quota-exceeded',
      message: `Azure has no quota left for ${subject}.`,
      facts: quotaFacts(message),
    };
  }
  if (NO_CAPACITY.test(message)) {
    return {
      code: 'allocation-failed',
      message: `Azure has no capacity for ${subject}.`,
      facts: factsOf({ 'Azure error': NO_CAPACITY.exec(message)?.[1] }),
    };
  }
  return NOT_BOOTSTRAPPED.test(message)
    ? { code: 'bootstrap-failed', message: `The bootstrap of ${subject} failed.` }
    : null;
}
