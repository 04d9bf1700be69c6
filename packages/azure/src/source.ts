import { hash } from 'node:crypto';
import type { Source } from '@rollcall/model';
import { throttledUntil } from './failure.ts';
import type { GraphSweep } from './graph-sweep.ts';
import type { Group } from './group.ts';
import type { Subscription } from './subscription.ts';

/** What stops the whole subscription being read, as opposed to one group or set. */
function outageOf(subscription: Subscription, groups: Group[], now: number): string | null {
  const pausedUntil = subscription.pausedUntil(now);
  if (pausedUntil !== null) return throttledUntil(pausedUntil).message;
  const { outage, setListFailure } = subscription;
  if (outage !== null) return outage;
  if (setListFailure?.kind === 'failed') return setListFailure.message;
  const isAnyRead = groups.some((group) => group.vmSlots().some((slot) => !slot.problem(now)));
  return isAnyRead ? null : (groups[0]?.vms.problem(now) ?? null);
}

export function toSource(subscription: Subscription, graph: GraphSweep, now: number): Source {
  const groups = [...subscription.groups.values()];
  const problems: string[] = [];
  let lastSuccess = -Infinity;
  for (const group of groups) {
    let problem: string | null = null;
    for (const slot of group.slots()) {
      lastSuccess = Math.max(lastSuccess, slot.lastSuccessAt ?? -Infinity);
      problem ??= slot.problem(now);
    }
    if (problem !== null) problems.push(problem);
  }
  const graphFailure = groups.map((group) => graph.failureOf(group)).find(Boolean);
  const remark =
    problems.length > 0
      ? `${problems.length} of ${groups.length} resource groups cannot be read in full. ${problems[0]}`
      : graphFailure &&
        `Resource Graph is unavailable, so VMs are listed in rotation, less often. ${graphFailure.message}`;
  const outage = outageOf(subscription, groups, now);
  const answered = lastSuccess > -Infinity;
  const working = answered ? 'live' : 'connecting';
  const broken = answered ? 'stale' : 'failed';
  return {
    id: hash('sha256', `azure/${subscription.id}`, 'hex').slice(0, 16),
    kind: 'azure',
    name: subscription.id,
    state: outage === null ? working : broken,
    lastSuccessAt: answered ? new Date(lastSuccess).toISOString() : null,
    message: outage ?? remark ?? null,
    kinds: [],
    budgets: [
      ...subscription.budgets(now),
      graph.budget.report('Resource Graph, all subscriptions', null, now),
    ],
  };
}
