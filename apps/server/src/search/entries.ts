import type { Cluster, Host, Instance, Pool, SearchHit } from '@rollcall/model';
import type { FleetReader } from '../fleet/fleet.ts';
import type { PoolRows } from '../fleet/rows.ts';
import { canonical } from './words.ts';

export interface Entry {
  hit: Omit<SearchHit, 'matched' | 'exact'>;
  /** What it can be found by, in canonical form, each with its original spelling. */
  keys: Map<string, string>;
  /** Names of what holds it. They narrow a search, but find nothing by themselves. */
  context: string[];
}

export type Searchable = Pick<FleetReader, 'clusters' | 'pools' | 'poolRows' | 'hosts'>;

type Row = Cluster | Pool | Instance | Host;

// A row is replaced when it changes, so nothing here goes stale, and viewers who share a row share its entry.
const entries = new WeakMap<Row, Entry>();

function remember(
  row: Row,
  own: Pick<SearchHit, 'type' | 'summary'> & Partial<SearchHit>,
  aliases: (string | null)[] = [],
): Entry {
  const { id, name, namespace, health } = row;
  const nowhere = {
    nodeName: null,
    clusterName: null,
    poolId: null,
    poolName: null,
    objectId: null,
  };
  const hit = { id, name, namespace, health, ...nowhere, ...own };
  const keys = new Map<string, string>();
  for (const text of [hit.nodeName, name, ...aliases]) {
    const key = text && canonical(text);
    if (key && !keys.has(key)) keys.set(key, text);
  }
  const holders = [namespace, hit.clusterName, hit.poolName];
  const entry = { hit, keys, context: holders.flatMap((one) => one?.toLowerCase() ?? []) };
  entries.set(row, entry);
  return entry;
}

function computerNamesOf({ vms }: PoolRows): Map<string | null, string | null> {
  return new Map(vms?.map((vm) => [vm.resourceId, vm.computerName]));
}

function ofInstance(row: Instance, pool: Pool, computerName: string | null): Entry {
  const { id: poolId, name: poolName, clusterName } = pool;
  const { summary, machine, vm, node, addresses, providerId } = row;
  return remember(
    row,
    { type: 'instance', nodeName: node.name, summary, clusterName, poolId, poolName },
    [machine.name, vm.name, computerName, ...addresses, providerId, vm.resourceId, vm.vmId],
  );
}

function ofHost(row: Host): Entry {
  return remember(
    row,
    { type: 'host', summary: row.message, objectId: row.objectId },
    row.interfaces.flatMap(({ addresses, macAddress }) => [...addresses, macAddress]),
  );
}

export function* entriesOf(fleet: Searchable): Generator<Entry> {
  for (const row of fleet.clusters())
    yield entries.get(row) ?? remember(row, { type: 'cluster', summary: row.summary });
  for (const pool of fleet.pools()) {
    const { summary, clusterName } = pool;
    yield entries.get(pool) ?? remember(pool, { type: 'pool', summary, clusterName });
    const projected = fleet.poolRows(pool.id);
    if (!projected) continue;
    let computerNames: ReturnType<typeof computerNamesOf> | undefined;
    const computerNameOf = ({ vm }: Instance): string | null =>
      (computerNames ??= computerNamesOf(projected)).get(vm.resourceId) ?? null;
    for (const row of projected.instances)
      yield entries.get(row) ?? ofInstance(row, pool, computerNameOf(row));
  }
  for (const row of fleet.hosts()) yield entries.get(row) ?? ofHost(row);
}
