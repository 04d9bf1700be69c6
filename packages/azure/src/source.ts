import { createHash } from 'node:crypto';
import type { Source } from '@rollcall/model';
import { throttledUntil } from './failure.ts';
import type { GraphSweep } from './graph-sweep.ts';
import type { Subscription } from './subscription.ts';

/** What stops the whole subscription being read, as opposed to one group or set. */
function outageOf(subscription: Subscription, now: number): string | null {
  const pausedUntil = subscription.pausedUntil(now);
  if (pausedUntil !== null) return throttledUntil(pausedUntil).message;
  const { setListFailure } = subscription;
  if (setListFailure?.kind === 'failed') return setListFailure.message;
  const groups = [...subscription.groups.values()];
  const problems = groups.flatMap((group) => group.vmSlots()).map((slot) => slot.problem(now));
  return problems.includes(null) ? null : (problems[0] ?? null);
}

function remarkOf(subscription: Subscription, graph: GraphSweep, now: number): string | null {
  const groups = [...subscription.groups.values()];
  const problems = groups.flatMap((group) => {
    return group
      .slots()
      .flatMap((slot) => slot.problem(now) ?? [])
      .slice(0, 1);
  });
  if (problems.length > 0) {
    return `${problems.length} of ${groups.length} resource groups cannot be read in full. ${problems[0]}`;
  }
  const failure = groups.map((group) => graph.failureOf(group)).find(Boolean);
  if (!failure) return null;
  return `Resource Graph is unavailable, so VMs are listed in rotation, less often. ${failure.message}`;
}

export function toSource(subscription: Subscription, graph: GraphSweep, now: number): Source {
  const lastSuccess = [...subscription.groups.values()]
    .flatMap((group) => group.slots())
    .reduce((latest, slot) => Math.max(latest, slot.lastSuccessAt ?? -Infinity), -Infinity);
  const outage = outageOf(subscription, now);
  const answered = lastSuccess > -Infinity;
  const [working, broken] = answered
    ? (['live', 'stale'] as const)
    : (['connecting', 'failed'] as const);
  return {
    id: createHash('sha256').update(`azure/${subscription.id}`).digest('hex').slice(0, 16),
    kind: 'azure',
    name: subscription.id,
    state: outage === null ? working : broken,
    lastSuccessAt: answered ? new Date(lastSuccess).toISOString() : null,
    message: outage ?? remarkOf(subscription, graph, now),
    kinds: [],
    budgets: [
      ...subscription.budgets(now),
      graph.budget.report('Resource Graph, all subscriptions', null, now),
    ],
  };
}
