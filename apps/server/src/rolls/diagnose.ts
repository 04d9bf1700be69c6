import type { Blocker, Finding, RollInstance } from '@rollcall/model';
import {
  FAILS_REPLACEMENT,
  FINDING_TYPES,
  type FindingDraft,
  HOLDS_POOL,
  type ProjectedPool,
  titleOf,
} from '@rollcall/providers';
import { blockedBy, type Verdict } from './verdict.ts';

/** These name a cause, so a roll quotes them long before they would be findings. */
const EARLY = new Set(['deletion-hook', 'preflight-failed', 'no-spare-host']);
const EARLY_AFTER_MS = 30_000;

type Cause = Pick<
  Finding,
  'code' | 'title' | 'since' | 'message' | 'evidence' | 'facts' | 'nextStep'
>;

/** What is holding up the originals that are leaving and their replacements, if anything says. */
export function diagnose(
  pool: ProjectedPool,
  instances: readonly RollInstance[],
  now: number,
): Verdict | null {
  const { draft, findings } = pool;
  const moving = new Map(
    instances
      .filter(({ stage }) => stage !== 'old' && stage !== 'gone')
      .map(({ name, stage }) => [name, stage]),
  );
  const names = new Map([...moving.keys()].map((name) => [pool.byMember.get(name)?.id, name]));
  const due = findings
    .map((finding) => ({ finding, name: names.get(finding.instanceId ?? '') ?? null }))
    .filter(({ finding: { instanceId, severity, code }, name }) =>
      instanceId ? name && severity !== 'info' : severity === 'critical' || HOLDS_POOL.has(code),
    );
  // An original that was broken all along says nothing of its replacement.
  const fatal = due.find(
    ({ finding, name }) =>
      FAILS_REPLACEMENT.has(finding.code) && moving.get(name ?? '') !== 'draining',
  );
  if (fatal) return { ...blockedBy(toBlocker(pool, fatal.finding, fatal.name)), isFatal: true };
  if (due[0]) return blockedBy(toBlocker(pool, due[0].finding, due[0].name));

  const young = [
    ...draft.members
      .filter(({ name }) => moving.has(name))
      .flatMap(({ name, findings: own }) => own.map((finding) => ({ name, finding }))),
    ...draft.findings.map((finding) => ({ name: null, finding })),
  ].find(
    ({ finding }) => isTelling(finding) && now - Date.parse(finding.since ?? '') > EARLY_AFTER_MS,
  );
  return young ? blockedBy(toBlocker(pool, causeOf(young.finding), young.name)) : null;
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

export function toBlocker(
  { draft, byMember }: ProjectedPool,
  cause: Cause,
  instance: string | null,
): Blocker {
  const { code, title, since, message, evidence, facts, nextStep } = cause;
  const { type, name, namespace } =
    draft.members.find((member) => member.name === instance)?.machine ?? draft.object;
  const budget = facts.find(({ label }) => label === 'PodDisruptionBudget')?.value.split('/');
  return {
    code,
    title,
    instance,
    node: byMember.get(instance ?? '')?.node.name ?? null,
    since,
    message,
    evidence: evidence?.slice(0, 2000) ?? null,
    facts,
    nextStep,
    command: budget
      ? describeCommand('pdb', budget[0], budget[1])
      : describeCommand(type.split('/').reverse().join('.').toLowerCase(), namespace, name),
  };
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
