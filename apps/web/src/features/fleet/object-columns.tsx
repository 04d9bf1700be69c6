import type { ObjectRow } from '@rollcall/model';
import { Link } from '@tanstack/react-router';
import { Age } from '../../shared/ui/age.tsx';
import { type Column, textColumn } from '../../shared/ui/table.tsx';

export const objectNameColumn: Column<ObjectRow> = {
  title: 'Name',
  cell: ({ id, name }) => (
    <Link to="/objects/$id" params={{ id }} title={name} className="name">
      {name}
    </Link>
  ),
};

export const objectAgeColumn: Column<ObjectRow> = {
  title: 'Age',
  width: 80,
  stacked: 'labelled',
  align: 'right',
  className: 'text-muted',
  cell: ({ createdAt }) => <Age since={createdAt} />,
};

export const OBJECT_COLUMNS: Column<ObjectRow>[] = [
  { ...textColumn('Kind', 240, ({ kind }) => kind), stacked: 'inline' },
  objectNameColumn,
  { ...textColumn('API version', 300, ({ apiVersion }) => apiVersion), stacked: 'inline' },
  objectAgeColumn,
];
