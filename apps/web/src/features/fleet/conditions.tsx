import type { Condition } from '@rollcall/model';
import { byHealth } from '@rollcall/model/health';
import { Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { Age } from '../../shared/ui/age.tsx';
import { Blank } from '../../shared/ui/notice.tsx';
import { Quote } from '../../shared/ui/quote.tsx';
import { type Column, numbered, Table, textColumn } from '../../shared/ui/table.tsx';
import { healthColumn } from './group-columns.tsx';

const COLUMNS: Column<Condition>[] = [
  healthColumn,
  {
    title: 'Condition',
    width: 210,
    stacked: 'inline',
    className: 'font-medium',
    cell: ({ type }) => type,
  },
  { ...textColumn<Condition>('Status', 80, ({ status }) => status), stacked: 'inline' },
  {
    title: 'Object',
    width: 190,
    stacked: 'inline',
    className: 'text-muted',
    cell: ({ objectKind, objectName }) => <span title={objectName}>{objectKind}</span>,
  },
  {
    title: 'Reason and message',
    cell: ({ reason, message }) => (
      <>
        {reason}
        {message && <Quote text={message} />}
      </>
    ),
  },
  {
    title: 'For',
    width: 70,
    stacked: 'labelled',
    align: 'right',
    cell: ({ since }) => <Age since={since} />,
  },
];

export function Conditions({ conditions }: { conditions: Condition[] }): ReactNode {
  if (conditions.length === 0) return <Blank title="No conditions are reported" icon={Inbox} />;
  const rows = numbered(conditions).toSorted((a, b) => byHealth(a.health, b.health));
  return <Table wrap stack label="Conditions" columns={COLUMNS} rows={rows} />;
}
