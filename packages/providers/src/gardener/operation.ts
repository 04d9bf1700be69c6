import { mentionsQuota, quotaFacts } from '../core/azure-failures.ts';
import { afterGrace } from '../core/common-findings.ts';
import type { FindingDraft } from '../core/findings.ts';
import {
  count,
  flag,
  list,
  present,
  record,
  text,
  texts,
  time,
  unique,
} from '@rollcall/model/json';
import type { FleetObject } from '../core/object.ts';
import { earliest, HOUR, latest, MINUTE } from '../core/time.ts';
import type { FleetView } from '../core/view.ts';
import type { ShootObjects } from './gather.ts';
import { shootIn } from './identity.ts';

/** The last operation of a Shoot or an extension object. */
export interface Operation {
  type: string;
  state: string | null;
  progress: number | null;
  description: string | null;
  updatedAt: string | null;
  /** When this round of attempts began. Only a Shoot says. */
  startedAt: string | null;
  errors: string[];
  codes: string[];
}

const RETRY_GRACE_MS = 15 * MINUTE;
const CREATION_GRACE_MS = 30 * MINUTE;
// A Machine that has not joined in 20 minutes is replaced, so something moves sooner than this.
const STANDSTILL_MS = 30 * MINUTE;
// Without the Machines, only its length tells a stuck rollout from a slow one.
const UNSEEN_WAIT_MS = 2 * HOUR;
const SILENCE_MS = HOUR;
// The Worker's words when no Machine has failed.
const ONLY_WAITING =
  /waiting until (machines are available|all old machines are drained|\d+ old machines are updated|all machines have been hibernated|the following machine resources have been deleted)|unwanted machine deployment \S+ still exists/i;
const RETRY = 'annotate the Shoot with gardener.cloud/operation=retry';

export function operationOf(holder: unknown): Operation | null {
  const operation = record(holder, 'status.lastOperation');
  if (!operation) return null;
  const errors = [...list(holder, 'status.lastErrors'), record(holder, 'status.lastError')];
  return {
    type: text(operation, 'type') ?? 'Operation',
    state: text(operation, 'state'),
    progress: count(operation, 'progress'),
    description: text(operation, 'description'),
    updatedAt: time(operation, 'lastUpdateTime'),
    startedAt: time(holder, 'status.retryCycleStartTime'),
    errors: present(errors.map((error) => text(error, 'description'))),
    codes: unique(errors.flatMap((error) => texts(error, 'codes'))),
  };
}

/** Each new attempt goes back to Processing, with the last one's errors still listed. */
export function hasErred(operation: Operation | null): boolean {
  const { state, errors = [] } = operation ?? {};
  return state === 'Error' || (state === 'Processing' && errors.length > 0);
}

/** The Worker calls five minutes of waiting an error, and Gardener retries while the machines go on. */
export function isWaitingForMachines(operation: Operation | null): boolean {
  if (!operation || !hasErred(operation) || operation.codes.length > 0) return false;
  const causes = causesOf(operation);
  return causes.length > 0 && causes.every((cause) => ONLY_WAITING.test(cause));
}

/** After an error that is more than a wait. */
export function isRetrying(operation: Operation | null): boolean {
  return hasErred(operation) && !isWaitingForMachines(operation);
}

function causesOf({ errors, description }: Operation): string[] {
  return errors.length > 0 ? errors : present([description]);
}

export function operationFindings(
  objects: ShootObjects,
  name: string,
  view: FleetView,
): FindingDraft[] {
  const { original, cluster, infrastructure, worker, controlPlane } = objects;
  const defining = original ?? cluster;
  // A Shoot repeats its extensions' errors, but the seed's copy of it can lag.
  const holders = original ? [original] : present([cluster, infrastructure, worker, controlPlane]);
  const failures = holders.map((holder) =>
    failureFindings(holder, holder === defining ? name : `${holder.kind} ${holder.name}`, view),
  );
  const failure = failures.find((findings) => findings.length > 0) ?? [];
  if (!defining) return failure;
  return [
    ...failure,
    ...(failure.length === 0 ? slowFindings(objects, defining, name, view) : []),
    ...afterGrace(view, {
      code: 'deletion-stuck',
      subject: name,
      since: time(objects.shoot, 'deletingSince', 'metadata.deletionTimestamp'),
      message: `Shoot ${name} is still being deleted.`,
      evidence: operationOf(objects.shoot)?.description,
      nextStep: 'Its last operation names the step that the deletion is waiting for.',
    }),
  ];
}

