import { Link } from '@tanstack/react-router';
import { memo, type ReactNode } from 'react';
import { Onward, placeOf } from '../../features/findings/finding-list.tsx';
import { distinct, dotted, plural } from '../../shared/format/words.ts';
import { useSteadyOrder } from '../../shared/state/steady-order.ts';
import { useStreamStatus, useTopic } from '../../shared/stream/use-topic.ts';
import { Age } from '../../shared/ui/age.tsx';
import type { Crumb } from '../../shared/ui/crumb.ts';
import { Block } from '../../shared/ui/headings.tsx';
import { HealthIcon, SeverityIcon } from '../../shared/ui/health.tsx';
import { type Concern, concernsOf, type Troubles, troublesIn } from './attention.ts';

function destination({ cause, rollIds: [id, another] = [] }: Concern, q: string): Crumb | null {
  if (another) return { label: 'View rolls', link: { to: '/rolls' } };
  if (id) return { label: 'Open roll', link: { to: '/rolls/$id', params: { id } } };
  if (!cause) return { label: 'View connections', link: { to: '/sources' } };
  const [first, second] = cause.findings;
  if (!second) return placeOf(first);
  if (first.poolId && cause.findings.every(({ poolId }) => poolId === first.poolId)) {
    return placeOf({ ...first, instanceId: null });
  }
  return { label: 'View findings', link: { to: '/findings', search: { q, cause: cause.title } } };
}

function ConcernRow({ concern, query }: { concern: Concern; query: string }): ReactNode {
  const { title, message, where, since, cause, rollIds } = concern;
  const members = (cause?.findings ?? rollIds ?? []).length;
  return (
    <li
      data-tone="failed"
      className={`grid min-h-8.75 grid-cols-[16px_1fr_auto] items-center gap-x-2.5 px-3 max-lg:py-2 lg:grid-cols-[16px_200px_1fr_minmax(0,22%)_48px_124px] wide:grid-cols-[16px_232px_1fr_minmax(0,23%)_56px_124px] ${cause?.severity === 'critical' ? 'first:bg-tint/60' : ''}`}
    >
      {cause ? (
        <SeverityIcon severity={cause.severity} />
      ) : (
        <HealthIcon health={rollIds ? 'degraded' : 'unknown'} />
      )}
      <span title={title} className="truncate font-semibold">
        {title}
        {members > 1 && <span className="ml-1.5 font-normal text-muted">×{members}</span>}
      </span>
      <span
        title={message}
        className="text-muted max-lg:order-1 max-lg:col-[2/4] max-lg:line-clamp-2 lg:truncate lg:pr-3"
      >
        {message}
      </span>
      <span title={where} className="truncate max-lg:order-1 max-lg:col-start-2">
        {where}
      </span>
      <span className="text-right font-medium">{(cause ?? since) && <Age since={since} />}</span>
      <span className="flex justify-end max-lg:order-1">
        <Onward place={destination(concern, query)} />
      </span>
    </li>
  );
}

const CALM: Troubles = { findings: [], sources: [], clusters: [], rolls: [] };

function Concerns({ query }: { query: string }): ReactNode {
  const fleet = useTopic('fleet', (whole) => troublesIn(whole, query)) ?? CALM;
  const live = useStreamStatus().state === 'live';
  // With the stream lost, nothing is known about sources or rolls, and the page already says so.
  const { concerns, causes } = concernsOf(live ? fleet : { ...fleet, sources: [], rolls: [] });
  const [rows, hold] = useSteadyOrder(concerns);
  const silenced = fleet.findings.filter(({ silenceId }) => silenceId).length;
  if (rows.length === 0 && silenced === 0) return null;
  const clusters = distinct(causes.flatMap((cause) => cause.clusterIds)).length;
  const hidden = causes.length - rows.filter(({ cause }) => cause).length;
  return (
    <Block
      title="Needs attention"
      note={dotted(
        causes.length > 0 && `${plural(causes.length, 'cause')} in ${plural(clusters, 'cluster')}`,
        silenced > 0 && `${plural(silenced, 'finding')} silenced`,
      )}
      aside={
        fleet.findings.length > 0 && (
          <Link to="/findings" search={{ q: query }} className="link text-caption">
            All findings{hidden > 0 && `, with ${plural(hidden, 'more cause')}`}
          </Link>
        )
      }
    >
      <ul className="panel divide-y empty:hidden" {...hold}>
        {rows.map((concern) => (
          <ConcernRow key={concern.id} concern={concern} query={query} />
        ))}
      </ul>
    </Block>
  );
}

export const NeedsAttention = memo(Concerns);
