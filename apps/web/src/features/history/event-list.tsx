import type { HistoryEvent } from '@rollcall/model';
import { compileFilter, historyVocabulary } from '@rollcall/model/filter';
import { HISTORY_GROUPS } from '@rollcall/model/history-types';
import { Link, type LinkOptions } from '@tanstack/react-router';
import { ChevronRight, Inbox } from 'lucide-react';
import type { ReactNode } from 'react';
import { usePagedList } from '../../shared/api/use-paged-list.ts';
import { ServerExport } from '../../shared/export/export-buttons.tsx';
import { utcMinute, utcMoment } from '../../shared/format/time.ts';
import { count, poolLabel } from '../../shared/format/words.ts';
import { useUrlState } from '../../shared/state/url-state.ts';
import { Segmented, TextFilter } from '../../shared/ui/controls.tsx';
import type { Crumb } from '../../shared/ui/crumb.ts';
import { Block } from '../../shared/ui/headings.tsx';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { Blank, Loading, RequestFailure } from '../../shared/ui/notice.tsx';
import { LongText } from '../../shared/ui/quote.tsx';
import { type Column, Table } from '../../shared/ui/table.tsx';
import { lookOf, titleOf } from './event-look.ts';
import { type HistoryQuery, refreshOf } from './use-timeline.ts';

const GROUPS: Record<string, readonly string[]> = HISTORY_GROUPS;
const CHOICES = ['all', 'findings', 'nodes', 'rolls', 'edits', 'scaling'];

function onward({ rollId, objectId, instanceId }: HistoryEvent): Crumb | null {
  if (rollId) return { label: 'View roll', link: { to: '/rolls/$id', params: { id: rollId } } };
  if (objectId) {
    const [params, search] = [{ id: objectId }, { tab: 'activity' }];
    return { label: 'View edit', link: { to: '/objects/$id', params, search } };
  }
  return instanceId
    ? { label: 'Open node', link: { to: '/nodes/$id', params: { id: instanceId } } }
    : null;
}

function Where({ event }: { event: HistoryEvent }): ReactNode {
  const { clusterId, poolId, cluster, pool } = event;
  if (!clusterId || !cluster) return null;
  const search = { tab: 'history' };
  const link: LinkOptions = poolId
    ? { to: '/pools/$id', params: { id: poolId }, search }
    : { to: '/clusters/$id', params: { id: clusterId }, search };
  return (
    <Link {...link} className="hover:underline">
      {pool ? poolLabel({ name: pool, clusterName: cluster }) : cluster}
    </Link>
  );
}

function columnsFor({ poolId, instanceId }: HistoryQuery): Column<HistoryEvent>[] {
  const where: Column<HistoryEvent> = {
    title: 'Where',
    width: 210,
    cell: (event) => <Where event={event} />,
  };
  return [
    {
      title: 'Time, UTC',
      width: 110,
      stacked: 'inline',
      className: 'text-muted tabular-nums',
      cell: ({ at }) => (
        <time dateTime={at} title={utcMoment(at)}>
          {utcMinute(at)}
        </time>
      ),
    },
    {
      title: 'What',
      width: 200,
      stacked: 'inline',
      cell: (event) => (
        <span className="flex gap-2 font-medium">
          <span className="pt-0.75">
            <HealthIcon {...lookOf(event)} size={14} label={null} />
          </span>
          {titleOf(event)}
        </span>
      ),
    },
    ...(poolId || instanceId ? [] : [where]),
    {
      title: 'Details',
      className: 'text-muted',
      cell: ({ message, user }) => (
        <>
          <LongText text={message} /> {user && <span className="text-ink">By {user}.</span>}
        </>
      ),
    },
    {
      title: 'Link',
      untitled: true,
      width: 110,
      align: 'right',
      cell: (event) => {
        const place = onward({ ...event, ...(instanceId && { instanceId: null }) });
        return (
          place && (
            <Link {...place.link} className="link inline-flex items-center gap-1 text-caption">
              {place.label} <ChevronRight size={13} />
            </Link>
          )
        );
      },
    },
  ];
}

export function EventList({ query }: { query: HistoryQuery }): ReactNode {
  const [{ show = 'all', q = '' }, update] = useUrlState();
  const type = Object.hasOwn(GROUPS, show) ? GROUPS[show]?.join() : undefined;
  const { mistake } = compileFilter(
    q,
    historyVocabulary(() => undefined),
  );
  const filters = { ...query, ...(type && { type }), ...(q && !mistake && { q }) };
  const list = usePagedList<HistoryEvent>('history', filters, refreshOf(query));
  const { error, refetch } = list.query;
  const total = list.items && `${list.more ? 'More than ' : ''}${count(list.items.length)}`;
  return (
    <Block
      title="Events"
      note={total && `${total} in this range, newest first`}
      tools={<TextFilter label="Filter events" hint="Name, cause or env:prod" />}
      aside={
        <>
          <Segmented
            label="Kind of event"
            options={CHOICES}
            value={show}
            onChange={(name) => update({ show: name === 'all' ? undefined : name })}
          />
          <ServerExport
            name="history"
            path={['history']}
            query={filters}
            disabled={mistake !== null}
          />
        </>
      }
    >
      {mistake && <output className="caption text-ink">{mistake}</output>}
      {error && <RequestFailure what="the history" error={error} retry={refetch} />}
      {!list.items && !error && <Loading what="the history" />}
      {list.items?.length === 0 && <Blank title="No such events in this range" icon={Inbox} />}
      {list.items && list.items.length > 0 && (
        <Table
          wrap
          stack
          fixedOrder
          label="Events"
          columns={columnsFor(query)}
          rows={list.items}
          sort={JSON.stringify(filters)}
          more={list.more}
        />
      )}
    </Block>
  );
}
