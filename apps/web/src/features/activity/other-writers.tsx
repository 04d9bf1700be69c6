import type { ObjectDocument, Writer } from '@rollcall/model';
import { useQueries } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { get } from '../../shared/api/request.ts';
import { Block } from '../../shared/ui/headings.tsx';
import { Loading, RequestFailure } from '../../shared/ui/notice.tsx';
import { type Column, numbered, Table } from '../../shared/ui/table.tsx';
import { WhenAndWho } from '../../shared/ui/when-and-who.tsx';
import { FirstFew } from './first-few.tsx';

const OWN_MANAGER = 'rollcall';

type Write = Writer & { object: ObjectDocument };

function Fields({ write: { fields, object } }: { write: Write }): ReactNode {
  const lines = fields.map((path) => (
    <p key={path} className="quote">
      {object.readOnlyReason ? (
        path
      ) : (
        <Link
          to="/objects/$id/edit"
          params={{ id: object.id }}
          search={{ path }}
          className="text-accent hover:underline"
        >
          {path}
        </Link>
      )}
    </p>
  ));
  return <FirstFew lines={lines} />;
}

const COLUMNS: Column<Write>[] = [
  {
    title: 'Last write',
    width: 240,
    cell: ({ at, manager }) => <WhenAndWho at={at} who={manager} />,
  },
  {
    title: 'Object',
    width: 290,
    cell: ({ object: { id, name, kind } }) => (
      <>
        <Link to="/objects/$id" params={{ id }} className="hover:underline">
          {name}
        </Link>
        <p className="caption">{kind}</p>
      </>
    ),
  },
  { title: 'Fields that it was the last to set', cell: (write) => <Fields write={write} /> },
];

/** Writes made with other tools, as far as the objects' managed fields tell. */
export function OtherWriters({ objectIds }: { objectIds: string[] }): ReactNode {
  const reads = useQueries({
    queries: objectIds.map((id) => ({
      queryKey: ['writers', id],
      queryFn: ({ signal }: { signal: AbortSignal }) =>
        get<ObjectDocument>(['objects', id], signal),
    })),
  });
  const writes = reads
    .flatMap(({ data }) => data?.writers.map((writer) => ({ ...writer, object: data })) ?? [])
    .filter(({ manager }) => manager !== OWN_MANAGER)
    .toSorted((a, b) => (b.at ?? '').localeCompare(a.at ?? ''));
  const failed = reads.find(({ error }) => error);
  const refresh = (): Promise<unknown> => Promise.all(reads.map(({ refetch }) => refetch()));
  return (
    <Block
      title="Written by other tools"
      aside={
        <button type="button" className="button button-small" onClick={() => void refresh()}>
          Refresh
        </button>
      }
    >
      {failed?.error && <RequestFailure what="an object" error={failed.error} retry={refresh} />}
      {reads.some(({ isPending }) => isPending) ? (
        <Loading what="the objects" />
      ) : writes.length > 0 ? (
        <Table
          wrap
          stack
          fixedOrder
          label="Other tools"
          columns={COLUMNS}
          rows={numbered(writes)}
        />
      ) : (
        !failed && <p className="text-muted">No other tool is on record.</p>
      )}
      <p className="caption">
        Kubernetes keeps each tool's name, the time of its last write and the fields that it set.
        For the person and the earlier value, see the API server's audit log.
      </p>
    </Block>
  );
}
