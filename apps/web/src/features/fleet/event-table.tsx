import type { ObjectEvent } from '@rollcall/model';
import { Inbox, Info } from 'lucide-react';
import type { ReactNode } from 'react';
import { Age } from '../../shared/ui/age.tsx';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { Blank } from '../../shared/ui/notice.tsx';
import { type Column, iconColumn, numbered, Table } from '../../shared/ui/table.tsx';

/** The kind is given where the events are of several objects. */
type Event = ObjectEvent & { objectKind?: string };

const COLUMNS: Column<Event>[] = [
  iconColumn('Type', ({ type }) =>
    type === 'Warning' ? (
      <HealthIcon health="degraded" size={15} label={type} />
    ) : (
      <HealthIcon health="unknown" size={15} label={type} icon={Info} />
    ),
  ),
  {
    title: 'Reason',
    width: 200,
    className: 'font-medium',
    cell: ({ reason, objectKind }) => (
      <>
        {reason} {objectKind && <span className="caption font-normal">{objectKind}</span>}
      </>
    ),
  },
  { title: 'Message', cell: ({ message }) => <p className="quote">{message}</p> },
  {
    title: 'Count',
    width: 70,
    stacked: 'labelled',
    align: 'right',
    className: 'text-muted',
    cell: ({ count }) => count,
  },
  {
    title: 'Last seen',
    width: 110,
    stacked: 'labelled',
    align: 'right',
    cell: (event) => <Age since={event.lastSeenAt} ago />,
  },
];

export function EventTable({ events }: { events: Event[] }): ReactNode {
  if (events.length === 0) {
    return (
      <Blank title="No recent events" icon={Inbox}>
        Kubernetes usually keeps events for an hour.
      </Blank>
    );
  }
  return <Table wrap stack label="Events" columns={COLUMNS} rows={numbered(events)} />;
}
