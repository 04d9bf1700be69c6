import type { Remedy, RollPlan, RollPlanRequest } from '@rollcall/model';
import { sumKnown } from '@rollcall/model/health';
import { Link, useNavigate } from '@tanstack/react-router';
import { Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { PlanPatches } from '../../features/roll/patches.tsx';
import { useRemedyDialog } from '../../features/roll/plan/action-dialog.tsx';
import { PlanForm } from '../../features/roll/plan/plan-form.tsx';
import { usePlan } from '../../features/roll/plan/use-plan.ts';
import { distinct, dotted, plural, poolLabel } from '../../shared/format/words.ts';
import { useUrlState } from '../../shared/state/url-state.ts';
import { CopyTextButton } from '../../shared/ui/copy-button.tsx';
import type { Crumb } from '../../shared/ui/crumb.ts';
import { PageHeading } from '../../shared/ui/headings.tsx';
import { Blank } from '../../shared/ui/notice.tsx';
import { Page } from '../page.tsx';
import { draftIn, stagesOf, withStages } from './draft.ts';
import { GoalFields } from './goal-fields.tsx';
import { Schedule } from './schedule.tsx';
import { StageBoard } from './stage-board.tsx';
import { StageDialog } from './stage-dialog.tsx';

const TRAIL: Crumb[] = [{ label: 'Rolls', link: { to: '/rolls' } }];

interface Props {
  draft: RollPlanRequest;
  revise: (draft: RollPlanRequest) => void;
}

function LeftOut({ plan, draft, revise }: Props & { plan: RollPlan }): ReactNode {
  const { leftOut = [] } = plan;
  if (leftOut.length === 0) return null;
  const undone = leftOut.filter(({ why }) => why !== 'done').length;
  return (
    <details>
      <summary className="w-fit rounded-xs text-muted">
        {plural(leftOut.length, 'pool')} left out
        {undone > 0 &&
          `, ${undone < leftOut.length ? `of which ${undone}` : 'which'} may not reach the goal`}
      </summary>
      <ul aria-label="Left out" className="panel mt-2 divide-y">
        {leftOut.map((pool) => (
          <li key={pool.poolId} className="px-3 py-1.5 wrap-anywhere">
            <span className="mr-2 font-medium">{poolLabel(pool)}</span>{' '}
            <span className="text-muted">{pool.message}</span>{' '}
            {draft.excludePoolIds?.includes(pool.poolId) && (
              <button
                type="button"
                className="link"
                onClick={() =>
                  revise({
                    ...draft,
                    excludePoolIds: draft.excludePoolIds?.filter((id) => id !== pool.poolId),
                  })
                }
              >
                Put back
              </button>
            )}
          </li>
        ))}
      </ul>
    </details>
  );
}

function withoutPools(draft: RollPlanRequest, ids: string[]): RollPlanRequest {
  return draft.goal
    ? { ...draft, excludePoolIds: distinct([...(draft.excludePoolIds ?? []), ...ids]) }
    : { ...draft, poolIds: draft.poolIds?.filter((id) => !ids.includes(id)) };
}

function Planner({ draft, revise }: Props): ReactNode {
  const planning = usePlan(draft);
  const { plan } = planning;
  const navigate = useNavigate();
  const [edited, edit] = useState<number | null>(null);
  const [planApart, remedyDialog] = useRemedyDialog();
  // A remedy with a goal is this roll, revised. Any other is a repair that comes first.
  const onRemedy = (remedy: Remedy): void =>
    remedy.plan?.goal ? revise({ ...draft, ...remedy.plan }) : planApart(remedy);
  const stages = stagesOf(draft);
  const refusedIds = distinct(
    plan?.checks.map(({ level, poolId }) => (level === 'refuse' ? poolId : null)) ?? [],
  );
  const totals =
    plan &&
    dotted(
      plural(distinct(plan.pools.map(({ clusterId }) => clusterId)).length, 'cluster'),
      plural(plan.pools.length, 'pool'),
      plural(sumKnown(plan.pools.map(({ instances }) => instances)), 'node'),
    );
  return (
    <>
      <div className="border-b px-4 py-3 md:px-6">
        <PageHeading title="Plan a roll" note={totals}>
          <button type="button" className="button button-small" onClick={() => edit(stages.length)}>
            <Plus size={13} /> Add a stage
          </button>
          <PlanPatches planning={planning} />
          <CopyTextButton text={location.href} label="Copy link" />
        </PageHeading>
      </div>
      <div className="min-h-0 flex-1 overflow-y-auto [&>form]:flex [&>form]:min-h-full [&>form]:flex-col [&>form]:justify-between">
        <PlanForm
          planning={planning}
          isPage
          submitLabel={plan?.waves[0]?.gates?.needsApproval ? 'Request approval' : 'Start roll'}
          onRemedy={onRemedy}
          onClose={() => void navigate({ to: '/rolls' })}
          checksHeading={
            <div className="flex flex-wrap items-center gap-x-3">
              <h2 className="mr-auto text-section font-semibold">Checks</h2>
              <button
                type="button"
                className="link text-caption"
                disabled={planning.busy}
                onClick={() => void planning.replan()}
              >
                Check again
              </button>
              {refusedIds.length > 0 && !draft.instanceIds && (
                <button
                  type="button"
                  className="button button-small mt-2 w-full justify-center"
                  onClick={() => revise(withoutPools(draft, refusedIds))}
                >
                  Leave out {plural(refusedIds.length, 'refused pool')}
                </button>
              )}
            </div>
          }
        >
          <GoalFields {...{ draft, revise }} />
          <div
            aria-busy={planning.outdated !== null}
            className="flex flex-col gap-3 aria-busy:opacity-60"
          >
            <StageBoard {...{ stages, plan }} onEdit={edit} />
            {plan && <Schedule plan={plan} />}
            {plan && <LeftOut {...{ plan, draft, revise }} />}
          </div>
        </PlanForm>
      </div>
      {edited !== null && (
        <StageDialog
          stage={stages[edited] ?? {}}
          taken={stages.toSpliced(edited, 1).map(({ name }) => name)}
          onClose={() => edit(null)}
          onSave={(stage) => {
            revise(
              withStages(draft, [
                ...stages.slice(0, edited),
                ...(stage ? [stage] : []),
                ...stages.slice(edited + 1),
              ]),
            );
            edit(null);
          }}
        />
      )}
      {remedyDialog}
    </>
  );
}

/** The whole draft is in the address, so a link to it opens the same plan. */
export function PlannerPage(): ReactNode {
  const [{ plan }, update] = useUrlState();
  const draft = draftIn(plan);
  return (
    <Page title="Plan a roll" trail={TRAIL} fill={draft !== null}>
      {draft ? (
        <Planner draft={draft} revise={(next) => update({ plan: JSON.stringify(next) })} />
      ) : (
        <Blank title="This link does not hold a plan">
          It may have been cut short.
          <Link to="/rolls/plan" className="link">
            Begin a new plan
          </Link>
        </Blank>
      )}
    </Page>
  );
}