function failureFindings(object: FleetObject, subject: string, view: FleetView): FindingDraft[] {
  const operation = operationOf(shootIn(object));
  const gaveUp = operation?.state === 'Failed';
  if (!operation || !(gaveUp || isRetrying(operation))) return [];
  const { type, codes, startedAt, updatedAt } = operation;
  const evidence = [...codes, ...causesOf(operation)].join('\n');
  const about = { subject, object, evidence: evidence || null, since: startedAt ?? updatedAt };
  const quota = codes.includes('ERR_INFRA_QUOTA_EXCEEDED') || mentionsQuota(evidence);
  return present<FindingDraft>([
    quota && {
      ...about,
      code: 'quota-exceeded',
      message: `The cloud has no quota left for ${subject}.`,
      facts: quotaFacts(evidence),
      nextStep: "Request more quota in this region, or lower the pools' minimums and maximums.",
    },
    gaveUp && {
      ...about,
      code: 'operation-failed',
      since: updatedAt,
      message: `${type} of ${subject} failed, and Gardener has stopped trying.`,
      nextStep: `Fix the cause in the message, then ${RETRY}.`,
    },
    !gaveUp &&
      !quota &&
      view.hasElapsed(about.since, RETRY_GRACE_MS) && {
        ...about,
        code: 'operation-failed',
        severity: 'warning',
        title: 'Operation failing',
        message: `${type} of ${subject} keeps failing.`,
        nextStep: 'Fix the cause in the message. Gardener is still retrying.',
      },
  ]);
}

function slowFindings(
  objects: ShootObjects,
  defining: FleetObject,
  subject: string,
  view: FleetView,
): FindingDraft[] {
  return [
    ...creationFindings(defining, subject, view),
    ...standstillFindings(objects, subject, view),
    ...silenceFindings(objects, subject, view),
  ].slice(0, 1);
}

/** The gardenlet reports each step, so an operation that says nothing for long has been dropped. */
function silenceFindings(
  { original }: ShootObjects,
  subject: string,
  view: FleetView,
): FindingDraft[] {
  const operation = operationOf(original);
  if (!original || !operation || original.deletingSince || hasErred(operation)) return [];
  const isSwitching =
    Boolean(flag(original, 'spec.hibernation.enabled')) !==
    Boolean(flag(original, 'status.hibernated'));
  // A dump without managed fields does not say when hibernation was asked for.
  if (operation.state === 'Succeeded' && !(isSwitching && original.writers.length > 0)) return [];
  const since = latest([operation.updatedAt, isSwitching ? original.editedAt : null]);
  if (!view.hasElapsed(since, SILENCE_MS)) return [];
  return [
    {
      code: 'no-progress',
      subject,
      since,
      message: `Gardener has work to do on ${subject}, and has reported nothing for an hour.`,
      evidence: present([`${operation.type} ${operation.state}`, operation.description]).join(': '),
      nextStep: "Check that the gardenlet of the shoot's seed is running, and read its log.",
    },
  ];
}

/** Gardener is waiting for machines, and none comes or goes. One that is draining has its own finding. */
function standstillFindings(
  { shoot, original, worker, machines }: ShootObjects,
  subject: string,
  view: FleetView,
): FindingDraft[] {
  const operation = operationOf(original ?? worker);
  if (!operation || !isWaitingForMachines(operation)) return [];
  if (machines.some(({ deletingSince }) => deletingSince)) return [];
  const isSeen = machines.length > 0;
  const since = latest([
    operationOf(shoot)?.startedAt ?? null,
    ...machines.map(({ createdAt }) => createdAt),
  ]);
  if (!view.hasElapsed(since, isSeen ? STANDSTILL_MS : UNSEEN_WAIT_MS)) return [];
  return [
    {
      code: 'operation-failed',
      severity: 'warning',
      title: 'Still waiting for machines',
      subject,
      since,
      message: `Gardener is waiting for the machines of ${subject}${isSeen ? ', and none is being replaced' : ''}.`,
      evidence: causesOf(operation).join('\n'),
      nextStep: isSeen
        ? "Check that the shoot's machine-controller-manager is running, and read its log."
        : "Connect the shoot's seed to see whether its Machines are still being replaced.",
    },
  ];
}

function creationFindings(object: FleetObject, subject: string, view: FleetView): FindingDraft[] {
  const shoot = shootIn(object);
  const operation = operationOf(shoot);
  if (operation?.type !== 'Create' || operation.state === 'Succeeded') return [];
  const createdAt = time(shoot, 'createdAt', 'metadata.creationTimestamp');
  const since = operation.startedAt ?? earliest([createdAt, operation.updatedAt]);
  if (!view.hasElapsed(since, CREATION_GRACE_MS)) return [];
  return [
    {
      code: 'provisioning-stuck',
      subject,
      since,
      message: `Shoot ${subject} is still being created.`,
      evidence: operation.description,
      nextStep: 'Its last operation names the step that the creation is waiting for.',
    },
  ];
}
