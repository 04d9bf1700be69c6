import { backoffDelay, type Clock, sleep } from '@rollcall/clock';
import {
  discover,
  type Discovery,
  explainFailure,
  hasStatus,
  type KubeClient,
  type Resource,
  resourcePath,
} from '@rollcall/kube';
import type { Source, WatchedKind } from '@rollcall/model';
import { type KindSpec, KINDS, type ObjectType, typeOf } from '@rollcall/providers';
import type { Logger } from 'pino';
import { ProblemError } from '../lib/problem.ts';
import { Signal } from '../lib/signal.ts';
import { waitForChange } from '../lib/waiting.ts';
import { keys } from '../store/keys.ts';
import type { ObjectStore } from '../store/object-store.ts';
import { identifyServer, identifyUser } from './identity.ts';
import { KindWatch } from './kind-watch.ts';
import { KubernetesObjects } from './kubernetes-objects.ts';
import type { ObjectSource } from './object-source.ts';
import { coverageOf, sourceState, worstWatch } from './source-state.ts';

export interface KubernetesSourceOptions {
  id: string;
  client: KubeClient;
  /** Empty means all of them. */
  namespaces: readonly string[];
  store: ObjectStore;
  clock: Clock;
  discoveryIntervalMs?: number | undefined;
  /** It need not be a management cluster, since it may only be there for the records. */
  mayBeEmpty?: boolean;
  log: Logger;
  /** The name of another source that already reads the API server with this identity. */
  claimedBy(server: string): string | undefined;
  onChange(): void;
}

const DISCOVERY_INTERVAL_MS = 15_000;
const DISCOVERY_PAUSE_MS = 500;

/** One API server: discovers its kinds again and again, and keeps a watch on each that it serves. */
export class KubernetesSource extends KubernetesObjects implements ObjectSource {
  readonly id: string;
  readonly readOnlyReason = null;
  server: string | undefined;
  user: string | undefined;
  readonly #options: KubernetesSourceOptions;
  readonly #closing = new AbortController();
  readonly #rediscover = new Signal();
  readonly #watches = new Map<ObjectType, KindWatch[]>();
  #undiscovered: WatchedKind[] = [];
  #discoveredAt: number | null = null;
  #failure: string | null = null;
  #logged = '';

  constructor(options: KubernetesSourceOptions) {
    super(options.client, options.clock, options.namespaces, options.store.secrets);
    this.#options = options;
    this.id = options.id;
    void this.#run();
  }

