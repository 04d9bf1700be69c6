import type { Activity } from '@rollcall/model';
import { ACTIVITY_RETENTION } from '@rollcall/model/retention';
import { useQuery } from '@tanstack/react-query';
import { Inbox } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { get } from '../api/request.ts';
import { useCanWrite } from '../api/server-info.ts';
import { DraftDialog } from '../edit/draft-dialog.tsx';
import { utcMoment } from '../format/time.ts';
import { count, distinct, dotted, matchesText } from '../format/words.ts';
import { type UrlState, useUrlState } from '../state/url-state.ts';
import { useRefetchOnChange } from '../stream/use-refetch-on-change.ts';
import { useTopic } from '../stream/use-topic.ts';
import { MenuFilter, TextFilter } from '../ui/controls.tsx';
import { Blank, Loading, RequestFailure } from '../ui/notice.tsx';
import { NoMatch } from '../ui/pending.tsx';
import { activityColumns } from './activity-columns.tsx';
import { Changes } from './changes.tsx';
import { EntryTable } from './entry-table.tsx';
import { OtherWriters } from './other-writers.tsx';

const MENUS = ['action', 'user', 'outcome'] as const;

function matches(entry: Activity, filters: UrlState): boolean {
  const { name, kind, namespace, user, reason, changes } = entry;
  return (
    MENUS.every((key) => !filters[key] || filters[key] === entry[key]) &&
    matchesText(filters.q, [
      name,
      kind,
      namespace,
      user,
      reason,
      ...changes.map(({ path }) => path),
    ])
  );
}

function RevertDialog({ entry, onClose }: { entry: Activity; onClose: () => void }): ReactNode {
  return (
    <DraftDialog
      title="Revert"
      note={dotted(entry.kind, entry.name)}
      action="revert"
      segments={['activity', entry.id, 'revert']}
      body={{}}
      onClose={onClose}
    >
      <p>
        This is a new edit that undoes what {entry.user} changed at {utcMoment(entry.at)}.
      </p>
      <Changes
        changes={entry.changes.map(({ path, before, after }) => ({
          path,
          before: after,
          after: before,
        }))}
      />
    </DraftDialog>
  );
}

function Entries({ entries }: { entries: Activity[] }): ReactNode {
  const [filters] = useUrlState();
  const [reverting, revert] = useState<Activity>();
  const columns = activityColumns(useCanWrite() ? revert : undefined);
  const rows = entries.filter((entry) => matches(entry, filters));
  if (entries.length === 0) {
    return (
      <Blank title="No activity" icon={Inbox}>
        Edits, quick actions and rolls made through Rollcall are listed here.
      </Blank>
    );
  }
  return (
    <>
      <div className="flex flex-wrap items-center gap-2">
        <TextFilter label="Filter activity" hint="Filter by object, reason or field" />
        {MENUS.map((name) => (
          <MenuFilter
            key={name}
            name={name}
            options={distinct(entries.map((entry) => entry[name]))}
          />
        ))}
      </div>
      {rows.length > 0 ? (
        <EntryTable label="Activity" columns={columns} rows={rows} />
      ) : (
        <NoMatch noun="entry" />
      )}
      {reverting && <RevertDialog entry={reverting} onClose={() => revert(undefined)} />}
    </>
  );
}

type Scope = Partial<Record<'objectId' | 'poolId' | 'clusterId', string>>;

function PoolWriters({ id }: { id: string }): ReactNode {
  const objects = useTopic(`pool:${id}`)?.details[0]?.objects;
  return objects && <OtherWriters objectIds={objects.map((object) => object.id)} />;
}

function Writers({ objectId, poolId, clusterId }: Scope): ReactNode {
  const cluster = useTopic('fleet')?.clusters.find(({ id }) => id === clusterId);
  const id = objectId ?? cluster?.objectId;
  if (poolId) return <PoolWriters id={poolId} />;
  if (id) return <OtherWriters objectIds={[id]} />;
  return (
    <p className="caption">
      For writes made with other tools, see the Activity tab of a pool or an object.
    </p>
  );
}

export function ActivityList(scope: Scope): ReactNode {
  const query = useQuery({
    queryKey: ['activity', scope],
    queryFn: ({ signal }) => get<{ items: Activity[] }>(['activity'], signal, scope),
  });
  useRefetchOnChange(useTopic('activity')?.activity, query);
  const { data, error, refetch } = query;
  return (
    <>
      {error && <RequestFailure what="the activity" error={error} retry={refetch} />}
      {data ? <Entries entries={data.items} /> : !error && <Loading what="the activity" />}
      <p className="caption">
        These are the writes made through Rollcall, with secrets masked. Edits are kept for{' '}
        {ACTIVITY_RETENTION.days} days, up to the newest {count(ACTIVITY_RETENTION.entries)}. Rolls
        do not expire.
      </p>
      <Writers {...scope} />
    </>
  );
}
