import { on, once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { ManualClock } from '@rollcall/clock/manual';
import { onTestFinished } from 'vitest';
import { KubeClient } from '../client.ts';
import { type KubeContext, loadContexts } from '../kubeconfig.ts';
import { kubeconfigText, testFolder, type WriteFile } from './kubeconfig-files.ts';

/** A request that is waiting for the test to answer it. */
export class Exchange {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly path: string;
  readonly query: Record<string, string>;

  constructor(request: IncomingMessage, response: ServerResponse) {
    const url = new URL(request.url ?? '', 'http://127.0.0.1');
    this.request = request;
    this.response = response;
    this.path = url.pathname;
    this.query = Object.fromEntries(url.searchParams);
  }

  reply(status: number, body: unknown, headers: Record<string, string | string[]> = {}): void {
    this.response.writeHead(status, headers).end(JSON.stringify(body));
  }

  emit(type: string, object: unknown): void {
    this.response.write(`${JSON.stringify({ type, object })}\n`);
  }

  /** Drops the connection once the text has gone out. */
  cutAfter(text: string): void {
    this.response.write(text, () => this.response.destroy());
  }
}

export interface ScriptedServer {
  client: KubeClient;
  clock: ManualClock;
  /** The next request to arrive. */
  next: () => Promise<Exchange>;
  /** Writes a file beside the kubeconfig. */
  write: WriteFile;
  /** Rewrites the kubeconfig. */
  signInAs: (user: object) => void;
}

/** A loopback server that lasts for one test, and a client of it on a manual clock. */
export async function startScriptedServer(user: object = {}): Promise<ScriptedServer> {
  // By default, the client would drop a connection that had been idle for three seconds.
  const server = createServer({ keepAliveTimeout: 60_000 }).listen(0, '127.0.0.1');
  const requests = on(server, 'request');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  const cluster = { server: `http://127.0.0.1:${port}`, 'insecure-skip-tls-verify': true };
  const write = testFolder();
  const signInAs = (as: object): string => write('config', kubeconfigText('test', cluster, as));
  const clock = new ManualClock();
  const [context] = loadContexts({ kubeconfig: signInAs(user) });
  const client = new KubeClient(context as KubeContext, clock);
  onTestFinished(async () => {
    await client.close();
    server.close().closeAllConnections();
  });
  const next = async (): Promise<Exchange> =>
    new Exchange(...((await requests.next()).value as [IncomingMessage, ServerResponse]));
  return { client, clock, next, write, signInAs };
}
