import { conditionOf, conditionsOf, failureOf } from './conditions.ts';
import { type FindingDraft, graceOf } from './findings.ts';
import { present } from './json.ts';
import type { FleetObject } from './object.ts';
import type { FleetView } from './view.ts';

// Findings that several providers raise in the same way.

export function mentionsQuota(message: string | null): boolean {
  return /exceed[^.]{0,120}quota|quota[^.]{0,40}exceed/i.test(message ?? '');
}

/** The finding, once it has lasted for its code's grace period. */
export function afterGrace(view: FleetView, finding: FindingDraft): FindingDraft[] {
  return view.hasElapsed(finding.since, graceOf(finding.code)) ? [finding] : [];
}

/** An object that no API server has dated is a manifest. It is not in flux, so it gets no grace. */
export function afterGraceIfDated(view: FleetView, finding: FindingDraft): FindingDraft[] {
  return !finding.since && !finding.object?.createdAt ? [finding] : afterGrace(view, finding);
}

/** A quota refusal or a recorded failure, from the first of these objects that shows one. */
export function failureFindings(
  subject: string,
  objects: readonly (FleetObject | null | undefined)[],
): FindingDraft[] {
  for (const object of present(objects)) {
    const failure = failureOf(object);
    const quota = conditionsOf(object).find(
      ({ health, message }) => health !== 'healthy' && mentionsQuota(message),
    );
    if (!quota && !failure) continue;
    const ready = conditionOf(object, 'Ready');
    const since = quota?.since ?? (ready?.status === 'False' ? ready.since : null);
    const common = { subject, object, since, evidence: quota?.message ?? failure };
    return quota || mentionsQuota(failure)
      ? [{ ...common, code: 'quota-exceeded', message: `Azure has no quota left for ${subject}.` }]
      : [
          {
            ...common,
            code: 'terminal-failure',
            message: `${object.kind} ${object.name} has failed.`,
          },
        ];
  }
  return [];
}

export function pauseFindings(
  view: FleetView,
  object: FleetObject,
  effect: string,
): FindingDraft[] {
  const condition = conditionOf(object, 'Paused');
  return afterGraceIfDated(view, {
    code: 'left-paused',
    subject: object.name,
    object,
    // Without the condition, the last write is the latest that the pause can have begun.
    since: condition?.status === 'True' ? condition.since : object.editedAt,
    message: `${object.kind} ${object.name} is paused: ${effect}.`,
  });
}

export function deletionFindings(view: FleetView, object: FleetObject): FindingDraft[] {
  return afterGrace(view, {
    code: 'deletion-stuck',
    subject: object.name,
    object,
    since: object.deletingSince,
    message: `${object.kind} ${object.name} is still being deleted.`,
    evidence: conditionOf(object, 'Deleting')?.message,
  });
}
