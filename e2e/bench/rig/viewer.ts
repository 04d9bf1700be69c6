import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { createGunzip } from 'node:zlib';
import type { ChangeEvent, Topic } from '@rollcall/model';

export interface Viewer extends Disposable {
  /** Compressed, as they arrived. */
  bytes(): number;
}

export type OnRows = (event: Pick<ChangeEvent, 'topic' | 'rows'>, plainBytes: number) => void;

/** A gzipped stream, as a browser asks for. Without `onRows` it is read but not decoded. */
export async function openViewer(url: string, topics: Topic[], onRows?: OnRows): Promise<Viewer> {
  const request = get(`${url}/api/v1/stream?topics=${topics.join()}`, {
    agent: false,
    headers: { 'accept-encoding': 'gzip' },
  });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`The stream answered ${response.statusCode}.`);
  let bytes = 0;
  response.on('data', (chunk: Buffer) => (bytes += chunk.length));
  if (onRows) {
    createInterface({ input: response.pipe(createGunzip()) }).on('line', (line) => {
      if (line.startsWith('data: {"topic"'))
        onRows(JSON.parse(line.slice('data: '.length)) as ChangeEvent, line.length);
    });
  }
  return { bytes: () => bytes, [Symbol.dispose]: () => void response.destroy() };
}

const DISCARDED = Buffer.alloc(64 * 1024);

/** Reads a gzipped stream and throws it away, taking as little as it can of the server's cores. */
export async function openSink(url: string, topics: Topic[]): Promise<Disposable> {
  const { hostname, port, host } = new URL(url);
  const answer = Promise.withResolvers<string>();
  let isAnswered = false;
  const callback = (size: number): boolean => {
    if (!isAnswered) answer.resolve(DISCARDED.toString('latin1', 0, Math.min(size, 12)));
    return (isAnswered = true);
  };
  const socket = connect({
    host: hostname,
    port: Number(port),
    onread: { buffer: DISCARDED, callback },
  });
  socket.on('error', answer.reject);
  socket.write(
    `GET /api/v1/stream?topics=${topics.join()} HTTP/1.1\r\nHost: ${host}\r\nAccept-Encoding: gzip\r\n\r\n`,
  );
  const status = await answer.promise;
  if (status !== 'HTTP/1.1 200') throw new Error(`The stream answered ${status}.`);
  return {
    [Symbol.dispose]() {
      if (socket.destroyed) throw new Error('The server dropped a viewer.');
      socket.destroy();
    },
  };
}

export interface Snapshot {
  gzippedBytes: number;
  plainBytes: number;
  elapsedMs: number;
}

export async function fetchSnapshot(url: string, topic: Topic): Promise<Snapshot> {
  const startedAt = performance.now();
  const { promise, resolve } = Promise.withResolvers<number>();
  using viewer = await openViewer(url, [topic], (_event, size) => resolve(size));
  const plainBytes = await promise;
  return { gzippedBytes: viewer.bytes(), plainBytes, elapsedMs: performance.now() - startedAt };
}
