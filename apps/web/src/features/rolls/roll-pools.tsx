import type { Roll, RollInstance } from '@rollcall/model';
import { Link } from '@tanstack/react-router';
import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { RollBadge } from '../../shared/fleet/roll-progress.tsx';
import { count, shortPoolName } from '../../shared/format/words.ts';
import { Bar } from '../../shared/ui/bar.tsx';
import { CutName } from '../../shared/ui/cut-name.tsx';
import { Square, type SquareLook } from '../../shared/ui/square.tsx';

type Stage = Exclude<RollInstance['stage'], 'gone'>;

const STAGES: Stage[] = ['old', 'draining', 'replacing', 'new'];
const LOOKS: Record<Stage, SquareLook> = {
  old: 'old',
  draining: 'draining',
  replacing: 'rolling',
  new: 'healthy',
};
const MOST_NAMED = 60;

export function Progress({ roll }: { roll: Roll }): ReactNode {
  const instances = roll.pools.flatMap((pool) => pool.instances);
  const tally = (stage: Stage): number => instances.filter((one) => one.stage === stage).length;
  const left = roll.total - roll.replaced;
  const moving = Math.min(left, Math.max(tally('replacing'), tally('draining')));
  return (
    <section aria-label="Progress" className="flex flex-col gap-2">
      <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 text-muted">
        <output>
          <span className="mr-1 text-verdict font-semibold text-ink">
            {count(roll.replaced)} of {count(roll.total)}
          </span>{' '}
          instances replaced
        </output>
        <ul className="flex flex-wrap gap-2 text-caption">
          {STAGES.map((stage, place) => (
            <li key={stage} className="flex items-center gap-1.5">
              {place > 0 && <ChevronRight size={13} />}
              <Square look={LOOKS[stage]} size={16} />
              <span className="font-semibold text-ink">{count(tally(stage))}</span> {stage}
            </li>
          ))}
        </ul>
      </div>
      <Bar
        segments={[
          { tone: 'healthy', size: roll.replaced },
          { tone: roll.state === 'blocked' ? 'degraded' : 'rolling', size: moving },
          { tone: 'remaining', size: left - moving },
        ]}
      />
    </section>
  );
}

function Machines({ title, instances }: { title: string; instances: RollInstance[] }): ReactNode {
  return (
    <div className="min-w-0 px-4 py-3">
      <h3 className="caption mb-1.5 font-medium">{title}</h3>
      {instances.length === 0 && <p className="text-muted">None yet</p>}
      <ul aria-label={title}>
        {instances.map(({ name, stage }) => (
          <li key={name} className="flex h-6 items-center justify-between gap-4">
            <span
              className={`code min-w-0 flex-1 ${stage === 'gone' ? 'text-muted line-through' : ''}`}
            >
              <CutName name={name} />
            </span>
            <span className="caption">{stage}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function PoolProgress({ pool }: { pool: Roll['pools'][number] }): ReactNode {
  const { originals = [], replacements = [] } = Object.groupBy(pool.instances, ({ stage }) =>
    stage === 'replacing' || stage === 'new' ? 'replacements' : 'originals',
  );
  return (
    <section aria-label={pool.name} className="panel shrink-0">
      <div className="flex min-h-10.5 flex-wrap items-center gap-x-4 gap-y-2 bg-band px-4 py-2">
        <Link to="/pools/$id" params={{ id: pool.poolId }} className="name">
          {pool.clusterName} <span className="font-normal text-muted">/ {shortPoolName(pool)}</span>
        </Link>
        <span className="flex min-w-24 flex-1 flex-wrap gap-0.5">
          {STAGES.toReversed().flatMap((stage) =>
            pool.instances
              .filter((one) => one.stage === stage)
              .map(({ name }) => (
                <span key={`${stage} ${name}`} title={`${name}: ${stage}`}>
                  <Square look={LOOKS[stage]} size={16} />
                </span>
              )),
          )}
        </span>
        <span>
          {count(pool.replaced)} / {count(pool.total)}
        </span>
        <RollBadge state={pool.state} />
      </div>
      {pool.instances.length > 0 && pool.total <= MOST_NAMED && (
        <div className="grid border-t sm:grid-cols-2 sm:divide-x">
          <Machines title="Originals" instances={originals} />
          <Machines title="Replacements" instances={replacements} />
        </div>
      )}
    </section>
  );
}
