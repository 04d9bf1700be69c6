import type { AzureClient } from '@rollcall/azure';
import type { Clock } from '@rollcall/clock';
import { KubeClient, KubeconfigError, type KubeContext, loadContexts } from '@rollcall/kube';
import type { Source } from '@rollcall/model';
import { DEFAULT_POLICY, type Policy, stableId } from '@rollcall/providers';
import type { Logger } from 'pino';
import { found } from '../lib/problem.ts';
import { Signal } from '../lib/signal.ts';
import { type CloudOptions, type Clouds, connectClouds } from '../sources/clouds.ts';
import { addressOf } from '../sources/identity.ts';
import { KubernetesSource } from '../sources/kubernetes-source.ts';
import { namespacesOf } from '../sources/namespaces.ts';
import type { ObjectSource } from '../sources/object-source.ts';
import { type Dump, StaticSource } from '../sources/static-source.ts';
import { SubscriptionSources } from '../sources/subscription-sources.ts';
import { Workloads } from '../sources/workloads.ts';
import { keys } from '../store/keys.ts';
import { ObjectStore } from '../store/object-store.ts';
import { PoolFocus } from './pool-focus.ts';
import { CloudScope } from './cloud-scope.ts';
import { Describers } from './describers.ts';
import { Fleet } from './fleet.ts';
import { VisibleRoots } from './visible-roots.ts';

export interface SourceOptions extends CloudOptions {
  /** In place of any API server. */
  dump?: Dump | undefined;
  kubeconfig?: string | undefined;
  contexts?: readonly string[];
  /** Each is `NAME`, or `CONTEXT=NAME`. */
  namespaces?: readonly string[];
  workloadAccess?: boolean;
  /** How often each API server is asked which kinds it serves. */
  discoveryIntervalMs?: number;
  /** Without it, every namespace is trusted. */
  cloudScopes?: readonly string[] | undefined;
  signInRequired?: boolean;
  policy?: Partial<Policy>;
}

/** Every source, and the fleet that they feed. */
export interface Sources {
  store: ObjectStore;
  fleet: Fleet;
  visibleRoots: VisibleRoots;
  focus: PoolFocus;
  clouds: Clouds;
  azure: Clouds['azure'];
  workloads: Workloads | null;
  cloudScope: CloudScope;
  /** Whether AKS clusters are found in Azure. */
  searchesAzure: boolean;
  /** Sent when a source's state changes. */
  changed: Signal;
  /** They come and go as clusters are found in Azure, so keep no copy. The configured ones are first. */
  objectSources: readonly ObjectSource[];
  /** The first context, which holds the records. */
  home: KubernetesSource | undefined;
  byId(id: string): ObjectSource;
  rows(): Source[];
  /** The rows of the sources that clusters come from. */
  origins(): Source[];
  /** Each of those has given its first lists, or failed to. */
  isSettled(): boolean;
  close(): Promise<void>;
}

/** Clusters that are found in Azure need no API server, so one is then used only if there is one. */
export function contextsOf(options: SourceOptions): KubeContext[] {
  const isOptional = Boolean(options.azure?.subscriptions?.length) && !options.namespaces?.length;
  if (options.dump) return [];
  const contexts = loadContexts({ ...options, isOptional });
  if (contexts.length > 0 || !options.signInRequired) return contexts;
  throw new KubeconfigError(
    'Sign-in needs a Kubernetes context, whose RBAC decides who sees each cluster. Name one with --kubeconfig or --context.',
  );
}

