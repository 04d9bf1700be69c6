import type { ReactNode } from 'react';
import { GroupFilters, HealthTotals } from '../../shared/fleet/group-filters.tsx';
import { PoolsTable } from '../../shared/fleet/pools-table.tsx';
import { describeReadiness, filterGroups } from '../../shared/fleet/rows.ts';
import { dotted, plural } from '../../shared/format/words.ts';
import { useUrlState } from '../../shared/state/url-state.ts';
import { type Fleet, useTopic } from '../../shared/stream/use-topic.ts';
import { Page, PageHeading } from '../../shared/ui/page.tsx';
import { IncompleteNotice, NoMatch, Nothing, Pending } from '../../shared/ui/pending.tsx';

function Pools({ fleet: { pools, rolls } }: { fleet: Fleet }): ReactNode {
  const [filters] = useUrlState();
  if (pools.length === 0) return <Nothing what="the pools" title="No pools" />;
  const matching = filterGroups(pools, filters);
  return (
    <>
      <IncompleteNotice />
      <div className="-mb-2 flex flex-wrap items-center gap-2">
        <GroupFilters label="Filter pools" rows={pools} />
        <span className="caption ml-auto">{plural(matching.length, 'pool')}, worst first</span>
      </div>
      {matching.length > 0 ? (
        <PoolsTable acrossClusters pools={matching} rolls={rolls} />
      ) : (
        <NoMatch noun="pool" />
      )}
    </>
  );
}

export function PoolsPage(): ReactNode {
  const fleet = useTopic('fleet');
  const pools = fleet?.pools ?? [];
  return (
    <Page title="All pools">
      <PageHeading
        title="Pools"
        note={
          pools.length > 0 && dotted(plural(pools.length, 'pool'), describeReadiness(pools, 'pool'))
        }
      >
        <HealthTotals rows={pools} />
      </PageHeading>
      {fleet ? <Pools fleet={fleet} /> : <Pending what="the pools" />}
    </Page>
  );
}