  status(): Source {
    const watched = [...this.#watches.values()].flatMap((watches) => {
      const worst = worstWatch(watches);
      if (!worst) return [];
      const { kind, group, version } = worst.resource;
      return [{ kind, group, version, state: worst.state, message: worst.message }];
    });
    const kinds = [...watched, ...this.#undiscovered];
    const contacts = [...this.#watches.values()]
      .flat()
      .map(({ lastContactAt }) => lastContactAt ?? 0);
    const lastSuccessAt = Math.max(this.#discoveredAt ?? 0, ...contacts);
    return {
      id: this.id,
      kind: 'kubernetes',
      name: this.client.context.name,
      ...sourceState(
        { discovered: this.#discoveredAt !== null, failure: this.#failure },
        kinds,
        this.#options.mayBeEmpty,
      ),
      lastSuccessAt: lastSuccessAt > 0 ? new Date(lastSuccessAt).toISOString() : null,
      kinds,
      budgets: [],
    };
  }

  /** Asks the API server, since the store holds only what this source is allowed and told to watch. */
  async isGone(type: ObjectType, namespace: string | null, name: string): Promise<boolean> {
    try {
      await this.client.request({ path: resourcePath(this.resourceOf(type), namespace, name) });
      return false;
    } catch (error) {
      if (hasStatus(error, 404)) return true;
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#closing.abort();
    for (const watch of [...this.#watches.values()].flat()) watch.stop();
    await this.client.close();
  }

  /** The watched kinds that it serves. */
  resources(): Resource[] {
    return [...this.#watches.values()].flatMap(([watch]) => watch?.resource ?? []);
  }

  resourceOf(type: ObjectType): Resource {
    const resource = this.#watches.get(type)?.[0]?.resource;
    if (!resource) throw new ProblemError(404, `The API server no longer serves ${type}.`);
    return resource;
  }

  async #run(): Promise<void> {
    const { clock, discoveryIntervalMs = DISCOVERY_INTERVAL_MS } = this.#options;
    const { signal } = this.#closing;
    for (let failures = 0; !signal.aborted;) {
      try {
        await this.#discover();
        failures = 0;
      } catch (error) {
        if (signal.aborted) return;
        this.#failure = explainFailure(error);
        failures++;
      }
      this.#announce();
      const limitMs = failures > 0 ? backoffDelay(failures) : discoveryIntervalMs;
      await waitForChange({ clock, limitMs, changes: [this.#rediscover], signal });
      await sleep(clock, DISCOVERY_PAUSE_MS, signal);
    }
  }

  async #discover(): Promise<void> {
    const { signal } = this.#closing;
    const discovery = await discover(this.client, KINDS, signal);
    // A renewed credential may be someone else's, and records name the user.
    this.user = await identifyUser(this.client, signal);
    const server = this.server ?? (await identifyServer(this.client, signal));
    const twin = this.server ? undefined : this.#options.claimedBy(server);
    if (twin)
      throw new Error(
        `This is the same API server as context "${twin}", which is shown in its place.`,
      );
    signal.throwIfAborted();
    this.server = server;
    this.#undiscovered = [];
    for (const kind of KINDS) this.#reconcile(server, kind, discovery);
    this.#discoveredAt = this.#options.clock.now();
    this.#failure = null;
  }

  #reconcile(server: string, kind: KindSpec, { resources, unreadableGroups }: Discovery): void {
    const { store } = this.#options;
    const type = typeOf(kind);
    const running = this.#watches.get(type) ?? [];
    if (unreadableGroups.has(kind.group)) {
      if (running.length > 0) return;
      const message = explainFailure(unreadableGroups.get(kind.group));
      this.#undiscovered.push({
        kind: kind.kind,
        group: kind.group,
        version: '',
        state: 'failed',
        message,
      });
      return store.setCoverage(server, type, { state: 'unreadable', message, staleSince: null });
    }
    const resource = resources.find((candidate) => typeOf(candidate) === type);
    if (resource && resource.version === running[0]?.resource.version) return;
    for (const watch of running) watch.stop();
    if (resource) return this.#watch(server, kind, resource, running);
    this.#watches.delete(type);
    store.replace(keys.list(server, type), []);
    store.setCoverage(server, type, { state: 'not-served', message: null, staleSince: null });
  }

  #watch(server: string, kind: KindSpec, resource: Resource, replaced: KindWatch[]): void {
    const { client, store, clock, namespaces } = this.#options;
    const scopes = resource.namespaced && namespaces.length > 0 ? namespaces : [undefined];
    const isClusterWide = scopes[0] === undefined;
    const publish = (): void =>
      store.setCoverage(server, typeOf(kind), { ...coverageOf(watches), isClusterWide });
    const watches = scopes.map((namespace, index) => {
      const watch: KindWatch = new KindWatch({
        client,
        store,
        clock,
        origin: { sourceId: this.id, server },
        kind,
        resource,
        namespace,
        onMissing: () => this.#rediscover.send(),
        onState: () => {
          publish();
          if (watch.state === 'live' && this.#failure) this.#rediscover.send();
          this.#announce();
        },
      });
      // The old version's objects stay until the new list, and are stale if that fails.
      watch.lastContactAt = replaced[index]?.lastContactAt ?? null;
      return watch;
    });
    this.#watches.set(typeOf(kind), watches);
    publish();
  }

  #announce(): void {
    const { name, state, message } = this.status();
    if (this.#logged !== `${state} ${message}`) {
      this.#logged = `${state} ${message}`;
      this.#options.log[message ? 'warn' : 'info'](
        { source: name, state },
        message ?? `Connection is ${state}`,
      );
    }
    this.#options.onChange();
  }
}
