import {
  due,
  type FindingDraft,
  type HealthSummary,
  isCause,
  severityOf,
} from '../core/findings.ts';
import type { PoolDraft } from '../core/draft.ts';
import { allowedLag, minorsAhead } from '../core/versions.ts';
import type { FleetView } from '../core/view.ts';
import type { Activity } from './condition-findings.ts';
import type { FailingCondition } from './failing-conditions.ts';
import { callInstances, type RollCall, type TroubledInstance } from './instances.ts';
import { type Counts, judgePool, outageFinding, shortFindings } from './pool-health.ts';
import { poolActivity, stallFindings, standstillFindings } from './progress.ts';
import type { ClusterSetting } from './situation.ts';
import { asCritical, judgePoolConditions } from './unexplained-conditions.ts';

// A pool is judged in two steps, because its cluster's own findings, which need to know what the
// pools are doing, can explain what is wrong with it.

export const BEING_DELETED: HealthSummary = { health: 'rolling', summary: 'Being deleted' };

export interface CalledPool {
  draft: PoolDraft;
  /** The failing conditions of its own objects. */
  failing: readonly FailingCondition[];
  rollCall: RollCall;
  activity: Activity;
}

export function callPool(
  { draft: given, failing }: Pick<CalledPool, 'draft' | 'failing'>,
  cluster: ClusterSetting,
  view: FleetView,
): CalledPool {
  const draft = {
    ...given,
    paused: given.paused || cluster.paused,
    findings: [...given.findings, ...skewFindings(given, cluster.version)],
  };
  const rollCall = callInstances(cluster, draft, view);
  return { draft, failing, rollCall, activity: poolActivity(cluster, draft, rollCall, failing) };
}

/** Its verdict, and its findings with those that the verdict calls for. */
export function assessPool(
  cluster: ClusterSetting,
  { draft: known, failing, rollCall, activity }: CalledPool,
  counts: Counts,
  clusterCauses: readonly FindingDraft[],
  view: FleetView,
): { draft: PoolDraft; troubled: TroubledInstance[]; verdict: HealthSummary } {
  const { isDeleting, isUnreachable } = cluster;
  const { troubled } = rollCall;
  const { meanwhile, findings: judged } = judgePoolConditions(
    cluster,
    known,
    failing,
    troubled,
    activity,
    clusterCauses,
    view,
  );
  const isDown = counts.ready === 0 && (known.desired ?? 0) > 0;
  const grade = (one: FindingDraft): FindingDraft => (isDown ? asCritical(one) : one);
  const draft = { ...known, findings: [...known.findings, ...judged].map(grade) };
  const isExplained =
    isDeleting ||
    isUnreachable ||
    clusterCauses.length > 0 ||
    draft.findings.some(isCause) ||
    troubled.some(({ findings }) => findings.some(isCause));
  if (!isExplained)
    draft.findings.push(...stallFindings(cluster, draft, activity, view).map(grade));
  const isBeingMade = cluster.status?.health === 'rolling' && clusterCauses.length === 0;
  const judge = (): HealthSummary =>
    judgePool(draft, rollCall, counts, { meanwhile, isBeingMade }, view);
  let verdict = judge();
  if (verdict.health === 'rolling' && !isExplained && !draft.paused) {
    const stuck = standstillFindings(cluster, draft, verdict, activity, view).map(grade);
    draft.findings.push(...stuck);
    if (stuck.length > 0) verdict = judge();
  }
  const reported = [draft, ...troubled].flatMap(({ findings }) => due(findings));
  const isReported = reported.some((one) => severityOf(one) !== 'info');
  if (isDeleting && !isReported) return { draft, troubled, verdict: BEING_DELETED };
  if (!isExplained && !isReported && !meanwhile)
    draft.findings.push(...shortFindings(cluster, draft, rollCall, counts, verdict, view));
  const severities = [...reported, ...clusterCauses].map(severityOf);
  if (verdict.health !== 'failed' || severities.includes('critical'))
    return { draft, troubled, verdict };
  // Having no nodes is the aim of a deletion.
  if (isDeleting || draft.object.deletingSince)
    return { draft, troubled, verdict: { ...verdict, health: 'degraded' } };
  if (severities.includes('warning') && !reported.some(isCause))
    draft.findings.push(outageFinding(draft));
  return { draft: withCriticalCauses(draft), troubled: troubled.map(withCriticalCauses), verdict };
}

/** A pool with nothing ready is failed, and `report --fail-on critical` must agree with it. */
function withCriticalCauses<Row extends { findings: FindingDraft[] }>(row: Row): Row {
  const raise = (one: FindingDraft): FindingDraft =>
    isCause(one) ? { ...one, severity: 'critical' } : one;
  return { ...row, findings: row.findings.map(raise) };
}

function skewFindings(pool: PoolDraft, controlPlane: string | null): FindingDraft[] {
  const ahead = pool.role === 'worker' ? minorsAhead(pool.version, controlPlane) : null;
  const allowed = allowedLag(controlPlane);
  if (ahead === null || (ahead <= 0 && ahead >= -allowed)) return [];
  const fault = ahead > 0 ? 'newer than' : `more than ${allowed} minor versions behind`;
  const message = `${pool.name} is at ${pool.version}, ${fault} its control plane at ${controlPlane}.`;
  return [{ code: 'version-skew', subject: pool.name, object: pool.object, since: null, message }];
}
