import type { Blocker, Finding, Instance, RollInstance } from '@rollcall/model';
import {
  controllerOf,
  FAILS_REPLACEMENT,
  FINDING_TYPES,
  type FindingDraft,
  type FleetObject,
  HOLDS_POOL,
  type ProjectedCluster,
  type ProjectedPool,
  titleOf,
} from '@rollcall/providers';
import { isDeadly } from '@rollcall/providers/mending';
import { stillMoving } from './progress.ts';
import { blockedBy, type RollStatus } from './status.ts';

/** These name a cause, so a roll quotes them long before they would be findings. */
const EARLY = new Set(['deletion-hook', 'preflight-failed', 'no-spare-host']);
const EARLY_AFTER_MS = 30_000;

type Cause = Omit<Blocker, 'instance' | 'node' | 'command'>;

/** What is holding up the originals that are leaving and their replacements, if anything says. */
export function diagnose(
  pool: ProjectedPool,
  instances: readonly RollInstance[],
  now: number,
): RollStatus | null {
  const { draft, findings } = pool;
  const moving = new Map(
    instances
      .filter(({ stage }) => stage !== 'old' && stage !== 'gone')
      .map(({ name, stage }) => [name, stage]),
  );
  const rows = pool.instances.filter(({ name }) => moving.has(name));
  const rowOf = ({ instanceId }: Finding): Instance | undefined =>
    rows.find(({ id }) => id === instanceId);
  const due = findings.filter((finding) => {
    const { instanceId, severity, code } = finding;
    if (!instanceId) return severity === 'critical' || HOLDS_POOL.has(code);
    const row = rowOf(finding);
    // What an original died of neither holds it up, nor says anything of its replacement.
    return row && severity !== 'info' && !(moving.get(row.name) === 'draining' && isDeadly(code));
  });
  const fatal = due.find(({ code }) => FAILS_REPLACEMENT.has(code));
  if (fatal) return { ...blockedBy(toBlocker(pool, fatal, rowOf(fatal))), isFatal: true };
  if (due[0]) return blockedBy(toBlocker(pool, due[0], rowOf(due[0])));

  const young = [
    ...draft.members
      .filter(({ name }) => moving.has(name))
      .flatMap(({ name, findings: own }) => own.map((finding) => ({ name, finding }))),
    ...draft.findings.map((finding) => ({ name: null, finding })),
  ].find(
    ({ finding }) => isTelling(finding) && now - Date.parse(finding.since ?? '') > EARLY_AFTER_MS,
  );
  if (!young) return null;
  const row = rows.find(({ name }) => name === young.name);
  return blockedBy(toBlocker(pool, causeOf(young.finding), row));
}

export const STALL_MINUTES = 30;

/** For a pool that has made no progress since then, and has no finding to explain it. */
export function stall(pool: ProjectedPool, instances: RollInstance[], since: string): Blocker {
  const message = `No node of ${pool.row.name} has been removed or become Ready for ${STALL_MINUTES} minutes.`;
  const cause = { code: 'roll-stalled', title: 'No progress', since, message, facts: [] };
  const nextStep = `Read the pool's conditions and events, and check that ${controllerOf(pool.row)} is working on it.`;
  return toBlocker(pool, { ...cause, evidence: stillMoving(pool, instances), nextStep }, undefined);
}

/** Someone's pause on the pool or its cluster, however recent. */
export function pauseOn(pool: ProjectedPool & { cluster?: ProjectedCluster }): Blocker | undefined {
  const pause = [...pool.draft.findings, ...(pool.cluster?.draft.findings ?? [])].find(
    ({ code }) => code === 'left-paused',
  );
  return pause && { ...toBlocker(pool, causeOf(pause), undefined), title: 'Paused' };
}

/** The pause of a roll that waits for its window does not hold up a repair. */
export function withoutPause(pool: ProjectedPool): ProjectedPool {
  return { ...pool, findings: pool.findings.filter(({ code }) => code !== 'left-paused') };
}

function isTelling({ code, facts = [] }: FindingDraft): boolean {
  if (code === 'drain-blocked') return facts.some(({ label }) => label === 'PodDisruptionBudget');
  // The control plane's own hook is part of every deletion.
  return EARLY.has(code) && !facts.some(({ value }) => value.endsWith('/kcp-cleanup'));
}

function causeOf(finding: FindingDraft): Cause {
  const { code, since, message, evidence = null, facts = [] } = finding;
  const nextStep = finding.nextStep ?? FINDING_TYPES[code].nextStep;
  return { code, title: titleOf(finding), since, message, evidence, facts, nextStep };
}

export function toBlocker(pool: ProjectedPool, cause: Cause, row: Instance | undefined): Blocker {
  const { code, title, since, message, evidence, facts, nextStep } = cause;
  const budget = facts.find(({ label }) => label === 'PodDisruptionBudget')?.value.split('/');
  return {
    code,
    title,
    instance: row?.name ?? null,
    node: row?.node.name ?? null,
    since,
    message,
    evidence,
    facts,
    nextStep,
    command: budget
      ? describeCommand('pdb', budget[0], budget[1])
      : describeObject(subjectOf(pool, row?.name)),
  };
}

/** The object that a blocker's command describes. Undefined where that is in the workload cluster. */
export function describedObject(pool: ProjectedPool, blocker: Blocker): FleetObject | undefined {
  const object = subjectOf(pool, blocker.instance);
  return describeObject(object) === blocker.command ? object : undefined;
}

function subjectOf({ draft }: ProjectedPool, instance: string | null | undefined): FleetObject {
  return draft.members.find(({ name }) => name === instance)?.machine ?? draft.object;
}

function describeObject({ type, namespace, name }: FleetObject): string | null {
  return describeCommand(type.split('/').reverse().join('.').toLowerCase(), namespace, name);
}

/** Null for names that a shell could take for more than names. */
function describeCommand(
  resource: string,
  namespace: string | null | undefined,
  name: string | undefined,
): string | null {
  const words = [resource, name, ...(namespace ? [namespace] : [])];
  if (!words.every((word) => /^\w[\w.-]*$/.test(word ?? ''))) return null;
  return `kubectl${namespace ? ` -n ${namespace}` : ''} describe ${resource} ${name}`;
}
