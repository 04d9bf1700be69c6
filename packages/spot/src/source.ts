import { hash } from 'node:crypto';
import type { Source } from '@rollcall/model';
import type { Budget } from './budget.ts';
import type { Slot } from './slot.ts';

export function toSource(
  name: string,
  slots: Slot[],
  budget: Budget,
  lost: string | null,
  now: number,
): Source {
  const pause = budget.pause(now);
  const problems = slots.flatMap((slot) => slot.problem(now, pause) ?? []);
  const [problem = null] = problems;
  const outage = pause?.message ?? (problems.length === slots.length ? problem : lost);
  const remark =
    problem && `${problems.length} of ${slots.length} Ocean clusters cannot be read. ${problem}`;
  const lastSuccess = Math.max(...slots.map(({ asOf }) => asOf ?? -Infinity));
  const answered = lastSuccess > -Infinity;
  const working = answered ? 'live' : 'connecting';
  const broken = answered ? 'stale' : 'failed';
  return {
    id: hash('sha256', `spot/${name}`, 'hex').slice(0, 16),
    kind: 'spot',
    name,
    state: outage === null ? working : broken,
    lastSuccessAt: answered ? new Date(lastSuccess).toISOString() : null,
    message: outage ?? remark,
    kinds: [],
    budgets: budget.report(now),
  };
}
