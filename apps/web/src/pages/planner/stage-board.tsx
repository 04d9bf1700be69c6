import type { PoolPlan, RollCheck, RollPlan, StageRequest } from '@rollcall/model';
import { sumKnown } from '@rollcall/model/health';
import { describeWindow } from '@rollcall/model/stage-words';
import { Link } from '@tanstack/react-router';
import { ArrowRight, Pencil, Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { problemTitle } from '../../features/roll/check-words.ts';
import { GateList } from '../../features/roll/gates.tsx';
import { GitMark } from '../../features/roll/patches.tsx';
import { distinct, dotted, plural, shortPoolName } from '../../shared/format/words.ts';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { numbered } from '../../shared/ui/table.tsx';
import { usePages } from '../../shared/ui/pager.tsx';

const CLUSTERS_A_PAGE = 25;

function describeSize({ poolId, clusterId, instances }: PoolPlan): string {
  if (poolId === clusterId) return 'managed';
  return instances === 0 ? 'none replaced' : plural(instances, 'node');
}

function ClusterCard({ pools, checks }: { pools: PoolPlan[]; checks: RollCheck[] }): ReactNode {
  const [{ clusterId, clusterName, ownWindows = [], windows }] = pools as [PoolPlan];
  const git = pools.find((pool) => pool.git)?.git;
  const refusals = checks.filter(
    ({ level, poolId }) => level === 'refuse' && pools.some((pool) => pool.poolId === poolId),
  );
  return (
    <li
      className={`flex flex-col gap-0.5 rounded-md border bg-surface px-1.5 py-2 ${refusals.length > 0 ? 'border-failed/60' : ''}`}
    >
      <Link to="/clusters/$id" params={{ id: clusterId }} className="name wrap-anywhere">
        {clusterName}
      </Link>
      {pools.map((pool) => (
        <p key={pool.poolId} className="flex flex-wrap justify-between gap-x-1 text-caption">
          <span title={pool.name} className="truncate text-muted">
            {shortPoolName(pool)}
          </span>
          <span className="ml-auto">{describeSize(pool)}</span>
        </p>
      ))}
      {distinct(
        pools.map(
          ({ goal }) =>
            goal && `${goal.summary}${goal.pinned || goal.to === null ? '' : ', not pinned'}`,
        ),
      ).map((summary) => (
        <p key={summary} className="caption wrap-anywhere">
          {summary}
        </p>
      ))}
      {ownWindows.map((window, place) => (
        <p key={place} className="caption">
          {windows ? 'In its maintenance window' : 'Not held to its maintenance window'}:{' '}
          {describeWindow(window)}
        </p>
      ))}
      {git && <GitMark owner={git} />}
      {distinct(refusals.map(({ code }) => code)).map((code) => (
        <p
          key={code}
          data-tone="failed"
          className="mt-1 flex w-fit gap-1 rounded-sm bg-tint px-1.5 py-0.5 text-caption text-tone"
        >
          <HealthIcon health="failed" label="Refused" /> {problemTitle(code)}
        </p>
      ))}
    </li>
  );
}

interface ColumnProps {
  name: string;
  isFirst: boolean;
  asked: StageRequest | undefined;
  plan: RollPlan | undefined;
  onEdit: (() => void) | undefined;
}

function StageColumn({ name, isFirst, asked, plan, onEdit }: ColumnProps): ReactNode {
  const wave = plan?.waves.findIndex((one) => one.name === name) ?? -1;
  const pools = plan?.pools.filter((pool) => pool.wave === wave) ?? [];
  const clusters = [...Map.groupBy(pools, ({ clusterId }) => clusterId).values()];
  const [shown, pager] = usePages(numbered(clusters.map((own) => ({ own }))), {
    size: CLUSTERS_A_PAGE,
  });
  const gates = plan?.waves[wave]?.gates ?? { ...asked, needsApproval: asked?.approval };
  const together = gates.concurrency ?? 1;
  return (
    <section aria-label={name} className="row-span-2 grid grid-cols-1 grid-rows-subgrid gap-y-1.5">
      <div className={`group flex items-end ${isFirst ? '' : 'sm:-ml-6'}`}>
        <GateList
          isBetween
          gates={{ ...gates, soakSeconds: plan?.waves[wave - 1]?.gates?.soakSeconds }}
          ownWindows={asked?.ownWindows}
        />
        {onEdit && (
          <button
            type="button"
            aria-label={`Add a gate before ${name}`}
            className="button button-small border-dashed text-muted group-has-[li]:hidden"
            onClick={onEdit}
          >
            <Plus size={13} /> Add a gate
          </button>
        )}
      </div>
      <div className="relative flex">
        {!isFirst && (
          <span
            aria-hidden
            className="absolute inset-y-0 -left-6 flex w-5 flex-col items-center text-accent max-sm:hidden"
          >
            <span className="h-3 border-l border-dashed border-accent/50" />
            <ArrowRight size={20} className="rounded-full border border-accent/50 p-0.5" />
            <span className="flex-1 border-l border-dashed border-accent/50" />
          </span>
        )}
        <div className="panel flex min-w-0 flex-1 flex-col bg-band">
          <div className="flex flex-1 flex-col gap-1.5 p-1.5">
            <div className="flex h-7 items-center gap-1 pl-1.5">
              <h2 className="truncate text-section font-semibold">{name}</h2>
              <span className="caption ml-auto shrink-0">
                {plan && plural(sumKnown(pools.map(({ instances }) => instances)), 'node')}
              </span>
              {onEdit && (
                <button
                  type="button"
                  aria-label={`Edit the stage ${name}`}
                  className="icon-button shrink-0"
                  onClick={onEdit}
                >
                  <Pencil size={13} />
                </button>
              )}
            </div>
            {/* The schedule stays in sight below it. */}
            <div className="overflow-y-auto lg:max-h-[max(14rem,100dvh-36rem)] [&_nav]:flex-wrap">
              <ul className="flex flex-col gap-1.5">
                {shown.map(({ id, own }) => (
                  <ClusterCard key={id} pools={own} checks={plan?.checks ?? []} />
                ))}
              </ul>
              {pager}
            </div>
            {(clusters.length > 1 || (pools.length > 1 && together > 1)) && (
              <p className="caption mt-auto px-1.5">
                {dotted(
                  plural(clusters.length, 'cluster'),
                  together > 1 && `${together} pools at once`,
                )}
              </p>
            )}
            {plan && pools.length === 0 && (
              <p className="caption p-1.5">No pool falls in this stage.</p>
            )}
          </div>
        </div>
      </div>
    </section>
  );
}

interface Props {
  stages: (StageRequest & { name: string })[];
  plan: RollPlan | undefined;
  onEdit: (place: number) => void;
}

export function StageBoard({ stages, plan, onEdit }: Props): ReactNode {
  const names = new Set([...stages, ...(plan?.waves ?? [])].map(({ name }) => name));
  return (
    <div className="grid gap-x-7 gap-y-3 sm:grid-cols-[repeat(auto-fit,minmax(9rem,1fr))]">
      {[...names].map((name, column) => {
        const place = stages.findIndex((stage) => stage.name === name);
        return (
          <StageColumn
            key={name}
            {...{ name, plan }}
            isFirst={column === 0}
            asked={stages[place]}
            onEdit={place < 0 ? undefined : () => onEdit(place)}
          />
        );
      })}
    </div>
  );
}
