import type { Activity } from '@rollcall/model';
import { activityVocabulary, compileFilter } from '@rollcall/model/filter';
import { ACTIVITY_RETENTION_DAYS } from '@rollcall/model/retention';
import { Inbox } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCanWrite } from '../../shared/api/server-info.ts';
import { usePagedList } from '../../shared/api/use-paged-list.ts';
import { ServerExport } from '../../shared/export/export-buttons.tsx';
import { utcMoment } from '../../shared/format/time.ts';
import { distinct, dotted } from '../../shared/format/words.ts';
import { useUrlState } from '../../shared/state/url-state.ts';
import { useRefetchOnChange } from '../../shared/stream/use-refetch-on-change.ts';
import { useRow, useTopic } from '../../shared/stream/use-topic.ts';
import { MenuFilter, TextFilter } from '../../shared/ui/controls.tsx';
import { Blank, Loading, RequestFailure } from '../../shared/ui/notice.tsx';
import { RangePicker } from '../../shared/ui/range-picker.tsx';
import { Table } from '../../shared/ui/table.tsx';
import { DraftDialog } from '../edit/draft-dialog.tsx';
import { NoMatch } from '../sources/pending.tsx';
import { activityColumns } from './activity-columns.tsx';
import { Changes } from './changes.tsx';
import { OtherWriters } from './other-writers.tsx';

const MENUS = ['action', 'user', 'outcome'] as const;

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

function Entries({ scope }: { scope: Scope }): ReactNode {
  const [state] = useUrlState();
  // Only the server can match entries, but a half-typed filter is not worth sending.
  const { mistake } = compileFilter(
    state.q ?? '',
    activityVocabulary(() => undefined),
  );
  const filters = Object.fromEntries(
    [...MENUS, 'from', 'to', ...(mistake ? [] : ['q'])].flatMap((name) =>
      state[name] ? [[name, state[name]] as const] : [],
    ),
  );
  const list = usePagedList<Activity>('activity', { ...scope, ...filters });
  useRefetchOnChange(useTopic('activity')?.activity, list.query);
  // A menu keeps the choices that it has offered, which its own filter would otherwise take away.
  const [offered, setOffered] = useState<Record<string, string[]>>({});
  const options = Object.fromEntries(
    MENUS.map((name) => [
      name,
      distinct([...(offered[name] ?? []), ...(list.items ?? []).map((entry) => entry[name])]),
    ]),
  );
  if (MENUS.some((name) => options[name]?.length !== offered[name]?.length)) setOffered(options);
  const [reverting, revert] = useState<Activity>();
  const columns = activityColumns(useCanWrite() ? revert : undefined);
  const { error, refetch, isPlaceholderData } = list.query;
  const failure = error && <RequestFailure what="the activity" error={error} retry={refetch} />;
  if (!list.items) return failure ?? <Loading what="the activity" />;
  if (list.items.length === 0 && Object.keys(filters).length === 0 && !isPlaceholderData) {
    return (
      failure ?? (
        <Blank title="No activity" icon={Inbox}>
          Edits, quick actions and rolls made through Rollcall are listed here.
        </Blank>
      )
    );
  }
  return (
    <>
      {failure}
      <div className="flex flex-wrap items-center gap-2">
        <TextFilter label="Filter activity" hint="Object, reason, field or env:prod" />
        {MENUS.map((name) => (
          <MenuFilter key={name} name={name} options={options[name] ?? []} />
        ))}
        <span className="-ml-2 mr-auto" />
        <RangePicker />
        <ServerExport
          name="activity"
          path={['activity']}
          disabled={mistake !== null}
          query={{ ...scope, ...filters }}
        />
      </div>
      {mistake && <output className="caption text-ink">{mistake}</output>}
      {list.items.length > 0 && !mistake ? (
        <Table
          wrap
          stack
          fixedOrder
          label="Activity"
          columns={columns}
          rows={list.items}
          sort={JSON.stringify(filters)}
          more={list.more}
        />
      ) : (
        <NoMatch noun="entry" />
      )}
      {reverting && <RevertDialog entry={reverting} onClose={() => revert(undefined)} />}
    </>
  );
}

type Scope = Partial<Record<'objectId' | 'poolId' | 'clusterId', string>>;

function PoolWriters({ id }: { id: string }): ReactNode {
  const objects = useTopic(`pool:${id}`, ({ details }) => details[0]?.objects);
  return objects && <OtherWriters objectIds={objects.map((object) => object.id)} />;
}

function Writers({ objectId, poolId, clusterId }: Scope): ReactNode {
  const cluster = useRow('fleet', 'clusters', clusterId);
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
  return (
    <>
      <Entries scope={scope} />
      <p className="caption">
        These are the writes made through Rollcall, with secrets masked. Edits are kept for{' '}
        {ACTIVITY_RETENTION_DAYS} days, and rolls for as long as their records are.
      </p>
      <Writers {...scope} />
    </>
  );
}
