import type { Silence } from '@rollcall/model';
import { plural } from '@rollcall/model/words';
import { useMutation, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { get, send } from '../../shared/api/request.ts';
import { useCanWrite } from '../../shared/api/server-info.ts';
import { utcMinute } from '../../shared/format/time.ts';
import { useRefetchOnChange } from '../../shared/stream/use-refetch-on-change.ts';
import { useTopic } from '../../shared/stream/use-topic.ts';
import { Block } from '../../shared/ui/headings.tsx';
import { Notice } from '../../shared/ui/notice.tsx';
import { type Column, Table } from '../../shared/ui/table.tsx';

const RECHECK_MS = 60_000;

function extentOf({ subject, filter, clusterIds }: Silence): string {
  return subject ?? `In ${plural(clusterIds.length, 'cluster')}${filter ? `: ${filter}` : ''}`;
}

/** The silences in force, if there are any. */
export function SilenceList(): ReactNode {
  const query = useQuery({
    queryKey: ['silences'],
    queryFn: ({ signal }) => get<{ items: Silence[] }>(['silences'], signal),
    refetchInterval: RECHECK_MS,
  });
  useRefetchOnChange(useTopic('activity')?.activity, query);
  const ending = useMutation({
    mutationFn: (id: string) => send('POST', ['silences', id, 'expire'], {}),
    onSettled: () => query.refetch(),
  });
  const canWrite = useCanWrite();
  const active = query.data?.items.filter(({ isActive }) => isActive) ?? [];
  if (active.length === 0) return null;
  const columns: Column<Silence>[] = [
    {
      title: 'What',
      cell: (silence) => (
        <>
          <p className="font-medium">{silence.title}</p>
          <p className="caption">{extentOf(silence)}</p>
        </>
      ),
    },
    { title: 'Why', cell: ({ reason }) => reason },
    { title: 'Who', width: 220, cell: ({ user }) => user },
    { title: 'Until, UTC', width: 120, cell: ({ expiresAt }) => utcMinute(expiresAt) },
    {
      title: 'Actions',
      untitled: true,
      width: 100,
      align: 'right',
      cell: ({ id }) =>
        canWrite && (
          <button
            type="button"
            className="button button-small"
            disabled={ending.isPending}
            onClick={() => ending.mutate(id)}
          >
            End now
          </button>
        ),
    },
  ];
  return (
    <Block title="Silences" note={`${active.length} in force`}>
      {ending.error && (
        <Notice tone="failed" title="The silence goes on">
          {ending.error.message}
        </Notice>
      )}
      <Table wrap stack fixedOrder label="Silences" columns={columns} rows={active} />
    </Block>
  );
}
