import {
  type AksClusterRef,
  type OceanState,
  type Reading,
  type ResourceGroupInventory,
  type ResourceGroupRef,
  type VmListRef,
  type WorkloadNode,
} from '@rollcall/model';
import {
  aksObjectName,
  type Coverage,
  type Departure,
  type FleetObject,
  type FleetView,
  objectId,
  type ObjectType,
  type Policy,
  project,
  type Projection,
  type Sighting,
} from '@rollcall/providers';
import {
  cloudId,
  cloudKey,
  type CloudName,
  type Clouds,
  type CloudTarget,
  type CloudTypes,
  unreadState,
} from '../sources/clouds.ts';
import { keys } from '../store/keys.ts';
import { DEPARTURE_MEMORY_MS, type ObjectStore } from '../store/object-store.ts';
import { type CloudScope, scopedBy } from './cloud-scope.ts';
import type { Memo } from './memo.ts';
import { describedKey, type Describers } from './describers.ts';

/** What projections read besides Kubernetes objects. */
export interface ViewInputs {
  clouds: Clouds;
  /** Only where clusters are found in Azure. */
  describers?: Describers;
  cloudScope: CloudScope;
  policy: Policy;
  nodes(clusterId: string): Reading<WorkloadNode[]> | null;
}

/** Keeps from a projection what its viewer may not list. */
export interface Visibility {
  sees: (place: Place) => boolean;
  /** The kinds that it would have read such an object of, and so cannot take for complete. */
  hidden: ReadonlySet<ObjectType>;
}

/** As much of where an object lies as RBAC cares about. */
export type Place = Pick<FleetObject, 'sourceId' | 'type' | 'namespace'>;

export interface ViewOptions {
  /** Stand in for the stored objects of the same names, to foresee an edit. */
  edited?: readonly FleetObject[];
  visibility?: Visibility;
}

/** What the fleet remembers for a cluster, of the states that nothing dates. */
export interface Sightings {
  sightings: ReadonlyMap<string, Sighting> | undefined;
  /** The first answers of every source are in, so what appears now has just begun. */
  isSettled: boolean;
}

/** What a projection asked of the clouds, and so what they are polled for. */
export type Wanted = CloudTarget[];

/** What a cloud said, and the way to ask it again. */
export interface CloudAnswer {
  answer: unknown;
  ask: () => unknown;
}

/** One run of a projection. It notes everything that the run read, and so depends on. */
export class TrackedView implements FleetView {
  readonly read = new Set<string>();
  /** Where the objects lie that it was handed, or would have been with every right. */
  readonly places: Place[] = [];
  readonly wanted: Wanted = [];
  readonly sightings = new Map<string, Sighting>();
  /** By key. Emptied if its rows depend on when a cloud was read, and not only on what was found. */
  readonly cloudAnswers = new Map<string, CloudAnswer>();
  readonly rootKey: string;
  readonly options: ViewOptions;
  readonly policy: Policy;
  readonly azureConnected: boolean;
  readonly azurePortalUrl: string;
  /** The soonest that the passing of time alone would change the result. */
  recheckAt = Infinity;
  /** The kinds that it read before their first lists arrived. */
  readonly awaited: [type: ObjectType, server: string][] = [];

  readonly #store: ObjectStore;
  readonly #inputs: ViewInputs;
  readonly #now: number;
  readonly #earlier: Sightings;
  readonly #members: FleetObject[];
  readonly #edited: readonly FleetObject[];
  readonly #visibility: Visibility | undefined;
  /** The keys of the cloud targets that it asked for and may not reach. */
  readonly #refused = new Set<string>();
  readonly #wantedTexts = new Set<string>();
  /** The server whose coverage of each kind was last noted. It is asked for with every object. */
  readonly #noted = new Map<ObjectType, string>();

  /** An object from each of `places`. */
  readonly #samples: FleetObject[] = [];
  /** Its root, and the lists that it read. */
  readonly #buckets = new Set<string>();
  /** Those of its root's members, seen or not. */
  readonly #namespaces: Set<string | null>;

  #staleSince = Infinity;
  #dependsOnReadTime = false;

