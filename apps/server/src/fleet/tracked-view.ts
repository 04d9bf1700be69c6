import type { AzureInventory } from '@rollcall/azure';
import {
  type OceanState,
  type Reading,
  type ResourceGroupInventory,
  resourceGroupKey,
  type ResourceGroupRef,
  type WorkloadNode,
} from '@rollcall/model';
import {
  byName,
  type Coverage,
  type Departure,
  type FleetObject,
  type FleetView,
  objectId,
  type ObjectType,
} from '@rollcall/providers';
import type { SpotInventory } from '@rollcall/spot';
import { keys } from './keys.ts';
import type { ObjectStore } from './object-store.ts';

/** What projections read besides Kubernetes objects. */
export interface Surroundings {
  azure: Pick<AzureInventory, 'read' | 'track' | 'portalUrl'> | null;
  spot: Pick<SpotInventory, 'read' | 'track'> | null;
  nodes(clusterId: string): Reading<WorkloadNode[]> | null;
}

/** What a projection asked of the clouds, and so what they are polled for. */
export interface Wanted {
  azureGroups: ResourceGroupRef[];
  oceanIds: string[];
}

/** One run of a projection. It notes everything that the run read, and so depends on. */
export class TrackedView implements FleetView {
  readonly read = new Set<string>();
  readonly wanted: Wanted = { azureGroups: [], oceanIds: [] };
  readonly azureConnected: boolean;
  readonly azurePortalUrl: string;
  /** The soonest that the passing of time alone would change the result. */
  recheckAt = Infinity;
  /** It read a kind whose first list has not arrived. */
  isPremature = false;
  readonly #store: ObjectStore;
  readonly #surroundings: Surroundings;
  readonly #rootKey: string;
  readonly #now: number;
  readonly #members: FleetObject[];
  /** Stand in for the stored objects of the same names, to foresee an edit. */
  readonly #imagined: readonly FleetObject[];
  #staleSince = Infinity;

  constructor(
    store: ObjectStore,
    surroundings: Surroundings,
    rootKey: string,
    now: number,
    imagined: readonly FleetObject[] = [],
  ) {
    this.#imagined = imagined;
    this.#store = store;
    this.#surroundings = surroundings;
    this.#rootKey = rootKey;
    this.#now = now;
    this.azureConnected = surroundings.azure !== null;
    this.azurePortalUrl = surroundings.azure?.portalUrl ?? 'https://portal.azure.com';
    this.#members = this.#bucket(rootKey);
    for (const { server, type } of this.#members) this.coverage(server, type);
  }

  members(): FleetObject[] {
    return this.#members;
  }

  departed(): Departure[] {
    return [this.#rootKey, ...this.read].flatMap((key) => this.#store.departures(key));
  }

  get(
    server: string,
    type: ObjectType,
    namespace: string | null,
    name: string,
  ): FleetObject | undefined {
    this.coverage(server, type);
    const id = this.#imagined.length > 0 && objectId(server, type, namespace, name);
    return (
      this.#imagined.find((object) => object.id === id) ??
      this.#store.byKey(this.#note(keys.object(server, type, namespace, name)))
    );
  }

  list(server: string, type: ObjectType, namespace?: string): FleetObject[] {
    this.coverage(server, type);
    return this.#bucket(this.#note(keys.list(server, type, namespace)));
  }

  coverage(server: string, type: ObjectType): Coverage {
    this.#note(keys.coverage(server, type));
    const coverage = this.#store.coverage(server, type);
    if (coverage.state === 'loading') this.isPremature = true;
    this.#staleSince = Math.min(this.#staleSince, coverage.staleSince ?? Infinity);
    return coverage;
  }

  staleSince(): string | null {
    return this.#staleSince === Infinity ? null : new Date(this.#staleSince).toISOString();
  }

  hasElapsed(since: string | null, durationMs: number): boolean {
    const dueAt = Date.parse(since ?? '') + durationMs;
    if (this.#store.stoppedAt !== null) return dueAt <= this.#store.stoppedAt;
    if (dueAt > this.#now) this.recheckAt = Math.min(this.recheckAt, dueAt);
    return dueAt <= Math.min(this.#now, this.#staleSince);
  }

  azure(group: ResourceGroupRef): ResourceGroupInventory | null {
    this.#note(keys.azure(resourceGroupKey(group)));
    this.wanted.azureGroups.push(group);
    return this.#surroundings.azure?.read(group) ?? null;
  }

  ocean(oceanId: string): Reading<OceanState> | null {
    this.#note(keys.ocean(oceanId));
    this.wanted.oceanIds.push(oceanId);
    return this.#surroundings.spot?.read(oceanId) ?? null;
  }

  nodes(clusterId: string): Reading<WorkloadNode[]> | null {
    this.#note(keys.nodes(clusterId));
    return this.#surroundings.nodes(clusterId);
  }

  #bucket(key: string): FleetObject[] {
    return sorted(
      this.#store
        .bucket(key)
        .map((stored) => this.#imagined.find(({ id }) => id === stored.id) ?? stored),
    );
  }

  #note(key: string): string {
    this.read.add(key);
    return key;
  }
}

// A fixed order makes the result independent of the order in which objects arrived.
function sorted(objects: FleetObject[]): FleetObject[] {
  return objects.sort((a, b) => byName(a, b) || byName({ name: a.id }, { name: b.id }));
}
