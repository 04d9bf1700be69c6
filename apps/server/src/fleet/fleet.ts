import type { Clock } from '@rollcall/clock';
import type { Cluster, Finding, Host, Instance, Pool } from '@rollcall/model';
import { present } from '@rollcall/model/json';
import {
  type FleetObject,
  type FleetView,
  involves,
  type ObjectType,
  type ProjectedCluster,
  type Projection,
  rootOf,
  unreadableCluster,
} from '@rollcall/providers';
import type { Logger } from 'pino';
import { Signal } from '../lib/signal.ts';
import { isCoverageKey, isRootKey, keys, Readers } from '../store/keys.ts';
import type { ObjectStore } from '../store/object-store.ts';
import {
  type ActiveRoot,
  ActiveRoots,
  type Drafts,
  draftsOf,
  type PoolInCluster,
} from './active-roots.ts';
import type { FleetChanges } from './changes.ts';
import { isSame } from './compare.ts';
import { Flushes } from './flushes.ts';
import { Memo } from './memo.ts';
import { Rechecks } from './rechecks.ts';
import { NO_ROWS, type PoolRows, type RootRows, RowIndex, rowsOf, withRows } from './rows.ts';
import {
  type ViewOptions,
  type Place,
  type ViewInputs,
  TrackedView,
  type Wanted,
} from './tracked-view.ts';

export type { PoolInCluster };

/** The whole fleet, or as much of it as someone may see. */
export type FleetReader = Pick<
  Fleet,
  | 'clusters'
  | 'pools'
  | 'findings'
  | 'hosts'
  | 'instances'
  | 'instancesOf'
  | 'clusterRow'
  | 'poolRow'
  | 'poolRows'
  | 'instance'
  | 'cluster'
  | 'pool'
  | 'clustersWith'
  | 'foresee'
  | 'wanted'
  | 'view'
>;

/** What is kept of a root, which is a cluster or a host. It is replaced when the root is projected again. */
export interface Entry {
  rows: RootRows;
  /** Where the objects lie that it was made from, departures included. */
  places: Place[];
  /** While it has a memo, without the objects that the memo holds on to. */
  read: string[];
  cloudAnswers: TrackedView['cloudAnswers'];
  /** The same array for as long as it says the same. */
  wanted: Wanted;
  awaited: TrackedView['awaited'];
  sightings: TrackedView['sightings'];
  recheckAt: number;
}

const MOST_RESTRICTED_MEMOS = 4;
/** Clouds and workload clusters give their first answers over some minutes. */
const START_UP_MS = 5 * 60_000;
/** No state is timed for longer. A later recheck is for a date, such as the end of support. */
const LONGEST_TIMING_MS = 24 * 60 * 60_000;

/**
 * The rows of the whole fleet. A change runs again only the projections that read what changed.
 * A cluster is first published when every kind that it reads has been listed, or has failed to be.
 */
export class Fleet {
  /** Sent with every flush, before `changed`. */
  readonly changes: Flushes['changes'];
  readonly changed: Flushes['changed'];
  /** Sent as each cluster is projected, while its draft is at hand. One that has gone has none. */
  readonly projected = new Signal<[id: string, cluster: ProjectedCluster | undefined]>();
  readonly #store: ObjectStore;
  readonly #inputs: ViewInputs;
  readonly #clock: Clock;
  readonly #log: Logger;
  readonly #startedAt: number;
  readonly #entries = new Map<string, Entry>();
  readonly #active: ActiveRoots;
  readonly #rechecks: Rechecks;
  readonly #flushes: Flushes;
  readonly #readers = new Readers();
  readonly #index = new RowIndex();
  readonly #touchedRoots = new Set<string>();
  readonly #touchedClusters = new Set<string>();

  #mark = (finding: Finding): Finding => finding;
  #wantedChanged = false;

  constructor(store: ObjectStore, inputs: ViewInputs, clock: Clock, log: Logger) {
    this.#store = store;
    this.#inputs = inputs;
    this.#clock = clock;
    this.#log = log;
    this.#startedAt = clock.now();
    this.#active = new ActiveRoots(clock, (root, active) => this.#dropMemo(root, active));
    this.#rechecks = new Rechecks(clock, (root) => this.invalidate(root));
    this.#flushes = new Flushes(clock, () => this.#projectDirty());
    this.changes = this.#flushes.changes;
    this.changed = this.#flushes.changed;
    store.changed.listen((key) => this.invalidate(key));
  }

