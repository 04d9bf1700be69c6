import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { request, type RequestOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { ControlPlane } from '@rollcall/sandbox';

/** A proxy to the API server that breaks what a network cannot: answers, and single events. */
export interface FaultyApi {
  url: string;
  /** The paths of the lists that were asked for. */
  lists: string[];
  /** The paths of the watches that the API server has answered with "410 Gone". */
  expired: string[];
  /** Answers lists and watches with 429, as an API server does while its cache fills. */
  isFilling: boolean;
  /** Sends half of the next change, and then ends its stream in this way. Null once it has. */
  tear: 'end' | 'reset' | null;
  /** Ends every watch, and keeps new requests waiting. Returns a function that lets them go. */
  hold(): () => void;
  close(): void;
}

const FILLING = JSON.stringify({
  kind: 'Status',
  code: 429,
  reason: 'TooManyRequests',
  message: 'storage is (re)initializing',
});

export async function startFaultyApi({ client, url }: ControlPlane): Promise<FaultyApi> {
  const admin: RequestOptions = {};
  await client.context.load().applyToHTTPSOptions(admin);
  const watches = new Set<ServerResponse>();
  let held: Promise<void> | undefined;

  const relay = (chunk: Buffer, path: string, outgoing: ServerResponse): void => {
    if (!outgoing.writable || outgoing.writableEnded) return;
    if (chunk.includes('"code":410')) api.expired.push(path);
    const { tear } = api;
    if (!tear || !chunk.includes('"type":"MODIFIED"')) return void outgoing.write(chunk);
    api.tear = null;
    const half = chunk.subarray(0, chunk.length / 2);
    if (tear === 'end') outgoing.end(half);
    else outgoing.write(half, () => outgoing.destroy());
  };

  const serve = async (incoming: IncomingMessage, outgoing: ServerResponse): Promise<void> => {
    await held;
    if (outgoing.destroyed) return;
    const target = new URL(`${url}${incoming.url}`);
    const readsCache = target.searchParams.has('resourceVersion');
    if (readsCache && api.isFilling)
      return void outgoing.writeHead(429, { 'retry-after': '1' }).end(FILLING);
    if (target.searchParams.has('watch')) watches.add(outgoing);
    else if (readsCache) api.lists.push(target.pathname);
    const { accept = '', 'content-type': type = '' } = incoming.headers;
    const headers = Object.assign({ accept, 'content-type': type }, admin.headers);
    const upstream = request(target, { ca: admin.ca, method: incoming.method, headers });
    outgoing.on('close', () => {
      watches.delete(outgoing);
      upstream.destroy();
    });
    incoming.pipe(upstream).on('error', () => outgoing.destroy());
    upstream.on('response', (answer) => {
      if (outgoing.writableEnded) return;
      outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
      answer.on('data', (chunk: Buffer) => relay(chunk, target.pathname, outgoing));
      answer.on('end', () => outgoing.end()).on('error', () => outgoing.destroy());
    });
  };

  const server = createServer({ keepAliveTimeout: 0 }, (...call) => void serve(...call));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const api: FaultyApi = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    lists: [],
    expired: [],
    isFilling: false,
    tear: null,
    hold() {
      const { promise, resolve } = Promise.withResolvers<void>();
      held = promise;
      for (const watch of watches) watch.end();
      return resolve;
    },
    close: () => server.close().closeAllConnections(),
  };
  return api;
}
