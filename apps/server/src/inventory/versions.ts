import type {
  AuditRow,
  Cluster,
  Instance,
  NodeAges,
  Pool,
  RunningImage,
  Versions,
} from '@rollcall/model';
import {
  filterRows,
  PLACE_VOCABULARY,
  type PlacedInstance,
  placeQuery,
} from '@rollcall/model/filter';
import { present } from '@rollcall/model/json';
import { imageDateOf, imageNameOf, imageOf, newerImage, peersOf } from '@rollcall/model/running';
import { CALENDARS_AS_OF } from '@rollcall/model/support';
import { bareVersion, distinct, imageVersion, naturally } from '@rollcall/model/words';
import { byName, DAY, earliest, type Policy } from '@rollcall/providers';
import type { PoolRows } from '../fleet/rows.ts';
import { countUnlisted, isUnlisted, followed, placedInstances, type Rows } from './instances.ts';

export interface Terms extends Pick<Policy, 'supportAsOf' | 'maxNodeAgeDays'> {
  now: number;
}

/** On each side of the policy. */
const BUCKETS = 6;
const IMAGE_STATES: RunningImage['state'][] = ['outdated', 'unknown', 'current'];

function clustersIn(fleet: Rows, query: string): Cluster[] {
  return followed(filterRows(fleet.clusters(), placeQuery(query), PLACE_VOCABULARY)).rows;
}

function agesOf(instances: Instance[], { now, maxNodeAgeDays: maxDays }: Terms): NodeAges {
  const counts = Array.from({ length: 2 * BUCKETS }, () => 0);
  let unknown = 0;
  for (const { createdAt } of instances) {
    const share = (now - Date.parse(createdAt ?? '')) / (maxDays * DAY);
    // A node of just the policy's age is within it.
    const place = Math.min(Math.max(Math.ceil(share * BUCKETS) - 1, 0), counts.length - 1);
    if (Number.isNaN(place)) unknown++;
    else counts[place] = (counts[place] ?? 0) + 1;
  }
  const over = counts.slice(BUCKETS).reduce((sum, nodes) => sum + nodes, 0);
  const daysAt = (place: number): number => (place * maxDays) / BUCKETS;
  return {
    maxDays,
    within: instances.length - over - unknown,
    over,
    unknown,
    buckets: counts.map((nodes, place) => ({
      fromDays: daysAt(place),
      toDays: place < counts.length - 1 ? daysAt(place + 1) : null,
      nodes,
    })),
  };
}

/** A pool's offer is for the image in its spec, and says nothing of another that it still runs. */
function offerFor(image: string, pool: Pool): string | null {
  const name = imageNameOf(image);
  return name && (!pool.image || imageNameOf(pool.image) === name) ? pool.newestImage : null;
}

function describeImage(
  image: string,
  holders: PlacedInstance[],
  fleet: Pool[],
  terms: Terms,
): RunningImage {
  const pools = [...new Set(holders.map(({ pool }) => pool))];
  const offered = distinct(pools.map((pool) => offerFor(image, pool))).at(-1);
  const isOffered = offered !== undefined && naturally(offered, imageVersion(image)) > 0;
  const running = distinct(peersOf(pools, fleet).flatMap((pool) => pool.running.images));
  const newest = offered ? (isOffered ? offered : null) : newerImage(image, running);
  const { over, unknown } = agesOf(
    holders.map(({ instance }) => instance),
    terms,
  );
  return {
    image,
    providers: distinct(pools.map(({ providerLabel }) => providerLabel)),
    date: imageDateOf(image),
    state: newest ? 'outdated' : offered ? 'current' : 'unknown',
    newest,
    isOffered,
    poolIds: pools.toSorted(byCluster).map(({ id }) => id),
    nodes: holders.length,
    nodesOverAge: over,
    nodesOfUnknownAge: unknown,
  };
}

function noteOn(rows: PoolRows): string | null {
  const { machine, vm } = rows.witnesses;
  const remarks = Object.entries({ Machines: machine, VMs: vm })
    .filter(([, { state }]) => state === 'stale' || state === 'unread')
    .flatMap(([side, { message }]) => [`Its ${side} cannot be read at present.`, message]);
  return present([isUnlisted(rows) && 'Its nodes are not known.', ...remarks]).join(' ') || null;
}

