import type { RolledInstance, RollInventory } from '@rollcall/model';
import { useQuery } from '@tanstack/react-query';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { apiUrl, get } from '../../../shared/api/request.ts';
import { utcClock, utcMoment } from '../../../shared/format/time.ts';
import {
  bareSize,
  bareVersion,
  count,
  distinct,
  dotted,
  plural,
  poolLabel,
} from '../../../shared/format/words.ts';
import { CutName } from '../../../shared/ui/cut-name.tsx';
import { DownloadLink } from '../../../shared/ui/download-link.tsx';
import { Block } from '../../../shared/ui/headings.tsx';
import { Loading, RequestFailure } from '../../../shared/ui/notice.tsx';
import { type Column, numbered, Table, textColumn } from '../../../shared/ui/table.tsx';

/** A note is a whole sentence, and is often the same on every row, so rows give only its number. */
type Row = RolledInstance & { noteNumber: number };

const REREAD_MS = 5000;
const MOST_READS = 12;

/** A control plane that its provider runs has a version, and no instances to list. */
function isUnread({ instance, version }: RolledInstance): boolean {
  return instance === null && version === null;
}

/** A control plane that AKS or Gardener runs has only a version. */
function isManagedRow({ instance, version }: RolledInstance): boolean {
  return instance === null && version !== null;
}

function describeState(row: Row): string {
  const { instance, isNew, ready, outdated, noteNumber } = row;
  if (instance === null) return noteNumber > 0 ? `See note ${noteNumber}` : (row.note ?? '');
  return dotted(
    isNew === null ? 'Not in the pool' : isNew ? 'New' : 'Old',
    ready === false && 'not ready',
    ready === null && 'readiness not known',
    outdated && 'outdated',
    noteNumber > 0 && `note ${noteNumber}`,
  );
}

const COLUMNS: Column<Row>[] = [
  {
    title: 'Pool',
    width: 150,
    phoneWidth: 0,
    cell: (row) => (
      <Link
        to={isManagedRow(row) ? '/clusters/$id' : '/pools/$id'}
        params={{ id: row.poolId }}
        className="name"
      >
        {poolLabel({ name: row.pool, clusterName: row.cluster })}
      </Link>
    ),
  },
  {
    title: 'Node',
    phoneWidth: 170,
    cell: (row) => (
      <span className="code block leading-5">
        <CutName name={row.node ?? row.instance ?? (isUnread(row) ? '?' : '')} />
      </span>
    ),
  },
  {
    ...textColumn('Image', 100, (row) =>
      isManagedRow(row) ? '' : (row.imageVersion ?? row.image),
    ),
    phoneWidth: 100,
  },
  {
    ...textColumn('Size', 84, (row) => (isManagedRow(row) ? '' : bareSize(row.size))),
    phoneWidth: 0,
  },
  { ...textColumn('Version', 68, ({ version }) => bareVersion(version)), phoneWidth: 0 },
  { ...textColumn('State', 100, describeState), phoneWidth: 80 },
];

export function RollInstances({ rollId }: { rollId: string }): ReactNode {
  const path = ['rolls', rollId, 'instances'];
  const { data, error, refetch, dataUpdatedAt } = useQuery({
    queryKey: path,
    queryFn: ({ signal }) => get<RollInventory>(path, signal, { format: 'json' }),
    // Azure often lists the last replacements, and drops the last old VMs, only after the roll has ended.
    // Some instances have no VM, so the reads must end.
    refetchInterval: ({ state }) =>
      state.dataUpdateCount < MOST_READS &&
      state.data?.items.some(({ vmId, isNew, note }) => !vmId || isNew === null || note !== null)
        ? REREAD_MS
        : false,
  });
  const download = (format: string): ReactNode => (
    <DownloadLink
      url={`${apiUrl(path).href}?format=${format}`}
      name={`roll-${rollId}-instances.${format}`}
    >
      {format.toUpperCase()}
    </DownloadLink>
  );
  const instances = data?.items.filter(({ instance }) => instance !== null) ?? [];
  const unread = data?.items.filter(isUnread).length ?? 0;
  const notes = distinct(data?.items.map((one) => (isManagedRow(one) ? null : one.note)) ?? []);
  const rows = data?.items.map((one) => ({
    ...one,
    noteNumber: notes.indexOf(one.note ?? '') + 1,
  }));
  const isOnePool = distinct(data?.items.map(({ poolId }) => poolId) ?? []).length === 1;
  const columns = isOnePool ? COLUMNS.slice(1) : COLUMNS;
  // An earlier release kept no record of the end, and a record shows only to those who may see all of it.
  const title = data && !data.frozenAt ? 'What runs now' : 'What ran when it ended';
  return (
    <Block
      title={title}
      note={
        data &&
        dotted(
          `${plural(instances.length, 'node')}, ${count(instances.filter((one) => one.isNew).length)} new`,
          unread > 0 && `${plural(unread, 'pool')} not read`,
          data.frozenAt
            ? `as of ${utcMoment(data.frozenAt)}`
            : `as of ${utcClock(dataUpdatedAt)} UTC, so later changes show too`,
        )
      }
      aside={
        <>
          {data?.frozenAt === null && (
            <button type="button" className="button button-small" onClick={() => void refetch()}>
              Refresh
            </button>
          )}
          {download('csv')}
          {download('json')}
        </>
      }
    >
      {error ? (
        <RequestFailure what="the nodes" error={error} retry={refetch} />
      ) : rows ? (
        <>
          <ol aria-label="Notes" className="caption wrap-anywhere empty:hidden">
            {notes.map((note, place) => (
              <li key={note}>
                Note {place + 1}: {note}
              </li>
            ))}
          </ol>
          <Table wrap label={title} columns={columns} rows={numbered(rows)} />
        </>
      ) : (
        <Loading what="the nodes" />
      )}
    </Block>
  );
}
