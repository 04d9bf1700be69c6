import type { Clock } from '@rollcall/clock';
import type { Cluster, Finding, Instance, Pool } from '@rollcall/model';
import { imageOf, nodeNameOf } from '@rollcall/model/running';
import { AKS_CLUSTER_TYPE, type ObjectType } from '@rollcall/providers';
import type { Access } from '../access/rights/access.ts';
import type { Change, FleetChanges } from '../fleet/changes.ts';
import { awaitsAzure, ConfirmedFindings } from '../fleet/confirmed-findings.ts';
import { SIDE, sidesOf } from '../fleet/readable-sides.ts';
import type { Sources } from '../fleet/sources.ts';
import { keys } from '../store/keys.ts';
import { Audiences, searchOf } from './audiences.ts';
import type { Batch, Names, Observation, Scope } from './observation.ts';

type Rows = Pick<FleetChanges, 'clusters' | 'pools' | 'instances' | 'findings' | 'clusterIds'>;
type Row = Cluster | Pool | Instance | Finding;
type Owners = Pick<Finding, 'clusterId' | 'poolId'>;

/** Turns the fleet's changes into what the history file compares. One lasts for one recording. */
export class Observer {
  readonly #sources: Sources;
  readonly #audiences: Audiences;
  readonly #confirmed: ConfirmedFindings;
  /** What each pool's and cluster's scope last said, so that only news is sent. */
  readonly #sent = new Map<string, string>();
  /** By row, since its object can no longer say once it has gone. */
  readonly #lists = new Map<string, string>();
  /** Lists whose clusters an earlier run left open, and that have yet to be read in full. */
  readonly #inherited: Set<string>;

  constructor(sources: Sources, access: Access, clock: Clock, inheritedLists: string[]) {
    this.#confirmed = new ConfirmedFindings(sources.fleet, clock);
    this.#sources = sources;
    this.#audiences = new Audiences(sources, access);
    this.#inherited = new Set(inheritedLists);
  }

  /** Every row, as if it had just appeared. */
  everything(): Omit<Batch, 'at'> {
    const { fleet } = this.#sources;
    const appeared = <One>(rows: Iterable<One>): Change<One>[] =>
      Array.from(rows, (after) => ({ before: undefined, after }));
    return this.observe({
      clusters: appeared(fleet.clusters()),
      pools: appeared(fleet.pools()),
      instances: appeared(fleet.instances()),
      findings: appeared(fleet.findings()),
      clusterIds: fleet.clusters().map(({ id }) => id),
    });
  }

