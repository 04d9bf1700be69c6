import type { Cluster, Finding, Pool, Roll, Source } from '@rollcall/model';

/** As Alertmanager takes it, but for the times. Its labels are its identity, on every replica. */
export interface Alert {
  labels: Record<string, string>;
  annotations: Record<string, string>;
  startsAt?: string | undefined;
  generatorURL: string;
}

export interface Surroundings {
  /** Where people open Rollcall, with no trailing slash. */
  url: string;
  clusterRow(id: string): Cluster | undefined;
  poolRow(id: string): Pool | undefined;
}

type Texts = Record<string, string | null | undefined>;
type Facts = Finding['facts'];

/** A failed roll never clears by itself, so it fires until its pool is rolled again, or for this long. */
export const FAILURE_FIRES_MS = 24 * 3_600_000;
const LONGEST_TEXT = 2000;

export function keyOf({ labels }: Pick<Alert, 'labels'>): string {
  return JSON.stringify(Object.entries(labels).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Receivers render chat markup, in which an object's text could mention a channel or hide a link. */
function plain(text: string): string {
  return text
    .slice(0, LONGEST_TEXT)
    .replaceAll(/[\p{Cc}\p{Bidi_Control}]+/gu, ' ')
    .replaceAll(/<(?=[!@#/a-z])/gi, '‹')
    .replaceAll('](', '] (')
    .toWellFormed();
}

function known(texts: Texts): Record<string, string> {
  return Object.fromEntries(
    Object.entries(texts).flatMap(([name, text]) => (text ? [[name, plain(text)]] : [])),
  );
}

function alertOf(code: string, labels: Texts, annotations: Texts, generatorURL: string): Alert {
  const name = code.replaceAll(/(?:^|-)(\w)/g, (_all, letter: string) => letter.toUpperCase());
  return {
    labels: known({ alertname: `Rollcall${name}`, code, ...labels }),
    annotations: known(annotations),
    generatorURL,
  };
}

function clusterLabels(cluster: Cluster | undefined): Texts {
  return { cluster: cluster?.name, environment: cluster?.environment, team: cluster?.team };
}

function factsOf(facts: Facts | undefined): string | undefined {
  return facts?.map(({ label, value }) => `${label}: ${value}`).join('; ');
}

function pathOf({ instanceId, poolId, clusterId, objectId }: Finding): string {
  if (instanceId) return `nodes/${instanceId}`;
  if (poolId) return `pools/${poolId}`;
  if (clusterId) return `clusters/${clusterId}`;
  return objectId ? `objects/${objectId}` : 'findings';
}

export function findingAlert(finding: Finding, around: Surroundings): Alert {
  const { id, code, severity, namespace, subject, title, clusterId, poolId } = finding;
  const cluster = around.clusterRow(clusterId ?? '');
  const pool = around.poolRow(poolId ?? '')?.name;
  const where = cluster && cluster.name !== subject ? ` in ${cluster.name}` : '';
  const labels = { severity, ...clusterLabels(cluster), namespace, pool, subject, finding: id };
  const annotations = {
    summary: `${title}: ${subject}${where}`,
    description: finding.message,
    evidence: finding.evidence,
    facts: factsOf(finding.facts),
    next_step: finding.nextStep,
  };
  return {
    ...alertOf(code, labels, annotations, `${around.url}/${pathOf(finding)}`),
    startsAt: finding.since ?? undefined,
  };
}

/** `rolls` are newest first. */
export function rollAlerts(rolls: readonly Roll[], around: Surroundings, now: number): Alert[] {
  const rolledSince = new Set<string>();
  return rolls.flatMap((roll) =>
    roll.pools.flatMap((pool) => {
      const { poolId, state, blocker, finishedAt } = pool;
      const isLatest = !rolledSince.has(poolId);
      if (pool.startedAt) rolledSince.add(poolId);
      const isFresh =
        now - Date.parse(finishedAt ?? roll.finishedAt ?? roll.createdAt) < FAILURE_FIRES_MS;
      if (state !== 'blocked' && !(state === 'failed' && isLatest && isFresh)) return [];
      const labels = {
        severity: state === 'failed' ? 'critical' : 'warning',
        ...clusterLabels(around.clusterRow(pool.clusterId)),
        cluster: pool.clusterName,
        namespace: pool.namespace,
        pool: pool.name,
        roll: roll.id,
      };
      const annotations = {
        summary: `Roll ${state}: ${pool.name} in ${pool.clusterName}`,
        description: blocker?.message ?? pool.message,
        evidence: blocker?.evidence,
        facts: factsOf(blocker?.facts),
        next_step: blocker?.nextStep ?? 'Open the roll to see where it stopped.',
        command: blocker?.command,
      };
      return alertOf(`roll-${state}`, labels, annotations, `${around.url}/rolls/${roll.id}`);
    }),
  );
}

/** One for each team and environment that the stage reaches, so that each can be routed. */
export function approvalAlerts(rolls: readonly Roll[], around: Surroundings): Alert[] {
  return rolls
    .filter(({ waitingFor }) => waitingFor === 'approval')
    .flatMap(({ id, user, reason, message, wave, pools }) =>
      pools
        .filter((pool) => pool.wave === wave - 1)
        .map(({ clusterId }) => {
          const { environment, team } = around.clusterRow(clusterId) ?? {};
          const annotations = {
            summary: `A roll waits for approval: ${reason}`,
            description: `${message} ${user} started it.`,
            next_step: 'Open the roll, read the stage, and approve or cancel it.',
          };
          const labels = { severity: 'warning', environment, team, roll: id };
          return alertOf('roll-awaits-approval', labels, annotations, `${around.url}/rolls/${id}`);
        }),
    );
}

export function sourceAlerts(sources: readonly Source[], { url }: Surroundings): Alert[] {
  return sources
    .filter(({ state }) => state === 'stale' || state === 'failed')
    .map(({ kind, name, message, lastSuccessAt }) => {
      const writes: Partial<Record<Source['kind'], string>> = {
        history: 'keep its history',
        alertmanager: `send alerts to ${name}`,
      };
      const hidesRows = !writes[kind];
      const labels = {
        severity: hidesRows ? 'critical' : 'warning',
        source: name,
        source_kind: kind,
      };
      const annotations = {
        summary: `Rollcall cannot ${writes[kind] ?? `read ${name}`}`,
        description: message,
        evidence: lastSuccessAt && `It last answered at ${lastSuccessAt}.`,
        next_step: `Open Connections, or run rollcall doctor.${hidesRows ? ' Until it is back, its earlier alerts go on firing and no new one can be raised.' : ''}`,
      };
      return alertOf('source-lost', labels, annotations, `${url}/sources`);
    });
}
