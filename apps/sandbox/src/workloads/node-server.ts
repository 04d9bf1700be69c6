import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { KubeObject } from '@rollcall/kube';
import { createServerCertificate } from '../certificates.ts';
import { kubeconfigText } from '../control-plane/kubeconfig.ts';
import type { NodeChange, NodeRecord, Nodes } from '../engine/nodes.ts';
import { withMetadata } from '../engine/objects.ts';
import { nodeObject } from './node-object.ts';

export interface NodeServer {
  /** With a new token, which is what tells one cluster from another. */
  kubeconfigFor(cluster: string): string;
  /** Refuses the cluster's tokens from now on, and ends its watches. */
  revoke(cluster: string): void;
  /** The cluster of each open watch. */
  watched(): string[];
  stop(): void;
}

type Event = NodeChange & { version: number };

const KEPT_EVENTS = 1000;
const LONGEST_WATCH_SECONDS = 300;

function failure(code: number, message: string): object {
  return { apiVersion: 'v1', kind: 'Status', status: 'Failure', code, message };
}

function versioned(node: NodeRecord, version: number): KubeObject {
  return withMetadata(nodeObject(node), { resourceVersion: String(version) });
}

function line({ type, node, version }: Event): string {
  return `${JSON.stringify({ type, object: versioned(node, version) })}\n`;
}

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status).end(JSON.stringify(body));
}

/** Stands in for any number of workload API servers. It lists and watches Nodes, and nothing else. */
export async function startNodeServer(nodes: Nodes): Promise<NodeServer> {
  const { ca, cert, key } = await createServerCertificate();
  const clustersByHeader = new Map<string | undefined, string>();
  const watches = new Map<ServerResponse, string>();
  const events: Event[] = [];
  let version = 1;

  nodes.onChange((change) => {
    const event = { ...change, version: ++version };
    if (events.push(event) > KEPT_EVENTS) events.shift();
    for (const [response, cluster] of watches) {
      if (cluster === event.cluster && !response.writableEnded) response.write(line(event));
    }
  });

  const watch = (cluster: string, query: URLSearchParams, response: ServerResponse): void => {
    const from = Number(query.get('resourceVersion'));
    if (from < version - events.length) {
      return send(response, 200, {
        type: 'ERROR',
        object: failure(410, 'too old resource version'),
      });
    }
    response.flushHeaders();
    for (const event of events) {
      if (event.cluster === cluster && event.version > from) response.write(line(event));
    }
    const seconds = Number(query.get('timeoutSeconds')) || LONGEST_WATCH_SECONDS;
    const timer = setTimeout(() => response.end(), seconds * 1000);
    watches.set(response, cluster);
    response.on('close', () => {
      clearTimeout(timer);
      watches.delete(response);
    });
  };

  const answer = (request: IncomingMessage, response: ServerResponse): void => {
    const url = URL.parse(request.url ?? '', 'https://127.0.0.1');
    const cluster = clustersByHeader.get(request.headers.authorization);
    response.setHeader('content-type', 'application/json');
    if (!cluster) return send(response, 401, failure(401, 'Unauthorized'));
    if (request.method !== 'GET' || url?.pathname !== '/api/v1/nodes') {
      return send(response, 404, failure(404, 'This cluster only lists and watches Nodes.'));
    }
    if (url.searchParams.has('watch')) return watch(cluster, url.searchParams, response);
    send(response, 200, {
      apiVersion: 'v1',
      kind: 'NodeList',
      metadata: { resourceVersion: String(version) },
      items: nodes.list(cluster).map((node) => versioned(node, version)),
    });
  };

  const server = createServer({ cert, key, keepAliveTimeout: 0 }, answer);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return {
    kubeconfigFor(cluster) {
      const token = randomUUID();
      clustersByHeader.set(`Bearer ${token}`, cluster);
      return kubeconfigText(address, ca, { token });
    },
    revoke(cluster) {
      for (const [header, owner] of clustersByHeader)
        if (owner === cluster) clustersByHeader.delete(header);
      for (const [response, owner] of watches) if (owner === cluster) response.end();
    },
    watched: () => [...watches.values()],
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