  clusters(): Cluster[] {
    return this.#index.clusters().toArray();
  }

  pools(): Pool[] {
    return Array.from(this.#index.pools(), ({ row }) => row);
  }

  findings(): Finding[] {
    return [...this.#entries.values()].flatMap(({ rows }) => rows.findings);
  }

  hosts(): Host[] {
    return present(Array.from(this.#entries.values(), ({ rows }) => rows.host));
  }

  /** Every instance of the fleet, pool by pool. */
  instances(): IteratorObject<Instance> {
    return this.#index.pools().flatMap(({ instances }) => instances);
  }

  instancesOf(poolId: string): Instance[] {
    return this.#index.pool(poolId)?.instances ?? [];
  }

  clusterRow(id: string): Cluster | undefined {
    return this.#index.cluster(id);
  }

  poolRow(id: string): Pool | undefined {
    return this.#index.pool(id)?.row;
  }

  poolRows(id: string): PoolRows | undefined {
    return this.#index.pool(id);
  }

  instance(id: string): Instance | undefined {
    return this.#index.instance(id);
  }

  /** With its draft, which may have to be made. For work on many clusters, use the rows. */
  cluster(id: string): ProjectedCluster | undefined {
    const cluster = this.#draftsOf(this.rootOf(id))?.cluster;
    return cluster?.row.id === id ? cluster : undefined;
  }

  /** Likewise. */
  pool(id: string): PoolInCluster | undefined {
    return this.#draftsOf(this.rootOf(this.poolRow(id)?.clusterId ?? ''))?.pools.get(id);
  }

  /** A template or a class can belong to several. */
  clustersWith(object: FleetObject): ProjectedCluster[] {
    return present(this.rootsReading(object).map((root) => this.#draftsOf(root)?.cluster)).filter(
      ({ draft }) => involves(draft, object),
    );
  }

  /** How these clusters would read if the store held these objects. */
  foresee(
    clusters: readonly ProjectedCluster[],
    objects: readonly FleetObject[],
  ): ProjectedCluster[] {
    return present(clusters.map(({ row }) => this.rootOf(row.id))).flatMap(
      (root) => clusterIn(this.look(root, { edited: objects }).project()) ?? [],
    );
  }

  /** What the clouds are polled for. */
  wanted(): Wanted {
    return [...this.#entries.values()].flatMap(({ wanted }) => wanted);
  }

  /** For a look at the store outside any projection. */
  view(): FleetView {
    return this.look(keys.root(''));
  }

  /** By root key. */
  entries(): ReadonlyMap<string, Entry> {
    return this.#entries;
  }

  /** The root key of a cluster or a host. */
  rootOf(id: string): string | undefined {
    return this.#index.rootOf(id);
  }

  /** The roots whose projections may have been handed this object. */
  rootsReading(object: FleetObject): string[] {
    const { id, server, type, namespace } = object;
    const own = rootOf(object);
    const read = [id, keys.list(server, type), keys.list(server, type, namespace)];
    const roots = read.flatMap((key) => [...this.#readers.of(key)]);
    return [...new Set([...(own ? [keys.root(own)] : []), ...roots])].toSorted();
  }

  /** A state that it found already begun is being timed, so a finding from before may yet return. */
  isTiming(clusterId: string): boolean {
    const entry = this.#entries.get(this.rootOf(clusterId) ?? '');
    if (!entry) return false;
    return entry.sightings
      .values()
      .some(({ at, isOnset }) => !isOnset && entry.recheckAt <= Date.parse(at) + LONGEST_TIMING_MS);
  }

  /** A view whose reads change nothing here. */
  look(root: string, options?: ViewOptions): TrackedView {
    const now = this.#clock.now();
    return new TrackedView(this.#store, this.#inputs, root, now, options, {
      sightings: this.#entries.get(root)?.sightings,
      isSettled: now >= this.#startedAt + START_UP_MS,
    });
  }

  /** Projects a view from `look`, keeping what it can for the next such view of an active root. */
  run(view: TrackedView): Projection | null {
    const { edited = [], visibility } = view.options;
    const active = this.#active.peek(view.rootKey);
    if (!active?.memo || !visibility || edited.length > 0) return this.#attempt(view).projection;
    const { memo: whole, restrictedMemos: memos } = active;
    const key = [...visibility.hidden].sort().join();
    const kept = memos.get(key);
    const memo = kept?.samples().every(visibility.sees) ? kept : new Memo();
    memos.delete(key);
    const { projection, isSound } = this.#attempt(view, memo);
    if (isSound && memos.size < MOST_RESTRICTED_MEMOS) memos.set(key, memo);
    const own = memo.heldIds().filter((id) => !whole.holds(id));
    for (const id of own) view.read.add(id);
    // Only the whole projection's objects are followed here.
    if (own.length > 0) memos.delete(key);
    return projection;
  }

  /** For silences. Whoever changes what it gives invalidates the roots that are affected. */
  markFindings(mark: (finding: Finding) => Finding): void {
    this.#mark = mark;
  }

  /**
   * Says that what a key names has changed. Changes come in runs, so its readers become active,
   * unless this is a source's whole list or its state, which reaches the whole fleet at once.
   */
  invalidate(key: string, isWholesale: boolean = isCoverageKey(key)): void {
    if (isRootKey(key)) this.#markChanged(key, key, isWholesale);
    for (const root of this.#readers.of(key)) this.#markChanged(root, key, isWholesale);
    this.publishSoon();
  }

  /** For a sweep of a cloud, which renews hundreds of clusters. Other changes do not wait behind it. */
  invalidateGradually(key: string): void {
    for (const root of this.#readers.of(key)) {
      if (!this.#findsNothingNew(root, key)) this.#flushes.backlog.add(root);
    }
    this.publishSoon();
  }

  /** Has `changes` and `changed` sent with the next flush, even if no row changes. */
  publishSoon(): void {
    this.#flushes.schedule();
  }

  /** Brings the rows up to date with every object that has arrived. A cloud's sweep keeps its pace. */
  flush(): void {
    this.#flushes.flushDirty();
  }

  /** Brings them up to date with the clouds too. */
  flushAll(): void {
    this.#flushes.flushAll();
  }

  close(): void {
    this.#flushes.close();
    this.#active.close();
    this.#rechecks.close();
  }

  /** Projects until nothing is dirty, since one projection can call for another. */
  #projectDirty(): FleetChanges {
    const { dirty } = this.#flushes;
    while (dirty.size > 0) {
      const had: string[] = [];
      for (const root of dirty) {
        dirty.delete(root);
        const cluster = this.#entries.get(root)?.rows.cluster;
        if (cluster) had.push(cluster.id);
        this.#project(root);
      }
      // Only now, since another root may have taken a cluster over.
      for (const id of had) if (!this.clusterRow(id)) this.projected.send([id, undefined]);
    }
    if (this.#wantedChanged) this.#trackWanted();
    const [roots, clusterIds] = [[...this.#touchedRoots], [...this.#touchedClusters]];
    this.#touchedRoots.clear();
    this.#touchedClusters.clear();
    return { ...this.#index.takeChanges(), roots, clusterIds };
  }

  #markChanged(root: string, key: string, isWholesale: boolean): void {
    this.#flushes.dirty.add(root);
    const entry = this.#entries.get(root);
    const isLive = entry?.rows.cluster?.staleSince === null && entry.awaited.length === 0;
    if (isLive && !isWholesale) this.#active.noteChange(root, entry.rows);
    const active = this.#active.peek(root);
    active?.memo?.invalidate(key);
    for (const memo of active?.restrictedMemos.values() ?? []) memo.invalidate(key);
  }

  /** If a cloud has only been read again, the rows stand. The drafts do not, since they say when. */
  #findsNothingNew(root: string, key: string): boolean {
    const entry = this.#entries.get(root);
    const known = entry?.cloudAnswers.get(key);
    if (!entry || !known || entry.awaited.length > 0) return false;
    const answer = known.ask();
    if (!isSame(known.answer, answer, 'asOf')) return false;
    known.answer = answer;
    const active = this.#active.peek(root);
    if (active) active.drafts = undefined;
    this.#touch(root, entry.rows);
    return true;
  }

  #touch(root: string, { cluster }: RootRows): void {
    this.#touchedRoots.add(root);
    if (cluster) this.#touchedClusters.add(cluster.id);
  }

  #draftsOf(root: string | undefined): Drafts | undefined {
    if (root === undefined || !this.#entries.has(root)) return undefined;
    const active = this.#active.use(root);
    // A roll must not act on what a cloud has since taken back.
    if (!active.drafts || this.#flushes.backlog.has(root)) this.#flushes.projectNow(root);
    // Rows that are held back until a list arrives have no drafts but those of what there is.
    return (active.drafts ??= draftsOf(clusterIn(this.run(this.look(root)))));
  }

  #project(root: string): void {
    this.#flushes.backlog.delete(root);
    const previous = this.#entries.get(root);
    if (previous && this.#isStillPremature(root, previous)) return;
    const before = previous?.rows ?? NO_ROWS;
    const active = this.#active.peek(root);
    const { view, projection, isSound } = this.#attempt(
      this.look(root),
      active?.memo,
      before.cluster,
    );
    const isGone = view.members().length === 0;
    if (active && (isGone || !isSound)) this.#dropMemo(root, active);
    const rows = view.isPremature && !isGone ? before : this.#publish(root, before, projection);
    this.#touch(root, before);
    this.#touch(root, rows);
    const wanted = previous && isSame(previous.wanted, view.wanted) ? previous.wanted : view.wanted;
    if (wanted !== previous?.wanted) this.#wantedChanged = true;
    this.#rechecks.set(root, isGone ? Infinity : view.recheckAt);

    const memo = active?.memo;
    const read = isGone ? new Set<string>() : view.read;
    for (const key of [...(previous?.read ?? []), ...(memo?.takeReleased() ?? [])]) {
      if (read.has(key) || memo?.holds(key)) continue;
      this.#readers.remove(key, root);
      for (const restricted of active?.restrictedMemos.values() ?? []) restricted.invalidate(key);
    }
    for (const key of read) this.#readers.add(key, root);
    if (isGone) {
      this.#entries.delete(root);
      return this.#active.delete(root);
    }
    const { awaited, sightings, recheckAt } = view;
    // Rows that are held back were made from what was read before.
    const places = view.isPremature ? [...(previous?.places ?? []), ...view.places] : view.places;
    this.#entries.set(root, {
      rows,
      places,
      read: [...read],
      cloudAnswers: new Map(view.cloudAnswers),
      wanted,
      awaited,
      sightings,
      recheckAt,
    });
  }

  #marked(projection: Projection | null): Projection | null {
    const findings = projection?.findings.map(this.#mark);
    const isUnmarked = findings?.every((finding, place) => finding === projection?.findings[place]);
    return projection && findings && !isUnmarked ? { ...projection, findings } : projection;
  }

  /** A provider that throws gives a row that says so. `isSound` says whether the memo may be kept. */
  #attempt(
    view: TrackedView,
    memo?: Memo,
    previous?: Cluster,
  ): { view: TrackedView; projection: Projection | null; isSound: boolean } {
    try {
      const projection = this.#marked(view.project(memo));
      const isSound = !view.isPremature && view.staleSince() === null;
      if (isSound || !memo) return { view, projection, isSound };
      // A kept part does not know that a kind which it fetched from has gone stale.
      const again = this.#attempt(this.look(view.rootKey, view.options), undefined, previous);
      return { ...again, isSound };
    } catch (error) {
      const { kind, namespace, name } = view.members()[0] ?? {};
      this.#log.error({ err: error, kind, namespace, name }, 'A provider could not read a cluster');
      return { view, projection: unreadableCluster(view, previous), isSound: false };
    }
  }

  /** The root goes on depending on what its memo held, until it is next projected. */
  #dropMemo(root: string, active: ActiveRoot): void {
    const { memo } = active;
    if (!memo) return;
    const entry = this.#entries.get(root);
    if (entry)
      entry.read = [...new Set([...entry.read, ...memo.heldIds(), ...memo.takeReleased()])];
    active.memo = undefined;
    active.restrictedMemos.clear();
  }

  #publish(root: string, before: RootRows, projection: Projection | null): RootRows {
    const active = this.#active.peek(root);
    const built = rowsOf(projection);
    const rows = this.#index.replace(root, before, built, active?.built);
    const drafted = clusterIn(projection);
    const cluster = drafted && withRows(drafted, rows);
    if (active) Object.assign(active, { built, drafts: draftsOf(cluster) });
    if (cluster) this.projected.send([cluster.row.id, cluster]);
    return rows;
  }

  /** Otherwise each first list would run every projection again, to no effect. */
  #isStillPremature(root: string, { awaited }: Entry): boolean {
    const isLoading = ([type, server]: [ObjectType, string]): boolean =>
      this.#store.coverage(server, type).state === 'loading';
    return awaited.some(isLoading) && this.#store.size(root) > 0;
  }

  #trackWanted(): void {
    this.#wantedChanged = false;
    this.#inputs.clouds.track(this.wanted());
  }
}

function clusterIn(projection: Projection | null): ProjectedCluster | undefined {
  return projection && 'row' in projection ? projection : undefined;
}
