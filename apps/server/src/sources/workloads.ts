import { backoffDelay, type Clock, sleep } from '@rollcall/clock';
import {
  explainFailure,
  hasStatus,
  inlineContext,
  KubeClient,
  type KubeContext,
  listAndWatch,
  NODES,
  resourcePath,
} from '@rollcall/kube';
import { type Reading, unread, type WorkloadNode } from '@rollcall/model';
import {
  flag,
  list,
  present,
  type ProjectedCluster,
  text,
  textMap,
  time,
} from '@rollcall/providers';
import { WorkloadClients } from './workload-clients.ts';

const SECRETS = { group: '', version: 'v1', kind: 'Secret', plural: 'secrets', namespaced: true };

// Moving between a cluster's pools should not reconnect each time.
const LINGER_MS = 60_000;

type ReadContext = (signal?: AbortSignal) => Promise<KubeContext>;

interface Connection {
  holders: number;
  nodes: Map<string, WorkloadNode> | null;
  asOf: number | null;
  failure: string | null;
  first: PromiseWithResolvers<void>;
  closing: AbortController;
  cancelLinger: () => void;
}

export interface WorkloadsOptions {
  clock: Clock;
  clientOf(sourceId: string): KubeClient | undefined;
  onChange(clusterId: string): void;
}

/** Watches the Nodes of workload clusters while someone is interested in them. */
export class Workloads {
  readonly #options: WorkloadsOptions;
  readonly #connections = new Map<string, Connection>();
  readonly #clients: WorkloadClients;

  constructor(options: WorkloadsOptions) {
    this.#options = options;
    this.#clients = new WorkloadClients(options.clock);
  }

  nodes(clusterId: string): Reading<WorkloadNode[]> | null {
    const connection = this.#connections.get(clusterId);
    if (!connection) return null;
    const { nodes, failure } = connection;
    const message = failure && `The workload cluster cannot be read: ${failure}`;
    if (!nodes) return unread(message);
    // While the watch is live the Nodes are current, so there is no age to show.
    return {
      value: [...nodes.values()],
      asOf: failure ? connection.asOf : null,
      stale: failure !== null,
      message,
    };
  }

  /** Resolves once the first attempt to list Nodes has ended, either way. */
  async settled(clusterId: string): Promise<void> {
    await this.#connections.get(clusterId)?.first.promise;
  }

  /** Returns a function that lets go. */
  connect(cluster: ProjectedCluster): () => void {
    const { id } = cluster.row;
    const connection = this.#connections.get(id) ?? this.#open(cluster);
    if (!connection) return () => {};
    connection.holders++;
    connection.cancelLinger();
    return () => {
      if (--connection.holders > 0 || connection.closing.signal.aborted) return;
      connection.cancelLinger = this.#options.clock.after(LINGER_MS, () => this.#drop(id));
    };
  }

  /** Makes requests of the cluster, whether or not its Nodes are being watched. */
  async use<Result>(
    cluster: ProjectedCluster,
    act: (client: KubeClient) => Promise<Result>,
  ): Promise<Result> {
    const readContext = this.#contextReader(cluster);
    if (!readContext) throw new Error('Rollcall knows of no kubeconfig for this cluster.');
    return this.#clients.use(cluster.row.id, readContext, act);
  }

  close(): void {
    this.#clients.close();
    for (const id of this.#connections.keys()) this.#drop(id);
  }

  #drop(clusterId: string): void {
    const connection = this.#connections.get(clusterId);
    connection?.cancelLinger();
    connection?.closing.abort();
    connection?.first.resolve();
    this.#connections.delete(clusterId);
    this.#options.onChange(clusterId);
  }

