import { logsOf } from '../core/controller-name.ts';
import type { ClusterSetting } from './situation.ts';
import {
  due,
  type FindingDraft,
  graceOf,
  type HealthSummary,
  severityOf,
  titleOf,
} from '../core/findings.ts';
import { afterGraceFromOnset } from '../core/common-findings.ts';
import type { PoolDraft } from '../core/draft.ts';
import { present } from '@rollcall/model/json';
import { timesOf } from '../core/kept-conditions.ts';
import { reuse } from '../core/reuse.ts';
import { latest, MINUTE } from '../core/time.ts';
import type { FleetView } from '../core/view.ts';
import type { RollCall } from './instances.ts';

export interface Counts {
  total: number | null;
  ready: number | null;
  outdated: number | null;
}

// How long a controller gets to act on a new replica count.
const SCALE_UP_GRACE_MS = 5 * MINUTE;

/** Counts the instances themselves where it can, since controllers' counters mislead. */
export function countInstances(pool: PoolDraft, { all }: RollCall): Counts {
  let [total, ready, unready, outdated, current] = [0, 0, 0, 0, 0];
  for (const one of all) {
    if (!one.isCounted) continue;
    total++;
    if (one.ready) ready++;
    else if (one.ready === false) unready++;
    if (one.outdated) outdated++;
    else if (one.outdated === false) current++;
  }
  const { reported } = pool;
  if (total === 0 || pool.machineWitness.state === 'unread') return reported;
  // The counter cannot know of a VM that Azure says is stopped.
  const atMost = reported.ready === null ? null : Math.min(reported.ready, total - unready);
  // Nor of one whose size or image differs.
  const atLeast = reported.outdated === null ? null : Math.max(reported.outdated, outdated);
  return {
    total,
    ready: ready + unready === total ? ready : atMost,
    outdated: outdated + current === total ? outdated : atLeast,
  };
}

/** The verdict that findings about a whole pool or cluster give, if any. */
export function judgeFindings(drafts: FindingDraft[]): HealthSummary | null {
  const findings = due(drafts);
  const critical = findings.find((finding) => severityOf(finding) === 'critical');
  if (critical) return { health: 'failed', summary: titleOf(critical) };
  const warning = findings.find((finding) => severityOf(finding) === 'warning');
  // An outage is worth showing at once, and worth waking someone for only if it lasts.
  const shown = warning ?? drafts.find((one) => one.inGrace && severityOf(one) === 'critical');
  return shown ? { health: 'degraded', summary: titleOf(shown) } : null;
}

export function judgePool(
  pool: PoolDraft,
  { troubled, byHealth }: RollCall,
  { total, ready }: Counts,
  { meanwhile, isBeingMade }: { meanwhile: HealthSummary | null; isBeingMade: boolean },
  view: FleetView,
): HealthSummary {
  const own = judgeFindings(pool.findings);
  if (own?.health === 'failed') return own;
  const starved = troubled.filter(({ findings }) => findings[0]?.code === 'quota-exceeded').length;
  if (starved > 0) return { health: 'failed', summary: `${starved} not created` };

  const { failed, degraded, rolling } = byHealth;
  const missing = pool.desired !== null && ready !== null ? pool.desired - ready : 0;
  const shortfall = {
    health: ready === 0 ? 'failed' : 'degraded',
    summary: `${missing} not ready`,
  } as const;
  if (failed + degraded > 0) {
    const summary = present([
      failed > 0 && `${failed} failed`,
      degraded > 0 && `${degraded} degraded`,
    ]);
    return { health: missing > 0 ? shortfall.health : 'degraded', summary: summary.join(', ') };
  }
  if (own) return missing > 0 && ready === 0 ? { ...own, health: 'failed' } : own;
  if (meanwhile?.health === 'degraded') return meanwhile;
  if (pool.vmSide.witness.state === 'stale')
    return { health: 'unknown', summary: 'Cannot read Azure' };
  if (pool.status && pool.status.health !== 'healthy') return pool.status;
  if (pool.paused) return { health: 'paused', summary: 'Paused' };
  if (pool.object.deletingSince) return { health: 'rolling', summary: 'Being deleted' };
  if (rolling > 0) return { health: 'rolling', summary: `${rolling} rolling` };
  if (ready === null && pool.status) return meanwhile ?? pool.status;
  if (ready === null) return { health: 'unknown', summary: 'Readiness not reported' };
  if (total !== null && pool.desired !== null && total !== pool.desired) {
    const starts = pool.members.map((member) => member.startedAt);
    const askedAt = latest([pool.object.editedAt, reuse(view, latest, starts)]);
    if (askedAt && !view.hasElapsed(askedAt, SCALE_UP_GRACE_MS)) {
      return { health: 'rolling', summary: `Scaling to ${pool.desired}` };
    }
  }
  if (pool.changing) return { health: 'rolling', summary: 'Updating' };
  if (missing <= 0) return meanwhile ?? { health: 'healthy', summary: null };
  return isBeingMade ? { health: 'rolling', summary: 'Waiting for its cluster' } : shortfall;
}

/** For a pool that is unwell with nothing to say why, so that no such row is without a finding. */
export function shortFindings(
  cluster: ClusterSetting,
  pool: PoolDraft,
  { all, byHealth }: RollCall,
  { ready }: Counts,
  { health, summary }: HealthSummary,
  view: FleetView,
): FindingDraft[] {
  if (health !== 'degraded' && health !== 'failed') return [];
  // Such an instance has a finding of its own on the way.
  if (byHealth.degraded > 0) return [];
  const lastChange = latest([
    ...pool.objects.flatMap(({ editedAt, conditions }) => [editedAt, ...timesOf(conditions)]),
    ...all.flatMap(({ row, nodeSince }) => [row.createdAt, nodeSince]),
  ]);
  if (lastChange && !view.hasElapsed(lastChange, graceOf('pool-short'))) return [];
  const isShort = pool.desired !== null && ready !== null && ready < pool.desired;
  return afterGraceFromOnset(view, {
    code: 'pool-short',
    subject: pool.name,
    since: null,
    message: isShort
      ? `${pool.name} has ${ready} of its ${pool.desired} nodes ready.`
      : `${pool.name}: ${summary}.`,
    nextStep: `No condition gives a cause. Read ${logsOf(cluster, pool)}.`,
    ...(health === 'failed' && { severity: 'critical' }),
  });
}

/** For a pool with nothing ready, where only a warning about its cluster says why. */
export function outageFinding({ name, desired }: PoolDraft): FindingDraft {
  return {
    code: 'pool-short',
    title: 'No node ready',
    severity: 'critical',
    subject: name,
    since: null,
    message: `${name} has 0 of its ${desired} nodes ready.`,
    nextStep: "Read its cluster's other findings.",
  };
}
