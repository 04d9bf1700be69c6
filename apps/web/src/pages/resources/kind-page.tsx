import type { KindRow, KindTable, ObjectRow } from '@rollcall/model';
import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { objectAgeColumn, objectNameColumn } from '../../features/fleet/object-columns.tsx';
import { NoMatch, NotFound, Nothing, Pending } from '../../features/sources/pending.tsx';
import { get } from '../../shared/api/request.ts';
import {
  distinct,
  dotted,
  matchesText,
  naturally,
  plural,
  qualifiedName,
} from '../../shared/format/words.ts';
import { useUrlState } from '../../shared/state/url-state.ts';
import { useRefetchOnChange } from '../../shared/stream/use-refetch-on-change.ts';
import { useTopic } from '../../shared/stream/use-topic.ts';
import { MenuFilter, TextFilter } from '../../shared/ui/controls.tsx';
import type { Crumb } from '../../shared/ui/crumb.ts';
import { PageHeading } from '../../shared/ui/headings.tsx';
import { ListKeys } from '../../shared/ui/list-keys.tsx';
import { Blank, Notice } from '../../shared/ui/notice.tsx';
import { type Column, Table, textColumn, widthFor } from '../../shared/ui/table.tsx';
import { Page } from '../page.tsx';

const TRAIL: Crumb[] = [{ label: 'Resources', link: { to: '/resources' } }];

/** A column that needs more shares what room is left, and wraps. */
const WIDEST_FITTED = 160;

function fittedColumn(
  title: string,
  objects: ObjectRow[],
  text: (row: ObjectRow) => string | null,
): Column<ObjectRow> {
  const width = widthFor([title, ...objects.map(text)], Infinity);
  return {
    ...textColumn(title, width > WIDEST_FITTED ? undefined : width, text),
    stacked: 'labelled',
  };
}

function Objects({ kind, objects }: { kind: KindRow; objects: ObjectRow[] }): ReactNode {
  const [{ q, namespace }] = useUrlState();
  const sources = useTopic('fleet', (fleet) => fleet.sources) ?? [];
  const table = useQuery({
    queryKey: ['kind-table', kind.id],
    queryFn: ({ signal }) => get<KindTable>(['kinds', kind.id, 'table'], signal),
  });
  useRefetchOnChange(objects, table);

  const cells = new Map(table.data?.rows.map((row) => [row.id, row.cells]));
  const sourceOf = (row: ObjectRow): string | null =>
    sources.find(({ id }) => id === row.sourceId)?.name ?? null;
  const severalSources = distinct(objects.map(({ sourceId }) => sourceId)).length > 1;
  const columns = [
    objectNameColumn,
    ...(severalSources ? [fittedColumn('Connection', objects, sourceOf)] : []),
    fittedColumn('Namespace', objects, (row) => row.namespace ?? ''),
    ...(table.data?.columns ?? []).map((title, place) =>
      fittedColumn(title, objects, ({ id }) => cells.get(id)?.[place] ?? null),
    ),
    objectAgeColumn,
  ];
  const rows = objects
    .filter((row) => !namespace || row.namespace === namespace)
    .filter((row) => matchesText(q, [row.name, row.namespace, ...(cells.get(row.id) ?? [])]))
    .toSorted((a, b) => naturally(qualifiedName(a), qualifiedName(b)));
  const trouble = kind.message ?? table.error?.message ?? table.data?.message;
  return (
    <>
      {trouble && (
        <Notice tone="unknown" title="This may be incomplete or out of date">
          {trouble}
        </Notice>
      )}
      <div className="-mb-2 flex flex-wrap gap-2">
        <TextFilter label="Filter objects" hint="Filter by any column" />
        <MenuFilter name="namespace" options={distinct(objects.map((row) => row.namespace))} />
      </div>
      {rows.length > 0 ? (
        <>
          <Table wrap stack label={kind.kind} columns={columns} rows={rows} />
          <ListKeys table={kind.kind} />
        </>
      ) : (
        <NoMatch noun="object" />
      )}
    </>
  );
}

function KindBody({
  kind,
  objects,
}: {
  kind: KindRow;
  objects: ObjectRow[] | undefined;
}): ReactNode {
  if (!objects) return <Pending what="the objects" />;
  if (objects.length > 0) return <Objects kind={kind} objects={objects} />;
  if (kind.message) return <Blank title={`Could not list ${kind.kind}`}>{kind.message}</Blank>;
  return <Nothing what="the objects" title={`No ${kind.kind} objects`} />;
}

export function KindPage(): ReactNode {
  const { kindId } = useParams({ from: '/resources/$kindId' });
  const kinds = useTopic('kinds')?.kinds;
  const objects = useTopic(`kind:${kindId}`)?.objects;
  const kind = kinds?.find(({ id }) => id === kindId);
  return (
    <Page title={kind?.kind ?? kindId} trail={TRAIL}>
      {kind && (
        <>
          <PageHeading title={kind.kind} note={dotted(kind.group, plural(kind.count, 'object'))} />
          <KindBody kind={kind} objects={objects} />
        </>
      )}
      {!kind && (kinds ? <NotFound noun="kind" /> : <Pending what="this kind" />)}
    </Page>
  );
}
