import type { ObjectDocument } from '@rollcall/model';
import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import { Inbox, Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { ActivityList } from '../../features/activity/activity-list.tsx';
import { EditLink } from '../../features/edit/edit-menu.tsx';
import { Conditions } from '../../features/fleet/conditions.tsx';
import { OBJECT_COLUMNS } from '../../features/fleet/object-columns.tsx';
import { get, statusOf } from '../../shared/api/request.ts';
import { dotted } from '../../shared/format/words.ts';
import { forgetHealth } from '../../shared/stream/forget-health.ts';
import { useRefetchOnChange } from '../../shared/stream/use-refetch-on-change.ts';
import { useBelievable, useRow, useTopic } from '../../shared/stream/use-topic.ts';
import { Tabs } from '../../shared/ui/controls.tsx';
import type { Crumb } from '../../shared/ui/crumb.ts';
import { Sections } from '../../shared/ui/details.tsx';
import { PageHeading } from '../../shared/ui/headings.tsx';
import { Blank, Loading, Notice, RequestFailure } from '../../shared/ui/notice.tsx';
import { type Column, Table, textColumn } from '../../shared/ui/table.tsx';
import { YamlView } from '../../shared/ui/yaml-view.tsx';
import { Page } from '../page.tsx';
import { useTrail } from '../trail.ts';
import { ObjectEvents } from './object-events.tsx';

type Related = ObjectDocument['related'][number];

const RELATIONS: Record<Related['relation'], string> = {
  owner: 'Owned by',
  owns: 'Owns',
  uses: 'Uses',
  'used-by': 'Used by',
};

const RELATED_COLUMNS: Column<Related>[] = [
  { ...textColumn('Relation', 100, ({ relation }) => RELATIONS[relation]), stacked: 'inline' },
  ...OBJECT_COLUMNS,
];

function RelatedObjects({ related }: { related: Related[] }): ReactNode {
  if (related.length === 0) return <Blank title="No related objects" icon={Inbox} />;
  // An object can be related in two ways, such as owned and used. The first says enough.
  const rows = related.filter(
    ({ id }, place) => related.findIndex((one) => one.id === id) === place,
  );
  return <Table stack label="Related objects" columns={RELATED_COLUMNS} rows={rows} />;
}

function ObjectView({
  object,
  trouble,
}: {
  object: ObjectDocument;
  trouble: string | null;
}): ReactNode {
  const { id, namespace, readOnlyReason, statusYaml } = object;
  return (
    <>
      <PageHeading
        title={object.name}
        note={dotted(object.kind, object.apiVersion, namespace && `namespace ${namespace}`)}
      >
        {readOnlyReason === null ? (
          <EditLink id={id} />
        ) : (
          <p className="caption flex items-center gap-1.5">
            <Lock size={13} /> {readOnlyReason}
          </p>
        )}
      </PageHeading>
      {trouble && (
        <Notice tone="unknown" title="This is what was last seen">
          {trouble}
        </Notice>
      )}
      <Tabs
        tabs={{
          Summary: <Sections sections={object.sections} />,
          Conditions: <Conditions conditions={object.conditions} />,
          Events: <ObjectEvents id={id} version={object.resourceVersion} />,
          Related: <RelatedObjects related={object.related} />,
          YAML: (
            <div className="flex gap-4 max-xl:flex-col xl:items-start">
              <YamlView title="Object" yaml={object.yaml} />
              {statusYaml && <YamlView title="Status" yaml={statusYaml} />}
            </div>
          ),
          Activity: <ActivityList objectId={id} />,
        }}
      />
    </>
  );
}

function kindTrail({ kind, apiVersion }: ObjectDocument): Crumb[] {
  const kindId = [kind, ...apiVersion.split('/').slice(0, -1)].join('.');
  return [{ label: kind, link: { to: '/resources/$kindId', params: { kindId } } }];
}

export function ObjectPage(): ReactNode {
  const { id } = useParams({ from: '/objects/$id' });
  const watched = useTopic(`object:${id}`)?.objects;
  const query = useQuery({
    queryKey: ['object', id],
    queryFn: ({ signal }) => get<ObjectDocument>(['objects', id], signal),
  });
  const version = watched && (watched[0]?.resourceVersion ?? null);
  useRefetchOnChange(version === query.data?.resourceVersion ? undefined : version, query);

  const { error, refetch, dataUpdatedAt } = query;
  const refused = statusOf(error) === 404 || statusOf(error) === 403;
  const object = useBelievable(refused ? undefined : query.data);
  const source = useRow('fleet', 'sources', object?.sourceId);
  const trail = useTrail(object);
  const resources: Crumb = { label: 'Resources', link: { to: '/resources' } };
  if (!object) {
    return (
      <Page title="Object" trail={[resources]}>
        {error ? (
          <RequestFailure what="this object" error={error} retry={refetch} />
        ) : (
          <Loading what="this object" />
        )}
      </Page>
    );
  }
  const trouble = error?.message ?? (source?.state === 'stale' ? source.message : null);
  return (
    <Page
      title={object.name}
      trail={[...(object.clusterId ? trail : [resources]), ...kindTrail(object)]}
    >
      <ObjectView
        object={trouble ? forgetHealth(object, new Date(dataUpdatedAt).toISOString()) : object}
        trouble={trouble}
      />
    </Page>
  );
}
