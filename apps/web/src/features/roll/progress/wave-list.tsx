import type { Health, Roll, RollState, Wave } from '@rollcall/model';
import { ChevronDown, Clock, Hourglass, type LucideIcon } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { utcMinute } from '../../../shared/format/time.ts';
import { count, dotted, plural } from '../../../shared/format/words.ts';
import { useSteadyOrder } from '../../../shared/state/steady-order.ts';
import { useServerTime } from '../../../shared/stream/use-server-time.ts';
import { HealthIcon } from '../../../shared/ui/health.tsx';
import { usePages } from '../../../shared/ui/pager.tsx';
import { numbered } from '../../../shared/ui/table.tsx';
import { GateList } from '../gates.tsx';
import { awaitsApproval } from '../roll-state.ts';
import { PoolRow } from './pool-row.tsx';
import { ApproveButton, SkipButton } from './stage-commands.tsx';
import { isManaged, type RollPool } from './stages.ts';
import { describeWave } from './wording.ts';

const A_PAGE = 25;

const ICONS: Record<Wave['state'], { health: Health; icon?: LucideIcon }> = {
  waiting: { health: 'unknown', icon: Clock },
  running: { health: 'rolling' },
  soaking: { health: 'rolling', icon: Hourglass },
  done: { health: 'healthy' },
  failed: { health: 'failed' },
  stopped: { health: 'unknown' },
};

const WORST_FIRST: RollState[] = [
  'failed',
  'blocked',
  'running',
  'paused',
  'pending',
  'cancelled',
  'succeeded',
];

function Pools({ pools, roll }: { pools: RollPool[]; roll: Roll }): ReactNode {
  // Where they take several pages, the first holds those that are moving.
  const sorted =
    pools.length > A_PAGE
      ? WORST_FIRST.flatMap((state) => pools.filter((pool) => pool.state === state))
      : pools;
  const [ordered, hold] = useSteadyOrder(sorted.map((pool) => ({ id: pool.poolId, pool })));
  const [shown, pager] = usePages(ordered, { size: A_PAGE });
  return (
    <div {...hold}>
      {shown.map(({ id, pool }) => (
        <PoolRow key={id} pool={pool} alone={roll.pools.length === 1} action={roll.action}>
          <SkipButton {...{ roll, pool }} />
        </PoolRow>
      ))}
      {pager}
    </div>
  );
}

function StageGates({ roll, stage }: { roll: Roll; stage: number }): ReactNode {
  const { gates, approval } = roll.waves[stage] ?? {};
  if (!gates) return null;
  const approved = approval
    ? `Approved by ${approval.user}, ${utcMinute(approval.at)} UTC`
    : undefined;
  return (
    <div className="hidden flex-wrap items-center gap-2 border-t px-4 py-2 has-[li]:flex">
      <GateList {...{ gates, approved }} />
      {/* The stage that holds the roll up has its button at the top of the page. */}
      {!(awaitsApproval(roll) && stage === roll.wave - 1) && <ApproveButton {...{ roll, stage }} />}
    </div>
  );
}

function WavePanel({ roll, place }: { roll: Roll; place: number }): ReactNode {
  const wave = roll.waves[place];
  const active = wave?.state === 'running' || wave?.state === 'failed';
  const [chosen, choose] = useState(roll.pools.length <= A_PAGE ? true : null);
  // It opens when its turn comes, and then stays as it is.
  if (active && chosen === null) choose(true);
  const words = useServerTime((now) => (wave ? describeWave(roll, wave, now) : ''));
  if (!wave) return null;

  const pools = roll.pools.filter((pool) => pool.wave === place);
  const sum = (key: 'replaced' | 'total'): string =>
    count(pools.reduce((all, pool) => all + pool[key], 0));
  return (
    <section aria-label={wave.name} className="panel">
      <h2>
        <button
          type="button"
          aria-expanded={chosen === true}
          onClick={() => choose(!chosen)}
          className="flex min-h-9 w-full flex-wrap items-center gap-x-2.5 bg-band px-4 py-1.5 text-left -outline-offset-2"
        >
          <HealthIcon {...ICONS[wave.state]} label={null} />
          <span className="font-semibold">{wave.name}</span>{' '}
          <span className="text-muted max-sm:order-last max-sm:basis-full max-sm:pl-6.5">
            {words}
          </span>{' '}
          <span className="caption ml-auto">
            {dotted(
              !chosen && plural(pools.length, 'pool'),
              !pools.every(isManaged) && `${sum('replaced')} of ${sum('total')} replaced`,
            )}
          </span>
          <ChevronDown size={14} className={`text-muted ${chosen ? 'rotate-180' : ''}`} />
        </button>
      </h2>
      <StageGates roll={roll} stage={place} />
      {chosen && <Pools pools={pools} roll={roll} />}
    </section>
  );
}

export function WaveList({ roll }: { roll: Roll }): ReactNode {
  const [reached] = useState(String(roll.wave - 1));
  const [waves, pager] = usePages(numbered(roll.waves), { wantedId: reached, size: A_PAGE });
  if (roll.waves.length <= 1) {
    return (
      <div className="panel shrink-0 *:-mt-px">
        <StageGates roll={roll} stage={0} />
        <Pools pools={roll.pools} roll={roll} />
      </div>
    );
  }
  return (
    <div className="flex flex-col gap-3">
      {waves.map(({ id }) => (
        <WavePanel key={id} roll={roll} place={Number(id)} />
      ))}
      {pager && <div className="panel *:border-t-0">{pager}</div>}
    </div>
  );
}
