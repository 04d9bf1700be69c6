import type { Instance, InstanceDetail, Lookup, NodeStatus, VmHealth } from '@rollcall/model';
import { nodeNameOf } from '@rollcall/model/running';
import { useQuery } from '@tanstack/react-query';
import { useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { Conditions } from '../../features/fleet/conditions.tsx';
import { Departed } from '../../features/history/departed.tsx';
import { HistoryView } from '../../features/history/history-view.tsx';
import { NodeActionButtons } from '../../features/roll/actions/node-actions.tsx';
import { Pending } from '../../features/sources/pending.tsx';
import { StaleSourceNotice } from '../../features/sources/stale-source-notice.tsx';
import { get, statusOf } from '../../shared/api/request.ts';
import { dotted, shortPoolName } from '../../shared/format/words.ts';
import { useRefetchOnChange } from '../../shared/stream/use-refetch-on-change.ts';
import { useRow, useStreamStatus, useTopic } from '../../shared/stream/use-topic.ts';
import { Age } from '../../shared/ui/age.tsx';
import { Tabs } from '../../shared/ui/controls.tsx';
import { CopyButton } from '../../shared/ui/copy-button.tsx';
import { Badge } from '../../shared/ui/health.tsx';
import { Notice, RequestFailure } from '../../shared/ui/notice.tsx';
import { Page } from '../page.tsx';
import { useTrail } from '../trail.ts';
import { BootLogView } from './boot-log.tsx';
import { Events } from './events.tsx';
import { useLookup } from './lookups.tsx';
import { Pods } from './pods.tsx';
import { Sides } from './sides.tsx';
import { Timeline } from './timeline.tsx';
import { Verdict } from './verdict.tsx';

type Found = Instance & { detail: InstanceDetail };

const RECHECK_MS = 15_000;
const HEALTH_RECHECK_MS = 120_000;

function Heading({ instance }: { instance: Instance }): ReactNode {
  const { health, zone, createdAt } = instance;
  const name = nodeNameOf(instance);
  const pool = useRow('fleet', 'pools', instance.poolId);
  const counts = pool && `${pool.ready ?? '?'} of ${pool.desired ?? '?'} ready`;
  return (
    <div className="flex flex-wrap items-center justify-between gap-x-6 gap-y-2 border-b p-4 md:px-6">
      <div className="min-w-0">
        <div className="flex flex-wrap items-center gap-x-2">
          <h1 className="text-title font-semibold tracking-tight wrap-anywhere">{name}</h1>
          <CopyButton text={name} what="the name" />
          <Badge health={health} />
        </div>
        <p className="text-muted">
          {dotted(
            pool && `Pool ${shortPoolName(pool)}, ${counts}`,
            pool?.region,
            zone && `zone ${zone}`,
          )}
          {createdAt && (
            <>
              {' · '}
              <span className="whitespace-nowrap">
                <Age since={createdAt} /> old
              </span>
            </>
          )}
        </p>
      </div>
      <NodeActionButtons instance={instance} />
    </div>
  );
}

function NodeView({ instance, detail }: { instance: Instance; detail: InstanceDetail }): ReactNode {
  const { id, poolId, vm, node } = instance;
  const findings = useTopic('fleet', (fleet) =>
    fleet.findings.filter(({ instanceId }) => instanceId === id),
  );
  const staleSince = useRow('fleet', 'pools', poolId)?.staleSince ?? null;
  const isInAzure = /\/virtualMachines\//i.test(vm.resourceId ?? instance.providerId ?? '');
  const hasVm = isInAzure && detail.witnesses.vm.state !== 'not-connected';
  const hasNode = node.name !== null && node.presence !== 'absent';
  const status = useLookup<Lookup<NodeStatus>>(instance, 'node', {
    everyMs: RECHECK_MS,
    enabled: hasNode,
  });
  const health = useLookup<VmHealth>(instance, 'vm-health', {
    everyMs: HEALTH_RECHECK_MS,
    enabled: hasVm,
  });
  // A query keeps its last answer, which must not pass for the present one.
  const isLive = useStreamStatus().state !== 'stale';
  const nodeStatus = isLive && hasNode && !status.error ? status.data : undefined;
  return (
    <>
      <Heading instance={instance} />
      <div className="flex min-h-0 flex-1 max-xl:flex-col lg:max-xl:overflow-y-auto">
        <div className="flex min-w-0 flex-1 flex-col gap-3 p-4 *:shrink-0 md:px-6 xl:overflow-y-auto">
          <StaleSourceNotice since={staleSince} />
          <Verdict instance={instance} findings={findings ?? []} />
          <Sides
            {...{ instance, detail }}
            status={nodeStatus}
            health={isLive && hasVm && !health.error ? health.data : undefined}
          />
          <Tabs
            tabs={{
              Pods: <Pods instance={instance} />,
              'Boot log': <BootLogView instance={instance} />,
              Conditions: (
                <>
                  {hasNode && !nodeStatus?.value && !status.isPending && (
                    <Notice tone="unknown" title="The Node's own conditions are missing">
                      {nodeStatus?.message ?? status.error?.message}
                    </Notice>
                  )}
                  <Conditions
                    conditions={[...(nodeStatus?.value?.conditions ?? []), ...detail.conditions]}
                  />
                </>
              ),
              Events: <Events instance={instance} />,
              History: <HistoryView instanceId={id} />,
            }}
          />
        </div>
        <Timeline instance={instance} hasVm={hasVm} />
      </div>
    </>
  );
}

/** The route says which pool the node is in, and that pool's topic keeps it current. */
function LiveNode({
  found,
  recheck,
}: {
  found: Found;
  recheck: Parameters<typeof useRefetchOnChange>[1];
}): ReactNode {
  const live = useTopic(`pool:${found.poolId}`, ({ instances, details }) => ({
    instance: instances.find(({ id }) => id === found.id),
    witnesses: details[0]?.witnesses,
  }));
  useRefetchOnChange(JSON.stringify(live?.instance ?? null), recheck);
  const { detail, ...fetched } = found;
  return (
    <NodeView
      instance={live?.instance ?? fetched}
      detail={{ ...detail, witnesses: live?.witnesses ?? detail.witnesses }}
    />
  );
}

export function NodePage(): ReactNode {
  const { id } = useParams({ from: '/nodes/$id' });
  const query = useQuery({
    queryKey: ['instance', id],
    queryFn: ({ signal }) =>
      get<Found>(['instances', id], signal).catch((error: unknown) => {
        if (statusOf(error) !== 404) throw error;
        return null;
      }),
    refetchInterval: RECHECK_MS,
  });
  const { data: found, error } = query;
  const trail = useTrail(found ?? {});
  if (found) {
    return (
      <Page fill title={nodeNameOf(found)} trail={trail}>
        <LiveNode found={found} recheck={query} />
      </Page>
    );
  }
  return (
    <Page title="Node" trail={trail}>
      {found === null ? (
        <Departed noun="node" subject={{ instanceId: id }} />
      ) : error ? (
        <RequestFailure what="this node" error={error} retry={query.refetch} />
      ) : (
        <Pending what="this node" />
      )}
    </Page>
  );
}
