import type { PoolPlan } from '@rollcall/model';
import type { ReactNode } from 'react';
import { FactStrip } from '../../shared/fleet/details.tsx';
import { count } from '../../shared/format/words.ts';

export function PlanSummary({ plan }: { plan: PoolPlan }): ReactNode {
  const effects = Object.entries({ Pausing: plan.pause, Cancelling: plan.cancel });
  return (
    <>
      <FactStrip
        facts={[
          { label: 'Nodes replaced', text: count(plan.instances) },
          { label: 'At a time', text: count(plan.batch) },
          { label: 'Lowest capacity', text: count(plan.lowestCapacity) },
          { label: 'Highest capacity', text: count(plan.highestCapacity) },
        ]}
      />
      <ol
        aria-label="Steps"
        className="flex list-decimal flex-col gap-1 pl-5 wrap-anywhere marker:text-muted empty:hidden"
      >
        {plan.steps.map((step) => (
          <li key={step}>{step}</li>
        ))}
      </ol>
      <dl className="flex flex-col gap-1.5 rounded-md bg-band px-3 py-2 text-caption empty:hidden">
        {effects.map(
          ([action, effect]) =>
            effect && (
              <div key={action} className="flex gap-2">
                <dt className="w-18 shrink-0 font-medium">{action}</dt>
                <dd className="text-muted">{effect}</dd>
              </div>
            ),
        )}
      </dl>
    </>
  );
}
