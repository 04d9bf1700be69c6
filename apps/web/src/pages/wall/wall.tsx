import type { WallRows, WallSource } from '@rollcall/model';
import { CLUSTER_VOCABULARY, compileFilter } from '@rollcall/model/filter';
import { type ReactNode, useMemo } from 'react';
import { earliest, utcMoment } from '../../shared/format/time.ts';
import { count, dotted, plural } from '../../shared/format/words.ts';
import { type UrlState, useUrlState } from '../../shared/state/url-state.ts';
import { useStreamStatus, useTopic } from '../../shared/stream/use-topic.ts';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { ClusterGrid } from './cluster-grid.tsx';
import { Heading } from './heading.tsx';
import { MARGIN, SIDE_GAP, type Size } from './layout.ts';
import { Message } from './message.tsx';
import { filterWall, isSilent } from './summary.ts';
import { WallHeader } from './wall-header.tsx';
import { WallSide } from './wall-side.tsx';

function SilentSources({ sources }: { sources: WallSource[] }): ReactNode {
  const silent = sources.filter(isSilent);
  const since = earliest(silent.map(({ asOf }) => asOf));
  if (silent.length === 0) return null;
  return (
    <>
      <HealthIcon health="unknown" size={26} label={null} />
      {count(silent.length)} of {plural(sources.length, 'connection')}{' '}
      {since ? `stale since ${utcMoment(since)}` : 'not answering'}
    </>
  );
}

function LostServer({ since }: { since: number }): ReactNode {
  return (
    <p
      role="alert"
      className="mt-3 mb-1.5 flex h-12 items-center justify-center rounded-lg bg-amber text-[30px] font-semibold text-night"
    >
      No word from the server since {utcMoment(since)}
    </p>
  );
}

/** Any other key in the address filters nothing. */
const FILTER_KEYS = ['q', 'namespace', 'provider', 'region', 'version', 'health'];

/** A filtered wall says so, or it would pass for the whole fleet. */
function titleOf(shown: WallRows, all: WallRows, filters: UrlState): string {
  const total = plural(all.clusters.length, 'cluster');
  return shown.clusters.length === all.clusters.length
    ? `${total}, worst first`
    : dotted(
        `${count(shown.clusters.length)} of ${total}`,
        ...FILTER_KEYS.map((key) => filters[key]),
      );
}

export function Wall({ area }: { area: Size }): ReactNode {
  const all = useTopic('wall');
  const status = useStreamStatus();
  const [filters] = useUrlState();
  const rows = useMemo(() => all && filterWall(all, filters), [all, filters]);
  if (!all || !rows)
    return (
      <Message title={status.state === 'stale' ? 'The server is not answering' : 'Connecting'} />
    );
  const { mistake } = compileFilter(filters.q ?? '', CLUSTER_VOCABULARY);
  // An empty wall would say that nothing needs attention.
  if (mistake) {
    return (
      <Message title="The filter in this address cannot be followed">
        <p role="alert" className="max-w-300 text-muted">
          {mistake}
        </p>
      </Message>
    );
  }
  const lostAt = status.state === 'stale' ? status.since : null;
  const live = status.state === 'live';
  return (
    <div data-stale={!live} style={{ paddingInline: MARGIN }}>
      <WallHeader rows={rows} live={live} />
      <div className="flex" style={{ gap: SIDE_GAP }}>
        <WallSide rows={rows} height={area.height} live={live} />
        <section aria-label="Clusters" className="min-w-0 flex-1">
          {lostAt === null ? (
            <Heading
              title={titleOf(rows, all, filters)}
              aside={<SilentSources sources={rows.sources} />}
            />
          ) : (
            <LostServer since={lostAt} />
          )}
          <ClusterGrid clusters={rows.clusters} area={area} />
          {rows.clusters.length === 0 && (
            <p className="py-60 text-center text-[48px] text-muted">
              {all.clusters.length > 0 ? 'No cluster matches this address' : 'No clusters in view'}
            </p>
          )}
        </section>
      </div>
    </div>
  );
}
