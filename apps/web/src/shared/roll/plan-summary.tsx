import type { PoolPlan } from '@rollcall/model';
import { Ban, Pause } from 'lucide-react';
import type { ReactNode } from 'react';
import { FactStrip } from '../fleet/details.tsx';
import { count } from '../format/words.ts';

export function PlanSummary({ plan }: { plan: PoolPlan }): ReactNode {
  const effects = [
    { action: 'Pause', Icon: Pause, effect: plan.pause },
    { action: 'Cancel', Icon: Ban, effect: plan.cancel },
  ];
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
          ({ action, Icon, effect }) =>
            effect && (
              <div key={action} className="flex gap-2">
                <dt className="pt-px text-muted">
                  <Icon size={14} aria-label={action} />
                </dt>
                <dd className="text-muted">{effect}</dd>
              </div>
            ),
        )}
      </dl>
    </>
  );
}
