import type { Health, RollSummary } from '@rollcall/model';
import { HEALTHS } from '@rollcall/model/health';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { count } from '../../shared/format/words.ts';
import { useTopic } from '../../shared/stream/use-topic.ts';
import { Age } from '../../shared/ui/age.tsx';
import { Bar, type Segment } from '../../shared/ui/bar.tsx';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { type Column, iconColumn } from '../../shared/ui/table.tsx';
import { ROLL_TONES, runningRolls, stateWord } from '../roll/roll-state.ts';
import { hasNoTarget } from './node-totals.ts';
import type { Group } from './rows.ts';

type Explained = Pick<Group, 'health' | 'summary'> & Partial<Pick<Group, 'staleSince'>>;

function isTroubled({ health }: Group): boolean {
  return health === 'failed' || health === 'degraded';
}

function segmentsOf({ health, instances, desired, ready }: Group): Segment[] {
  if (health === 'paused' || ready === null) {
    return [{ tone: health === 'paused' ? 'paused' : 'unknown', size: 1 }];
  }
  const listed = HEALTHS.toReversed().map((tone) => ({ tone, size: instances[tone] }));
  const total = listed.reduce((sum, { size }) => sum + size, 0);
  // Some pools report counts without listing their instances.
  const seen = total > 0 ? listed : [{ tone: health, size: ready }];
  return [...seen, { tone: 'remaining', size: (desired ?? 0) - (total || ready) }];
}

/** Why a row is not healthy. */
function Reason({ health, summary, staleSince }: Explained): ReactNode {
  return (
    <span
      data-tone={health}
      title={summary ?? undefined}
      className={`block text-caption font-normal whitespace-normal sm:truncate ${health === 'rolling' ? 'text-muted' : 'text-tone'}`}
    >
      {staleSince ? (
        <>
          Last seen <Age since={staleSince} ago />
        </>
      ) : (
        summary
      )}
    </span>
  );
}

/** Goes under a row's name, since a phone has no room for the column that says why. */
export function ReasonOnPhone({ row }: { row: Explained }): ReactNode {
  return (
    (row.summary ?? row.staleSince) && (
      <span className="block pb-1 sm:hidden">
        <Reason {...row} />
      </span>
    )
  );
}

function Instances({ group, barWidth }: { group: Group; barWidth: number }): ReactNode {
  const { instances } = group;
  const title = HEALTHS.filter((one) => instances[one] > 0)
    .map((one) => `${instances[one]} ${one}`)
    .join(', ');
  return (
    <span className="flex items-center gap-3">
      <span className="shrink-0" style={{ width: barWidth }}>
        <Bar segments={segmentsOf(group)} title={title} />
      </span>
      <Reason {...group} />
    </span>
  );
}

export const healthColumn = iconColumn<{ health: Health }>('Health', ({ health }) => (
  <HealthIcon health={health} size={15} />
));

export const readyColumn: Column<Group> = {
  title: 'Ready / desired',
  sortKey: 'ready',
  width: 108,
  align: 'right',
  className: 'text-muted',
  cell: (group) => (
    <>
      <span className={isTroubled(group) ? 'font-semibold text-ink' : ''}>
        {count(group.ready)}
      </span>{' '}
      {group.desired === null && group.expected !== null ? (
        <span title="Autoscaled, with no desired count">
          {hasNoTarget(group) ? 'ready' : `of ${count(group.expected)}`}
        </span>
      ) : (
        `/ ${count(group.expected)}`
      )}
    </>
  ),
};

export function nodesColumn(barWidth: number): Column<Group> {
  return {
    title: 'Nodes',
    width: barWidth + 176,
    phoneWidth: 0,
    cell: (group) => <Instances group={group} barWidth={barWidth} />,
  };
}

// Every row asks, on every change.
const runningByRolls = new WeakMap<RollSummary[], ReturnType<typeof runningRolls>>();

function RunningRoll({ id }: { id: string }): ReactNode {
  const roll = useTopic('fleet', ({ rolls }) => {
    if (!runningByRolls.has(rolls)) runningByRolls.set(rolls, runningRolls(rolls));
    return runningByRolls.get(rolls)?.get(id);
  });
  return (
    roll && (
      <Link
        to="/rolls/$id"
        params={{ id: roll.rollId }}
        data-tone={ROLL_TONES[roll.state]}
        className="link text-caption text-tone"
      >
        {stateWord(roll)} {count(roll.replaced)} / {count(roll.total)}
      </Link>
    )
  );
}

export const rollColumn: Column<Group> = {
  title: 'Running roll',
  width: 116,
  phoneWidth: 0,
  cell: ({ id }) => <RunningRoll id={id} />,
};
