import type { Cluster, Health, Pool } from '@rollcall/model';
import { byHealth, sumKnown } from '@rollcall/model/health';
import { bareVersion, count, matchesText, naturally, plural } from '../format/words.ts';
import type { UrlState } from '../state/url-state.ts';

/** What clusters and pools have in common. */
export type Group = Cluster | Pool;

export function worstFirst<
  Row extends { health: Health; name: string; id: string; clusterName?: string },
>(rows: Row[]): Row[] {
  return rows.toSorted(
    (a, b) =>
      byHealth(a.health, b.health) ||
      naturally(a.clusterName ?? '', b.clusterName ?? '') ||
      naturally(a.name, b.name) ||
      naturally(a.id, b.id),
  );
}

type Filterable = Pick<
  Group,
  'health' | 'name' | 'namespace' | 'providerLabel' | 'region' | 'version' | 'summary'
>;

export function filterGroups<Row extends Filterable>(rows: Row[], filters: UrlState): Row[] {
  const allows = (key: string, value: string | null): boolean =>
    !filters[key] || filters[key] === value;
  return rows.filter(
    (row) =>
      allows('health', row.health) &&
      allows('provider', row.providerLabel) &&
      allows('region', row.region) &&
      (!filters.version || bareVersion(filters.version) === bareVersion(row.version)) &&
      matchesText(filters.q, [
        row.name,
        row.namespace,
        row.providerLabel,
        row.region,
        row.version,
        row.summary,
      ]),
  );
}

/** Adds up the rows whose counts are known, and says how many were left out. */
export function describeReadiness(rows: Group[], noun: string): string {
  const known = rows.filter(({ ready }) => ready !== null);
  const counted = known.length > 0 ? known : rows;
  const ready = sumKnown(counted.map((row) => row.ready));
  const left = rows.length - counted.length;
  const rest = left > 0 ? `, not counting ${plural(left, noun)}` : '';
  // Some pools, such as Ocean's, have no desired count.
  const sized = counted.filter(({ desired }) => desired !== null);
  if (sized.length === 0) return `${plural(ready, 'instance')} ready${rest}`;
  const sizedReady = sumKnown(sized.map((row) => row.ready));
  const desired = plural(sumKnown(sized.map((row) => row.desired)), 'instance');
  const unsized = (ready ?? 0) - (sizedReady ?? 0);
  const more = unsized > 0 ? `, and ${count(unsized)} with no desired count` : '';
  return `${count(sizedReady)} of ${desired} ready${more}${rest}`;
}