  constructor(
    store: ObjectStore,
    inputs: ViewInputs,
    rootKey: string,
    now: number,
    options: ViewOptions = {},
    earlier: Sightings = { sightings: undefined, isSettled: false },
  ) {
    const { edited = [], visibility } = options;
    this.options = options;
    this.#earlier = earlier;
    this.#visibility = visibility;
    this.#edited = edited;
    this.#store = store;
    this.#inputs = inputs;
    this.rootKey = rootKey;
    this.#now = now;
    this.policy = inputs.policy;
    this.azureConnected = inputs.clouds.has('azure');
    this.azurePortalUrl = inputs.clouds.azure?.portalUrl ?? 'https://portal.azure.com';
    this.#members = this.#bucket(rootKey);
    this.#namespaces = new Set(this.places.map(scopedBy));
    for (const object of this.#samples)
      if (this.#sees(object)) this.coverage(object.server, object.type);
  }

  get isPremature(): boolean {
    return this.awaited.length > 0;
  }

  /** With a memo, `read` leaves out the objects that the memo holds on to. */
  project(memo?: Memo): Projection | null {
    const projection = memo ? memo.run(this, project) : project(this);
    for (const object of memo?.samples() ?? [])
      if (this.#sees(object)) this.coverage(object.server, object.type);
    if (this.#dependsOnReadTime) this.cloudAnswers.clear();
    if (this.#refused.size === 0 || !projection || 'host' in projection) return projection;
    // Whoever is handed a list may read it, and its subscription's quotas.
    for (const { draft } of projection.pools) {
      const { vmSide } = draft;
      const lists = vmSide.lists.filter((one) => this.#mayRead(one));
      if (lists.length < vmSide.lists.length) vmSide.lists = lists;
    }
    return projection;
  }

  members(): FleetObject[] {
    return this.#members;
  }

  departed(): Departure[] {
    const departures = [...this.#buckets]
      .flatMap((key) => this.#store.departures(key))
      .filter(({ object }) => this.#sees(object));
    for (const { at } of departures)
      this.recheckAt = Math.min(this.recheckAt, at + DEPARTURE_MEMORY_MS);
    return departures;
  }

  get(
    server: string,
    type: ObjectType,
    namespace: string | null,
    name: string,
  ): FleetObject | undefined {
    this.coverage(server, type);
    const id = this.#edited.length > 0 && objectId(server, type, namespace, name);
    const stored = this.#store.get(server, type, namespace, name);
    const object = this.#edited.find((one) => one.id === id) ?? stored;
    // The id is a string that the store holds anyway.
    this.#note(stored?.id ?? keys.object(server, type, namespace, name));
    return object && this.#sees(object) ? object : undefined;
  }

  list(server: string, type: ObjectType, namespace?: string): FleetObject[] {
    this.coverage(server, type);
    return this.#bucket(this.#note(keys.list(server, type, namespace)));
  }

  listEverywhere(type: ObjectType, namespace: string): FleetObject[] {
    this.#note(keys.servers);
    return this.#store
      .servers()
      .flatMap((server) => this.#bucket(this.#note(keys.list(server, type, namespace))));
  }

  findEverywhere(
    type: ObjectType,
    matches: (object: FleetObject) => boolean,
  ): FleetObject | undefined {
    this.#note(keys.servers);
    for (const server of this.#store.servers()) {
      this.#note(keys.coverage(server, type));
      if (!this.#store.coverage(server, type).isClusterWide) continue;
      // Depending on the list would run this projection again whenever any object of it changes.
      const found = this.#store
        .bucket(keys.list(server, type))
        .find((one) => matches(one) && this.#sees(one));
      if (found) return this.get(server, type, found.namespace, found.name);
    }
    return undefined;
  }

  coverage(server: string, type: ObjectType): Coverage {
    const coverage = this.#store.coverage(server, type);
    if (this.#noted.get(type) !== server) {
      this.#noted.set(type, server);
      this.#note(keys.coverage(server, type));
      if (coverage.state === 'loading') this.awaited.push([type, server]);
    }
    this.#staleSince = Math.min(this.#staleSince, coverage.staleSince ?? Infinity);

    if (!this.#visibility?.hidden.has(type)) return coverage;
    const kind = type.slice(type.indexOf('/') + 1);
    return { state: 'unreadable', message: `You may not list every ${kind} that this needs.` };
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

  firstSeen(state: string): Sighting {
    const { stoppedAt } = this.#store;
    const sighting = this.#earlier.sightings?.get(state) ?? {
      at: new Date(stoppedAt ?? this.#now).toISOString(),
      isOnset: this.#earlier.isSettled && stoppedAt === null,
    };
    this.sightings.set(state, sighting);
    return sighting;
  }

  azure(group: ResourceGroupRef): ResourceGroupInventory | null {
    return this.#cloud('azure', group);
  }

  confirmVms(list: VmListRef): void {
    if (this.#mayRead(list)) this.#want({ cloud: 'azure', target: { ...list, confirm: list } });
  }

  dependOnReadTime(): void {
    this.#dependsOnReadTime = true;
  }

  ocean(oceanId: string): Reading<OceanState> | null {
    const reading = this.#cloud('spot', oceanId);
    // Its faults go out of sight while Spot is silent, and must not begin their grace again after.
    if (reading?.stale)
      for (const [state, sighting] of this.#earlier.sightings ?? [])
        this.sightings.set(state, sighting);
    return reading;
  }

  isDescribed(cluster: AksClusterRef): boolean {
    this.#note(describedKey(aksObjectName(cluster)));
    return this.#inputs.describers?.covers(cluster) ?? false;
  }

  lastRoll(poolId: string): ReturnType<FleetView['lastRoll']> {
    this.#note(keys.rolls);
    return this.#store.lastRoll(poolId);
  }

  nodes(clusterId: string): Reading<WorkloadNode[]> | null {
    this.#note(keys.nodes(clusterId));
    return this.#inputs.nodes(clusterId);
  }

  #cloud<Name extends CloudName>(
    cloud: Name,
    target: CloudTypes[Name]['target'],
  ): CloudTypes[Name]['state'] | null {
    const { clouds } = this.#inputs;
    if (!clouds.has(cloud)) return null;
    const refusal = this.#cloudRefusal(cloudId(cloud, target));
    if (refusal) {
      this.#refused.add(cloudKey(cloud, target));
      return unreadState(cloud, refusal);
    }
    this.#want({ cloud, target } as CloudTarget);
    const key = this.#note(cloudKey(cloud, target));
    const ask = readerOf(clouds, cloud, target);
    const known = this.cloudAnswers.get(key) ?? { ask, answer: ask() };
    this.cloudAnswers.set(key, known);
    return known.answer as CloudTypes[Name]['state'];
  }

  /** Every instance asks for its own group, so most are repeats. */
  #want(target: CloudTarget): void {
    const text = JSON.stringify(target);
    if (!this.#wantedTexts.has(text)) this.wanted.push(target);
    this.#wantedTexts.add(text);
  }

  #mayRead(list: VmListRef): boolean {
    return !this.#refused.has(cloudKey('azure', list));
  }

  /** The cluster's own namespace decides, whichever object it took the id from. */
  #cloudRefusal(id: string): string | null {
    const { cloudScope } = this.#inputs;
    return Array.from(this.#namespaces, (one) => cloudScope.refusal(one, id)).find(Boolean) ?? null;
  }

  #sees(object: FleetObject): boolean {
    this.#notePlace(object);
    return this.#visibility?.sees(object) ?? true;
  }

  #notePlace(object: FleetObject): void {
    if (this.places.some((place) => isIn(place, object))) return;
    const { sourceId, type, namespace } = object;
    this.places.push({ sourceId, type, namespace });
    this.#samples.push(object);
  }

  #bucket(key: string): FleetObject[] {
    this.#buckets.add(key);
    const objects = this.#store.sortedBucket(key);
    let last: FleetObject | undefined;
    let isAllSeen = true;
    for (const object of objects) {
      if (!last || !isIn(last, object)) isAllSeen = this.#sees(object) && isAllSeen;
      last = object;
    }
    const seen = isAllSeen ? objects : objects.filter((one) => this.#visibility?.sees(one));
    if (this.#edited.length === 0) return seen;
    return seen.map((stored) => this.#edited.find(({ id }) => id === stored.id) ?? stored);
  }

  #note(key: string): string {
    this.read.add(key);
    return key;
  }
}

function isIn(place: Place, { type, namespace, sourceId }: FleetObject): boolean {
  return place.type === type && place.namespace === namespace && place.sourceId === sourceId;
}

/** Made apart from the view, which it would otherwise keep in memory. */
function readerOf<Name extends CloudName>(
  clouds: Clouds,
  cloud: Name,
  target: CloudTypes[Name]['target'],
): () => unknown {
  return () => clouds.read(cloud, target);
}
