import type { Pool, RollSummary } from '@rollcall/model';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { bareVersion, shortPoolName } from '../format/words.ts';
import { type Column, Table, textColumn } from '../ui/table.tsx';
import { healthColumn, stateColumns } from './group-columns.tsx';
import { worstFirst } from './rows.ts';

interface Props {
  pools: Pool[];
  rolls: RollSummary[];
  /** The pools are of several clusters, so each row names its own. */
  acrossClusters?: true;
}

export function PoolsTable({ pools, rolls, acrossClusters }: Props): ReactNode {
  const columns: Column<Pool>[] = [
    healthColumn,
    {
      title: 'Name',
      cell: (pool) => (
        <Link to="/pools/$id" params={{ id: pool.id }} title={pool.name} className="name">
          {acrossClusters && <span className="font-normal text-muted">{pool.clusterName} / </span>}
          {shortPoolName(pool)}
        </Link>
      ),
    },
    acrossClusters
      ? textColumn('Provider', 100, (pool) => pool.providerLabel)
      : textColumn('Kind', 190, (pool) => pool.kind),
    textColumn('Size', 150, (pool) => pool.size),
    textColumn('Version', 80, (pool) => bareVersion(pool.version)),
    ...stateColumns(rolls, 100),
  ];
  return <Table label="Pools" columns={columns} rows={worstFirst(pools)} />;
}