  #contextReader({ draft }: ProjectedCluster): ReadContext | undefined {
    const management = this.#options.clientOf(draft.object.sourceId);
    const secret = draft.kubeconfigSecret;
    if (!management || !secret) return undefined;
    return async (signal) => {
      const path = secretPath(secret.namespace, secret.name);
      const { body } = await management.request({ path, signal });
      const encoded = textMap(body, 'data')[secret.key];
      if (!encoded) throw new Error(`The Secret ${secret.name} has no key "${secret.key}".`);
      return inlineContext(Buffer.from(encoded, 'base64').toString());
    };
  }

  #open(cluster: ProjectedCluster): Connection | undefined {
    const { row } = cluster;
    const readContext = this.#contextReader(cluster);
    if (!readContext) return undefined;
    const connection: Connection = {
      holders: 0,
      nodes: null,
      asOf: null,
      failure: null,
      first: Promise.withResolvers(),
      closing: new AbortController(),
      cancelLinger: () => {},
    };
    this.#connections.set(row.id, connection);
    void this.#run(row.id, connection, readContext);
    return connection;
  }

  async #run(clusterId: string, connection: Connection, readContext: ReadContext): Promise<void> {
    const { clock } = this.#options;
    const { signal } = connection.closing;
    const report = (failure: string | null): void => {
      connection.failure = failure;
      connection.first.resolve();
      if (!signal.aborted) this.#options.onChange(clusterId);
    };
    let failures = 0;
    while (!signal.aborted) {
      try {
        const client = new KubeClient(await readContext(signal), clock);
        const listed = await this.#watch(client, connection, report).finally(() => client.close());
        if (listed) failures = 0;
      } catch (error) {
        report(explainFailure(error));
      }
      await sleep(clock, backoffDelay(++failures), signal);
    }
  }

  /**
   * Ends when it cannot resume, since the Secret may by then hold a newer credential or address.
   * Returns whether it ever listed the Nodes.
   */
  async #watch(
    client: KubeClient,
    connection: Connection,
    report: (failure: string | null) => void,
  ): Promise<boolean> {
    const { clock } = this.#options;
    const lost = new AbortController();
    const signal = AbortSignal.any([connection.closing.signal, lost.signal]);
    let listed = false;
    await listAndWatch(
      { client, resource: NODES, clock, signal },
      {
        trim: toNode,
        onList: (nodes) => {
          listed = true;
          connection.nodes = new Map(nodes.map((node) => [node.name, node]));
          report(null);
        },
        onUpsert: (node) => {
          // Kubelets write every few minutes with nothing new to say.
          if (JSON.stringify(connection.nodes?.get(node.name)) === JSON.stringify(node)) return;
          connection.nodes?.set(node.name, node);
          report(null);
        },
        onDelete: ({ name }) => {
          connection.nodes?.delete(name);
          report(null);
        },
        onContact: () => {
          connection.asOf = clock.now();
          if (connection.failure) report(null);
        },
        onFailure: (error) => {
          const refused = hasStatus(error, 401);
          if (refused || connection.failure) lost.abort();
          // Credentials expire routinely. It is a failure only if the Secret holds no better one.
          if (!refused || !listed) report(explainFailure(error));
        },
      },
    );
    return listed;
  }
}

export function secretPath(namespace: string, name: string): string {
  return resourcePath(SECRETS, namespace, name);
}

export async function listNodes(client: KubeClient): Promise<WorkloadNode[]> {
  const { body } = await client.request<{ items: unknown[] }>({ path: resourcePath(NODES) });
  return body.items.map(toNode);
}

function toNode(raw: unknown): WorkloadNode {
  const condition = list(raw, 'status.conditions').find((one) => text(one, 'type') === 'Ready');
  const ready = text(condition, 'status') === 'True';
  return {
    name: text(raw, 'metadata.name') ?? '',
    providerId: text(raw, 'spec.providerID'),
    ready,
    since: time(condition, 'lastTransitionTime'),
    message: ready ? null : text(condition, 'message'),
    version: text(raw, 'status.nodeInfo.kubeletVersion'),
    unschedulable: flag(raw, 'spec.unschedulable') ?? false,
    addresses: present(list(raw, 'status.addresses').map((one) => text(one, 'address'))),
    labels: textMap(raw, 'metadata.labels'),
  };
}
