import type { Pool, RollPlanRequest } from '@rollcall/model';
import { RefreshCw } from 'lucide-react';
import { type ReactNode, useId, useMemo, useState } from 'react';
import { describeFields, FilterNote } from '../../features/filter/filter-note.tsx';
import { clusterLookup, filterRows, poolVocabulary } from '@rollcall/model/filter';
import { GROUP_COLUMNS } from '../../features/fleet/group-fields.ts';
import { GroupMenus, HealthTotals } from '../../features/fleet/group-filters.tsx';
import { describeReadiness } from '../../features/fleet/node-totals.ts';
import { describeSort, groupOrder } from '../../features/fleet/order.ts';
import { PoolsTable } from '../../features/fleet/pools-table.tsx';
import { filterGroups } from '../../features/fleet/rows.ts';
import { type Revise, workersFirst } from '../../features/roll/plan/draft.ts';
import { CAUTIOUS_DRAFT, WavePlanner } from '../../features/roll/plan/wave-planner.tsx';
import { IncompleteNotice, NoMatch, Nothing, Pending } from '../../features/sources/pending.tsx';
import { useCanWrite } from '../../shared/api/server-info.ts';
import { ExportButtons } from '../../shared/export/export-buttons.tsx';
import { count, dotted, naturally, plural } from '../../shared/format/words.ts';
import { useHeldMatches } from '../../shared/state/held-matches.ts';
import { useSorted } from '../../shared/state/sorted.ts';
import { stringifyUrlState, useUrlState } from '../../shared/state/url-state.ts';
import { useTopic } from '../../shared/stream/use-topic.ts';
import { TextFilter } from '../../shared/ui/controls.tsx';
import { PageHeading } from '../../shared/ui/headings.tsx';
import { ListKeys } from '../../shared/ui/list-keys.tsx';
import type { Selection } from '../../shared/ui/select-box.tsx';
import { Page } from '../page.tsx';

const EXPORTED = [
  'clusterName',
  ...GROUP_COLUMNS,
  'role',
  'size',
  'image',
  'running.versions',
  'running.images',
  'running.sizes',
];

function byCluster(a: Pool, b: Pool): number {
  return (
    naturally(a.clusterName, b.clusterName) || naturally(a.name, b.name) || naturally(a.id, b.id)
  );
}

interface BarProps {
  selection: Selection;
  matchingIds: string[];
  /** Said while nothing is selected. */
  tally: string;
  plan: () => void;
}

function SelectionBar({ selection: { ids, set }, matchingIds, tally, plan }: BarProps): ReactNode {
  const hidden = ids.difference(new Set(matchingIds)).size;
  return (
    <div className="flex items-center gap-2 max-sm:grow sm:ml-auto">
      <output aria-label="Selection" className="caption mr-auto">
        {ids.size > 0
          ? `${count(ids.size)} selected${hidden > 0 ? `, ${count(hidden)} not matching` : ''}`
          : tally}
      </output>
      {ids.size > 0 && (
        <button type="button" className="button button-small" onClick={() => set(new Set())}>
          Clear
        </button>
      )}
      <button
        type="button"
        className={`button button-small ${ids.size > 0 ? 'button-filled' : ''}`}
        disabled={ids.size === 0}
        title={ids.size === 0 ? 'Select the pools to roll' : undefined}
        onClick={plan}
      >
        <RefreshCw size={13} /> Roll in waves…
      </button>
    </div>
  );
}

function Pools({ pools: unsorted }: { pools: Pool[] }): ReactNode {
  const pools = useSorted(unsorted, byCluster);
  const clusters = useTopic('fleet', (fleet) => fleet.clusters);
  const [filters] = useUrlState();
  const noteId = useId();
  const canWrite = useCanWrite();
  // The draft outlives its dialog, and its pools are the selection.
  const [draft, setDraft] = useState<RollPlanRequest>(CAUTIOUS_DRAFT);
  const [planning, setPlanning] = useState(false);
  const revise: Revise = (revision) => setDraft((before) => ({ ...before, ...revision }));
  // Every row is drawn again for a new selection, so that must not follow the pools' health.
  const planes = useTopic('fleet', (fleet) =>
    fleet.pools.flatMap(({ id, role }) => (role === 'worker' ? [] : { id, role })),
  );
  const selection = useMemo<Selection>(
    () => ({
      ids: new Set(draft.poolIds),
      set: (ids) => setDraft((before) => ({ ...before, poolIds: workersFirst(ids, planes ?? []) })),
    }),
    [draft.poolIds, planes],
  );

  const { q = '', sort, ...menus } = filters;
  const vocabulary = useMemo(() => poolVocabulary(clusterLookup(clusters ?? [])), [clusters]);
  const filtered = filterRows(pools, q, vocabulary);
  const matching = filterGroups(filtered.rows, menus);
  const matchingIds = matching.map(({ id }) => id);
  const tally = `${plural(matching.length, 'pool')}, ${describeSort(sort)}`;
  const [shown, hold] = useHeldMatches(pools, matching, stringifyUrlState(filters));
  if (pools.length === 0) return <Nothing what="the pools" title="No pools" />;
  return (
    <>
      <IncompleteNotice />
      <div className="-mb-2 flex flex-col gap-1.5">
        <div className="flex flex-wrap items-center gap-2">
          <TextFilter
            wide
            label="Filter pools"
            hint="Filter, such as env:prod version:1.33 -team:data"
            describedBy={noteId}
          />
          <GroupMenus rows={pools} />
          {canWrite ? (
            <SelectionBar {...{ selection, matchingIds, tally }} plan={() => setPlanning(true)} />
          ) : (
            <span className="caption ml-auto">{tally}</span>
          )}
          <ExportButtons
            name="pools"
            rows={() => matching.toSorted(groupOrder(sort))}
            columns={EXPORTED}
          />
        </div>
        <div className={q ? '' : 'sr-only'}>
          <FilterNote id={noteId} noun="pool" filtered={filtered}>
            {describeFields(vocabulary.fields)} Specs (in italics) never match a field.
          </FilterNote>
        </div>
      </div>
      <div {...hold}>
        {shown.length > 0 ? (
          <PoolsTable
            acrossClusters
            pools={shown}
            selecting={canWrite ? { selection, matchingIds } : undefined}
          />
        ) : (
          <NoMatch noun="pool" />
        )}
      </div>
      {shown.length > 0 && <ListKeys table="Pools" canSelect={canWrite} />}
      {planning && <WavePlanner {...{ pools, draft, revise }} onClose={() => setPlanning(false)} />}
    </>
  );
}

export function PoolsPage(): ReactNode {
  const listed = useTopic('fleet', (fleet) => fleet.pools);
  const pools = listed ?? [];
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
      {listed ? <Pools pools={listed} /> : <Pending what="the pools" />}
    </Page>
  );
}