  observe({ clusters, pools, instances, findings, clusterIds }: Rows): Omit<Batch, 'at'> {
    this.#audiences.forget();
    const confirmed = this.#confirmed.pass(findings);
    const seen = [
      ...observed(clusters, (row) => this.#cluster(row)),
      ...observed(pools, (row) => this.#pool(row)),
      ...observed(instances, (row) => this.#instance(row)),
      ...observed(confirmed, (row) => this.#finding(row)),
    ];
    const gone: string[] = [];
    const scopes = new Map<string, Scope>();
    const went = (row: Row, owners: Owners): void => {
      gone.push(row.id);
      this.#sent.delete(row.id);
      const scope = this.#scope(owners, row);
      scopes.set(scope.id, scope);
      this.#lists.delete(row.id);
    };
    for (const { before, after } of clusters)
      if (before && !after) went(before, { clusterId: null, poolId: null });
    for (const { before, after } of pools)
      if (before && !after) went(before, { clusterId: before.clusterId, poolId: null });
    for (const { before, after } of [...instances, ...confirmed])
      if (before && !after) went(before, before);
    for (const scope of clusterIds.flatMap((id) => this.#changedScopes(id)))
      scopes.set(scope.id, scope);
    for (const id of this.#listsNowRead()) scopes.set(id, { id, blind: 0, isUnsettled: false });
    return { seen, gone, scopes: [...scopes.values()] };
  }

  #cluster(row: Cluster): Observation {
    const owners = { clusterId: row.id, poolId: null };
    return {
      ...this.#common(row, owners, []),
      scope: this.#listOf(row),
      state: groupState('cluster', row),
      createdAt: this.#createdAt(row),
    };
  }

  #pool(row: Pool): Observation {
    const owners = { clusterId: row.clusterId, poolId: row.id };
    const cluster = this.#sources.fleet.clusterRow(row.clusterId);
    // Its counts tell of its instances.
    const kinds = new Map(this.#sources.fleet.instancesOf(row.id).map((one) => [one.kind, one]));
    return {
      ...this.#common(row, owners, [row, ...kinds.values()]),
      scope: row.clusterId,
      needs: sidesOf(this.#sources, owners).live & (SIDE.cluster | SIDE.kinds),
      state: groupState('pool', row),
      // A pool that is only an entry in its cluster's spec has no age of its own.
      createdAt: row.objectId === cluster?.objectId ? null : this.#createdAt(row),
    };
  }

  /** While its source is lost, nothing is known of it, and the pool's own span says so. */
  #instance(row: Instance): Observation | null {
    const { fleet } = this.#sources;
    const pool = fleet.poolRow(row.poolId);
    if (!pool || pool.staleSince) return null;
    const { health, ready, vm, machine, createdAt } = row;
    const image = imageOf({ vm });
    const common = this.#common(row, row, [pool, row]);
    return {
      ...common,
      scope: row.poolId,
      names: { ...common.names, instanceId: row.id, instance: nodeNameOf(row) },
      state: { kind: 'instance', health, ready, image },
      createdAt: Date.parse(createdAt ?? '') || null,
      needs: machine.presence === 'present' ? SIDE.machine : sidesOf(this.#sources, row).live,
    };
  }

  #finding(row: Finding): Observation {
    const { code, severity, title, message, instanceId } = row;
    const instance = instanceId && this.#sources.fleet.instance(instanceId);
    // A node has one name throughout its history, though its VM and Machine have others.
    const subject = instance ? nodeNameOf(instance) : row.subject;
    const audience = this.#audiences.whole(row.clusterId, [row]);
    return {
      id: row.id,
      scope: row.poolId ?? row.clusterId ?? this.#listOf(row),
      names: { ...namesOf(this.#sources, row), instanceId, instance: instanceId && subject },
      state: { kind: 'finding', code, severity, title, subject },
      createdAt: null,
      message,
      troubleSince: Date.parse(row.since ?? '') || undefined,
      needs: sidesOf(this.#sources, row).live,
      audience,
      wholeAudience: audience,
    };
  }

  #createdAt({ objectId }: Cluster | Pool): number | null {
    return Date.parse(this.#sources.store.byId(objectId ?? '')?.createdAt ?? '') || null;
  }

  #common(
    { id }: { id: string },
    owners: Owners,
    rows: (Cluster | Pool | Instance)[],
  ): Omit<Observation, 'scope' | 'state'> {
    return {
      id,
      names: namesOf(this.#sources, owners),
      createdAt: null,
      needs: SIDE.cluster,
      audience: this.#audiences.own(owners.clusterId, rows),
      wholeAudience: this.#audiences.whole(owners.clusterId),
    };
  }

  #scope(owners: Owners, row: Row): Scope {
    const { fleet } = this.#sources;
    const { clusterId, poolId } = owners;
    return {
      id: poolId ?? clusterId ?? this.#listOf(row),
      blind: sidesOf(this.#sources, owners).blind,
      isUnsettled: !clusterId || fleet.isTiming(clusterId) || awaitsAzure(fleet, poolId),
    };
  }

  #changedScopes(clusterId: string): Scope[] {
    const { fleet } = this.#sources;
    const { cluster, pools } = fleet.entries().get(fleet.rootOf(clusterId) ?? '')?.rows ?? {};
    if (!cluster || !pools) return [];
    return [null, ...pools.map(({ row }) => row.id)]
      .map((poolId) => this.#scope({ clusterId, poolId }, cluster))
      .filter(({ id, blind, isUnsettled }) => {
        const [last, now] = [this.#sent.get(id), `${blind} ${isUnsettled}`];
        this.#sent.set(id, now);
        return last !== now;
      });
  }

  /** The list in which a cluster or a host is found, as JSON. */
  #listOf(row: Row): string {
    const known = this.#lists.get(row.id);
    if (known) return known;
    const [place] = this.#audiences.placesOf({ clusterId: row.id, ...row });
    const list = JSON.stringify([place?.server ?? '', place?.type ?? '', row.namespace]);
    this.#lists.set(row.id, list);
    return list;
  }

  /** A server that is told to read other namespaces than before cannot say what became of these. */
  #listsNowRead(): string[] {
    const { store } = this.#sources;
    if (this.#inherited.size === 0 || !this.#sources.isSettled()) return [];
    const read = [...this.#inherited].filter((list) => {
      const [server, type, namespace] = JSON.parse(list) as [string, ObjectType, string | null];
      if (type === AKS_CLUSTER_TYPE) return searchOf(this.#sources, server) === 'listed';
      const { state, isClusterWide } = store.coverage(server, type);
      const hasAny = store.size(keys.list(server, type, namespace ?? undefined)) > 0;
      return state === 'complete' && (isClusterWide || hasAny);
    });
    for (const list of read) this.#inherited.delete(list);
    return read;
  }
}

function observed<One>(
  changes: Change<One>[],
  observe: (row: One) => Observation | null,
): Observation[] {
  return changes.flatMap(({ before, after }) => {
    const observation = after && observe(after);
    return observation ? Object.assign(observation, { isUpdate: before !== undefined }) : [];
  });
}

export function namesOf({ fleet }: Sources, { clusterId, poolId }: Owners): Names {
  return {
    clusterId,
    poolId,
    instanceId: null,
    cluster: fleet.clusterRow(clusterId ?? '')?.name ?? null,
    pool: fleet.poolRow(poolId ?? '')?.name ?? null,
    instance: null,
  };
}

function groupState(kind: 'cluster' | 'pool', row: Cluster | Pool): Observation['state'] {
  const { ready, desired, expected, version } = row;
  // A cluster with one autoscaled pool has no desired count, but is still expected to have nodes.
  return { kind, ready, desired: kind === 'cluster' ? expected : desired, version };
}
