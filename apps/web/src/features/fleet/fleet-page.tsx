import { ArrowDownWideNarrow } from 'lucide-react';
import type { ReactNode } from 'react';
import { AzureHint } from '../../shared/fleet/azure-hint.tsx';
import { GroupFilters, HealthTotals } from '../../shared/fleet/group-filters.tsx';
import { describeReadiness, filterGroups } from '../../shared/fleet/rows.ts';
import { count, dotted, plural } from '../../shared/format/words.ts';
import { useUrlState } from '../../shared/state/url-state.ts';
import { type Fleet, useTopic } from '../../shared/stream/use-topic.ts';
import { Block, Page, PageHeading } from '../../shared/ui/page.tsx';
import { NoMatch, Nothing, Pending } from '../../shared/ui/pending.tsx';
import { ClusterTable } from './cluster-table.tsx';
import { NeedsAttention } from './needs-attention.tsx';

function Clusters({ fleet }: { fleet: Fleet }): ReactNode {
  const [filters] = useUrlState();
  const { clusters } = fleet;
  if (clusters.length === 0) {
    return (
      <Nothing what="the clusters" title="No clusters">
        Every source answered, and none holds a cluster. To read another management cluster, start
        Rollcall with its --context.
      </Nothing>
    );
  }
  const matching = filterGroups(clusters, filters);
  const filtered = matching.length < clusters.length;
  return (
    <Block
      title="Clusters"
      note={`${filtered ? `${count(matching.length)} of ` : ''}${count(clusters.length)}`}
      tools={<GroupFilters label="Filter clusters" rows={clusters} />}
      aside={
        <span className="caption flex items-center gap-1.5 max-sm:hidden">
          <ArrowDownWideNarrow size={14} /> Worst first
        </span>
      }
    >
      {matching.length > 0 ? (
        <ClusterTable fleet={fleet} clusters={matching} />
      ) : (
        <NoMatch noun="cluster" />
      )}
    </Block>
  );
}

export function FleetPage(): ReactNode {
  const fleet = useTopic('fleet');
  const { clusters = [], pools = [] } = fleet ?? {};
  const totals = dotted(
    plural(clusters.length, 'cluster'),
    plural(pools.length, 'pool'),
    describeReadiness(clusters, 'cluster'),
  );
  return (
    <Page title="All clusters">
      <PageHeading title="Fleet" note={clusters.length > 0 && totals}>
        <HealthTotals rows={clusters} />
      </PageHeading>
      {fleet ? (
        <>
          <NeedsAttention fleet={fleet} />
          <Clusters fleet={fleet} />
          <AzureHint />
        </>
      ) : (
        <Pending what="the fleet" />
      )}
    </Page>
  );
}
