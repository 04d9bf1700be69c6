import type { Instance, Pool, PoolDetail, TopicRows } from '@rollcall/model';
import { useParams } from '@tanstack/react-router';
import { Inbox } from 'lucide-react';
import { type ReactNode, useMemo, useState } from 'react';
import { ActivityList } from '../../features/activity/activity-list.tsx';
import { EditMenu } from '../../features/edit/edit-menu.tsx';
import { QuickActions } from '../../features/edit/quick-actions.tsx';
import { FindingList } from '../../features/findings/finding-list.tsx';
import { Conditions } from '../../features/fleet/conditions.tsx';
import { OBJECT_COLUMNS } from '../../features/fleet/object-columns.tsx';
import { Departed } from '../../features/history/departed.tsx';
import { HistoryView } from '../../features/history/history-view.tsx';
import { RollPoolButton } from '../../features/roll/plan/roll-pool-button.tsx';
import { RollsTable } from '../../features/roll/rolls-table.tsx';
import { AzureHint } from '../../features/sources/azure-hint.tsx';
import { Pending } from '../../features/sources/pending.tsx';
import { StaleSourceNotice } from '../../features/sources/stale-source-notice.tsx';
import { useCanWrite } from '../../shared/api/server-info.ts';
import { shortPoolName } from '../../shared/format/words.ts';
import { useRow, useTopic } from '../../shared/stream/use-topic.ts';
import { Tabs } from '../../shared/ui/controls.tsx';
import { FactStrip, Sections } from '../../shared/ui/details.tsx';
import { PageHeading } from '../../shared/ui/headings.tsx';
import { Badge } from '../../shared/ui/health.tsx';
import { Blank } from '../../shared/ui/notice.tsx';
import { OutsideLink } from '../../shared/ui/outside-link.tsx';
import { RefusalNote } from '../../shared/ui/refusal-note.tsx';
import { Table } from '../../shared/ui/table.tsx';
import { Page } from '../page.tsx';
import { useTrail } from '../trail.ts';
import { RollCall } from './roll-call.tsx';
import { ZoneSquares } from './zone-squares.tsx';

interface ViewProps {
  pool: Pool;
  detail: PoolDetail;
  instances: TopicRows['pool']['instances'];
  /** Its rows were still held, as after Back, so the browser is about to restore the scroll. */
  isRevisit: boolean;
}

function newestOf(instances: Instance[]): Instance | undefined {
  const withVm = instances.filter(({ vm }) => vm.presence === 'present');
  return withVm.toSorted((a, b) => (a.createdAt ?? '').localeCompare(b.createdAt ?? '')).at(-1);
}

function PoolViews({ pool, detail, instances, isRevisit }: ViewProps): ReactNode {
  const own = useTopic('fleet', (fleet) =>
    fleet.findings.filter(({ poolId }) => poolId === pool.id),
  );
  const findings = useMemo(() => Map.groupBy(own ?? [], ({ instanceId }) => instanceId), [own]);
  const rolls =
    useTopic('fleet', (fleet) =>
      fleet.rolls.filter(({ pools }) => pools.some(({ poolId }) => poolId === pool.id)),
    ) ?? [];
  return (
    <Tabs
      tabs={{
        Nodes: (
          <>
            <FactStrip facts={detail.facts} />
            <FindingList
              inPlace
              findings={findings.get(null) ?? []}
              newestId={newestOf(instances)?.id}
            />
            <ZoneSquares instances={instances} isRevisit={isRevisit} />
            <RollCall
              pool={pool}
              instances={instances}
              findings={findings}
              witnesses={detail.witnesses}
            />
            {detail.witnesses.vm.state === 'not-connected' && <AzureHint />}
          </>
        ),
        History: <HistoryView poolId={detail.id} />,
        Details: <Sections sections={detail.sections} />,
        Conditions: <Conditions conditions={detail.conditions} />,
        Objects: <Table stack label="Objects" columns={OBJECT_COLUMNS} rows={detail.objects} />,
        Rolls:
          rolls.length > 0 ? (
            <RollsTable rolls={rolls} />
          ) : (
            <Blank title="No recent rolls of this pool" icon={Inbox} />
          ),
        Activity: <ActivityList poolId={detail.id} />,
      }}
    />
  );
}

export function PoolPage(): ReactNode {
  const { id } = useParams({ from: '/pools/$id' });
  const hasFleet = useTopic('fleet', () => true);
  const topic = useTopic(`pool:${id}`);
  const canWrite = useCanWrite();
  const pool = useRow('fleet', 'pools', id);
  const trail = useTrail({ clusterId: pool?.clusterId ?? null });
  const detail = topic?.details[0];
  const [isRevisit] = useState(detail !== undefined);
  if (!pool) {
    return (
      <Page title="Pool" trail={trail}>
        {hasFleet ? (
          <Departed noun="pool" subject={{ poolId: id }} />
        ) : (
          <Pending what="this pool" />
        )}
      </Page>
    );
  }
  const name = shortPoolName(pool);
  return (
    <Page title={name} trail={trail}>
      <PageHeading title={name} badge={<Badge health={pool.health} />} note={detail?.description}>
        <OutsideLink url={detail?.portalUrl} className="button">
          Azure portal
        </OutsideLink>
        <EditMenu objects={detail?.objects ?? []} />
        <QuickActions
          target={{ collection: 'pools', id, name: `${pool.clusterName} / ${name}` }}
          actions={detail?.actions ?? []}
        />
        <RollPoolButton pool={pool} />
      </PageHeading>
      {canWrite && pool.rollRefusal && (
        <p className="caption -mt-2.5 md:text-right">{pool.rollRefusal}</p>
      )}
      {canWrite && !pool.rollRefusal && <RefusalNote id={id} />}
      <StaleSourceNotice since={pool.staleSince} />
      {detail ? (
        <PoolViews {...{ pool, detail, isRevisit }} instances={topic.instances} />
      ) : (
        <Pending what="this pool" />
      )}
    </Page>
  );
}
