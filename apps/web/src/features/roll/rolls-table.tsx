import type { RollSummary } from '@rollcall/model';
import { ACTION_WORDS } from '@rollcall/model/action-words';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { between } from '../../shared/format/time.ts';
import { dotted, plural, poolLabel, someOf } from '../../shared/format/words.ts';
import { Age } from '../../shared/ui/age.tsx';
import { type Column, Table, textColumn } from '../../shared/ui/table.tsx';
import { RollBadge, RollProgress } from './roll-progress.tsx';
import { holdUpOf, isUnderWay } from './roll-state.ts';

function describePools({ pools }: RollSummary): string {
  return dotted(pools.length > 1 && plural(pools.length, 'pool'), someOf(pools.map(poolLabel), 2));
}

const ALL_COLUMNS: Column<RollSummary>[] = [
  {
    title: 'State',
    width: 124,
    className: 'h-10.5',
    cell: (roll) => <RollBadge roll={roll} />,
  },
  {
    title: 'Reason',
    cell: (roll) => (
      <>
        <Link to="/rolls/$id" params={{ id: roll.id }} title={roll.reason} className="name">
          {roll.reason}
        </Link>
        <p title={holdUpOf(roll) ?? undefined} className="caption truncate">
          {holdUpOf(roll) ?? describePools(roll)}
        </p>
      </>
    ),
  },
  textColumn('Stage', 62, ({ wave, waveCount }) =>
    waveCount > 1 ? `${wave} of ${waveCount}` : '',
  ),
  textColumn('Action', 78, ({ action }) => ACTION_WORDS[action].verb),
  { title: 'Done', width: 150, cell: (roll) => <RollProgress roll={roll} /> },
  textColumn('Started by', 170, ({ user, begunElsewhere }) =>
    begunElsewhere ? 'Begun elsewhere' : user,
  ),
  {
    title: 'Started',
    width: 90,
    align: 'right',
    cell: (roll) => <Age since={roll.createdAt} ago />,
  },
  {
    title: 'Took',
    width: 70,
    align: 'right',
    className: 'text-muted',
    cell: ({ createdAt, finishedAt }) => finishedAt && between(createdAt, finishedAt),
  },
];

const COLUMNS = ALL_COLUMNS.map((column, place) =>
  place < 2 ? column : { ...column, phoneWidth: 0 },
);

export function RollsTable({
  rolls,
  more,
}: {
  rolls: RollSummary[];
  more?: (() => void) | undefined;
}): ReactNode {
  const rows = rolls.toSorted(
    (a, b) =>
      Number(b.state === 'blocked') - Number(a.state === 'blocked') ||
      Number(isUnderWay(b)) - Number(isUnderWay(a)) ||
      Date.parse(b.createdAt) - Date.parse(a.createdAt),
  );
  return <Table label="Rolls" columns={COLUMNS} rows={rows} more={more} />;
}
