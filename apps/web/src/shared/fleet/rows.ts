import type { Cluster, Health, Pool } from '@rollcall/model';
import { byHealth, sumKnown } from '@rollcall/model/health';
import { count, matchesText, naturally, plural } from '../format/words.ts';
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

export function filterGroups<Row extends Group>(rows: Row[], filters: UrlState): Row[] {
  const allows = (key: string, value: string | null): boolean =>
    !filters[key] || filters[key] === value;
  return rows.filter(
    (row) =>
      allows('health', row.health) &&
      allows('provider', row.providerLabel) &&
      allows('region', row.region) &&
      allows('version', row.version) &&
      matchesText(filters.q, [
        row.name,
        row.namespace,
        row.providerLabel,
        row.region,
        row.version,
        row.summary,
        ...('clusterName' in row ? [row.clusterName, row.kind, row.size, row.image] : []),
      ]),
  );
}

/** Adds up the rows whose counts are known, and says how many were left out. */
export function describeReadiness(rows: Group[], noun: string): string {
  const known = rows.filter(({ ready, desired }) => ready !== null && desired !== null);
  const counted = known.length > 0 ? known : rows;
  const ready = count(sumKnown(counted.map((row) => row.ready)));
  const desired = plural(sumKnown(counted.map((row) => row.desired)), 'instance');
  const left = rows.length - counted.length;
  return `${ready} of ${desired} ready${left > 0 ? `, not counting ${plural(left, noun)}` : ''}`;
}