function byCluster(a: Pool, b: Pool): number {
  return naturally(a.clusterName, b.clusterName) || naturally(a.name, b.name);
}

export function summariseVersions(fleet: Rows, query: string, terms: Terms): Versions {
  const chosen = new Set(clustersIn(fleet, query).map(({ id }) => id));
  const placed = placedInstances(fleet).filter(({ cluster }) => chosen.has(cluster.id));
  const all = fleet.pools();
  const pools = all.filter(({ clusterId }) => chosen.has(clusterId));
  // Azure varies the case of one image's name.
  const byImage = Map.groupBy(placed, ({ instance }) => imageOf(instance)?.toLowerCase());
  const images = [...byImage.values()].flatMap((holders) => {
    const image = holders[0] && imageOf(holders[0].instance);
    return image ? describeImage(image, holders, all, terms) : [];
  });
  return {
    asOf: new Date(terms.now).toISOString(),
    supportAsOf: terms.supportAsOf === null ? null : new Date(terms.supportAsOf).toISOString(),
    nodes: placed.length,
    unlistedPools: countUnlisted(fleet, pools),
    ages: agesOf(
      placed.map(({ instance }) => instance),
      terms,
    ),
    images: images.sort(
      (a, b) =>
        IMAGE_STATES.indexOf(a.state) - IMAGE_STATES.indexOf(b.state) ||
        naturally(a.date ?? 'none', b.date ?? 'none') ||
        naturally(a.image, b.image),
    ),
    nodesOfUnknownImage: byImage.get(undefined)?.length ?? 0,
  };
}

function auditRow(cluster: Cluster, rows: PoolRows | undefined, terms: Terms): AuditRow {
  const { row: pool, instances = [] } = rows ?? {};
  // A zero would tell an auditor that no node is too old.
  const known = (count: number): number | null => (rows && isUnlisted(rows) ? null : count);
  const { support, namespace, environment, team, subscription, region } = cluster;
  const { over, unknown } = agesOf(instances, terms);
  const { images = [], versions = [] } = pool?.running ?? {};
  return {
    asOf: new Date(terms.now).toISOString(),
    cluster: cluster.name,
    namespace,
    environment,
    team,
    subscription,
    region,
    provider: cluster.providerLabel,
    controlPlaneVersion: bareVersion(cluster.version),
    support: support.state,
    supportVersion: support.version,
    supportEndsAt: support.endsAt,
    supportAsOf: new Date(terms.supportAsOf ?? terms.now).toISOString(),
    calendar: support.calendar,
    calendarAsOf: support.calendar === 'gardener' ? null : CALENDARS_AS_OF[support.calendar],
    lts: support.lts,
    upgrades: cluster.upgrades,
    pool: pool?.name ?? null,
    versions: distinct(versions.map(bareVersion)),
    images,
    oldestImageDate: present(images.map(imageDateOf)).sort()[0] ?? null,
    newestImage: pool?.newestImage ?? null,
    nodes: known(instances.length),
    nodesOfUnknownImage: known(instances.filter((one) => imageOf(one) === null).length),
    oldestNodeCreatedAt: earliest(instances.map(({ createdAt }) => createdAt)),
    maxNodeAgeDays: terms.maxNodeAgeDays,
    nodesOverAge: known(over),
    nodesOfUnknownAge: known(unknown),
    staleSince: pool?.staleSince ?? cluster.staleSince,
    note: rows ? noteOn(rows) : null,
    clusterId: cluster.id,
    poolId: pool?.id ?? null,
  };
}

/** By cluster and pool. A cluster with no pools has a row too, since its control plane runs. */
export function auditRows(fleet: Rows, query: string, terms: Terms): AuditRow[] {
  const poolsOf = Map.groupBy(fleet.pools(), ({ clusterId }) => clusterId);
  return clustersIn(fleet, query)
    .sort(byName)
    .flatMap((cluster) =>
      (poolsOf.get(cluster.id)?.sort(byName) ?? [null]).map((pool) =>
        auditRow(cluster, pool ? fleet.poolRows(pool.id) : undefined, terms),
      ),
    );
}