/** Throws if the configuration cannot be used. A source that is merely down does not. */
export async function openSources(
  options: SourceOptions,
  clock: Clock,
  log: Logger,
): Promise<Sources> {
  const contexts = contextsOf(options);
  const searchesAzure = Boolean(options.azure?.subscriptions?.length);
  const cloudScope = new CloudScope(options.cloudScopes ?? ['*']);
  const changed = new Signal();
  const store = new ObjectStore(clock);
  const subscriptions = new SubscriptionSources(store, clock);
  const describers = new Describers(store, cloudScope);
  const clouds: Clouds = await connectClouds(options, clock, {
    onChange: (key, isSweep) => (isSweep ? fleet.invalidateGradually(key) : fleet.invalidate(key)),
    onSources: () => changed.send(),
    onFound(subscriptionId, clusters) {
      subscriptions.update(clouds.azure as AzureClient, subscriptionId, clusters);
      objectSources.splice(configured.length, Infinity, ...subscriptions.all());
      describers.foundChanged();
    },
  });
  const { azure } = clouds;
  const workloads = options.workloadAccess
    ? new Workloads({
        clock,
        aksAccess: azure?.aksAccess,
        clientOf: (sourceId) => servers.find(({ id }) => id === sourceId)?.client,
        onChange: (clusterId, isWholesale) => fleet.invalidate(keys.nodes(clusterId), isWholesale),
      })
    : null;
  const fleet = new Fleet(
    store,
    {
      clouds,
      describers,
      cloudScope,
      policy: { ...DEFAULT_POLICY, ...options.policy },
      nodes: (clusterId) => workloads?.nodes(clusterId) ?? null,
    },
    clock,
    log,
  );
  const visibleRoots = new VisibleRoots(fleet, store, clock);
  fleet.projected.listen(([id, cluster]) => workloads?.follow(id, cluster));
  const focus = new PoolFocus(fleet, azure, workloads, clock);

  const servers: KubernetesSource[] = [];
  for (const client of contexts.map((context) => new KubeClient(context, clock))) {
    // One proxy can serve several clusters, telling them apart by credential alone.
    const address = addressOf(client);
    const isShared = servers.some((source) => addressOf(source.client) === address);
    servers.push(
      new KubernetesSource({
        id: stableId('source', address, ...(isShared ? [client.context.name] : [])),
        client,
        namespaces: namespacesOf(client.context.name, options.namespaces),
        store,
        clock,
        log,
        discoveryIntervalMs: options.discoveryIntervalMs,
        mayBeEmpty: searchesAzure && servers.length === 0,
        claimedBy: (server) =>
          servers.find((source) => source.server === server)?.client.context.name,
        onChange: () => changed.send(),
      }),
    );
  }
  const configured = options.dump ? [new StaticSource(options.dump, store, clock.now())] : servers;
  const objectSources: ObjectSource[] = [...configured];
  const rows = (): Source[] => [
    ...configured.map((source) => source.status()),
    ...clouds.sources(),
  ];
  const origins = (): Source[] =>
    searchesAzure
      ? rows().filter(({ kind }) => kind !== 'spot')
      : configured.map((source) => source.status());

  if (searchesAzure) {
    describers.serve(fleet);
    // Only after a flush is it known which Ocean clusters Spot must be asked about.
    const stopAsking = changed.listen(() => fleet.publishSoon());
    const stopWaiting = fleet.changed.listen(() => {
      if (describers.isWaiting) return;
      if (rows().some(({ kind, state }) => kind !== 'azure' && state === 'connecting')) return;
      stopAsking();
      stopWaiting();
      subscriptions.release();
      changed.send();
    });
  }

  return {
    store,
    fleet,
    visibleRoots,
    focus,
    clouds,
    azure,
    workloads,
    cloudScope,
    searchesAzure,
    changed,
    objectSources,
    home: servers[0],
    byId: (id) =>
      found(
        objectSources.find((source) => source.id === id),
        'source',
      ),
    rows,
    origins,
    isSettled: () =>
      !(searchesAzure && subscriptions.isHeld) &&
      origins().every(({ state }) => state !== 'connecting'),
    async close() {
      focus.close();
      fleet.close();
      visibleRoots.close();
      workloads?.close();
      await Promise.all([...objectSources.map((source) => source.close()), clouds.close()]);
    },
  };
}
