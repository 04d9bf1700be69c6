import { logsOf } from '../core/controller-name.ts';
import { type FindingDraft, graceOf, type HealthSummary } from '../core/findings.ts';
import { conditionsOf } from '../core/conditions.ts';
import type { ClusterDraft, PoolDraft } from '../core/draft.ts';
import { HOUR, latest } from '../core/time.ts';
import type { FleetView } from '../core/view.ts';
import type { FailingCondition } from './failing-conditions.ts';
import type { Activity } from './condition-findings.ts';
import type { CalledInstance, RollCall } from './instances.ts';
import type { ClusterSetting } from './situation.ts';

// `rolling` needs progress: a Node that joins, or one that begins to leave. A new Machine is not
// progress, because a health check can go on making them for ever.

const PATIENCE_MS = graceOf('no-progress');
/** AKS and Ocean work for hours on a large pool, and may show nothing of it here. */
export const UNSEEN_PATIENCE_MS = 2 * HOUR;

export function poolActivity(
  cluster: ClusterSetting,
  pool: PoolDraft,
  { all, byHealth }: RollCall,
  failing: readonly FailingCondition[],
): Activity {
  const hasMachines = pool.machineWitness.state === 'live';
  // Its controller may not have counted the last Machine to come or go.
  const totals = [pool.reported.total, all.length > 0 ? all.length : null];
  const isUnderWay =
    pool.changing ||
    [cluster.status, pool.status].some((status) => status?.health === 'rolling') ||
    totals.some((total) => total !== null && pool.desired !== null && total !== pool.desired) ||
    byHealth.rolling > 0 ||
    failing.some(({ health }) => health === 'rolling');
  let last: CalledInstance | undefined;
  for (const one of all) if (!last || one.progressMs >= last.progressMs) last = one;
  const patienceMs = hasMachines ? PATIENCE_MS : UNSEEN_PATIENCE_MS;
  return {
    patienceMs: isUnderWay ? patienceMs : null,
    progressAt: latest([last?.progressAt, isUnderWay ? null : settledAt(pool)]),
  };
}

export function clusterActivity(
  cluster: ClusterDraft,
  pools: readonly Activity[],
  failing: readonly FailingCondition[],
): Activity {
  const isBusy =
    cluster.status?.health === 'rolling' || failing.some(({ health }) => health === 'rolling');
  const patienceMs = Math.max(isBusy ? PATIENCE_MS : 0, ...pools.map((one) => one.patienceMs ?? 0));
  return {
    patienceMs: patienceMs > 0 ? patienceMs : null,
    progressAt: latest(pools.map(({ progressAt }) => progressAt)),
  };
}

/** When one of its own conditions last came right, which the cluster's follow a moment later. */
function settledAt({ object }: PoolDraft): string | null {
  return latest(
    conditionsOf(object).map(({ health, since }) => (health === 'healthy' ? since : null)),
  );
}

/** A controller that means to replace Machines, and is getting nowhere. */
export function stallFindings(
  cluster: ClusterSetting,
  pool: PoolDraft,
  { progressAt }: Activity,
  view: FleetView,
): FindingDraft[] {
  if (!pool.changing || pool.paused || pool.machineWitness.state !== 'live') return [];
  if (pool.status?.health === 'unknown') return [];
  const since = latest([progressAt, changedAt(cluster, pool)]);
  if (!view.hasElapsed(since, PATIENCE_MS)) return [];
  const waiting = pool.members.find(({ node, message }) => node === 'absent' && message);
  return [
    {
      code: 'no-progress',
      subject: pool.name,
      since,
      message: `${pool.name} is being rolled out, but no Node is joining or leaving.`,
      evidence: waiting && `${waiting.name}: ${waiting.message}`,
    },
  ];
}

/** For a pool that reads `rolling`, whatever the reason, so that none does for ever. */
export function standstillFindings(
  cluster: ClusterSetting,
  pool: PoolDraft,
  { summary }: HealthSummary,
  { progressAt }: Activity,
  view: FleetView,
): FindingDraft[] {
  const { at, isOnset } = view.firstSeen(`rolling ${pool.id}`);
  const begunBy = isOnset ? latest([at, pool.changingAt]) : (pool.changingAt ?? at);
  const since = latest([progressAt, begunBy]);
  if (!view.hasElapsed(since, UNSEEN_PATIENCE_MS)) return [];
  return [
    {
      code: 'no-progress',
      subject: pool.name,
      since,
      message: `${pool.name} is being changed, but no Node has been seen to join or leave for over two hours.`,
      evidence: summary,
      nextStep: `Look for a PodDisruptionBudget that allows no eviction. Then read ${logsOf(cluster, pool)}.`,
    },
  ];
}

/** The latest that the pool's present change can have begun, or been resumed. */
function changedAt(
  cluster: ClusterSetting,
  { object, objects, members }: PoolDraft,
): string | null {
  const sets = cluster.tree.filter(
    ({ object: child, parent }) =>
      child.kind === 'MachineSet' && parent && objects.includes(parent),
  );
  const marks = [cluster.object, ...objects].flatMap((one) => [
    one.editedAt,
    ...conditionsOf(one)
      .filter(({ type }) => /^(RollingOut|Paused|MachinesSpecUpToDate)$/.test(type))
      .map(({ since }) => since),
  ]);
  const dated = latest([...marks, ...sets.map((set) => set.object.createdAt)]);
  // A dump without managed fields does not date its edits, and then only a new Machine can.
  const isEditDated = object.writers.length > 0 || sets.length > 1;
  return isEditDated ? dated : latest([dated, ...members.map(({ startedAt }) => startedAt)]);
}
