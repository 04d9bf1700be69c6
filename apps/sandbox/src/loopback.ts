import { once } from 'node:events';
import { writeFile } from 'node:fs/promises';
import type { RequestListener } from 'node:http';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { createServerCertificate } from './certificates.ts';
import { createTemporaryFolder } from './control-plane/temporary-folder.ts';

export interface HttpsServer {
  endpoint: string;
  ca: string;
  stop(): void;
}

/** A simulated cloud API, with the files that a client is configured with. */
export interface CloudServer {
  endpoint: string;
  caFile: string;
  tokenFile: string;
  stop(): Promise<void>;
}

/** On a free loopback port, under an authority of its own. */
export async function serveHttps(listener: RequestListener): Promise<HttpsServer> {
  const { ca, cert, key } = await createServerCertificate();
  // Idle connections stay open: closing one can race a client that does not retry.
  const server = createServer({ cert, key, keepAliveTimeout: 0 }, listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    endpoint: `https://127.0.0.1:${(server.address() as AddressInfo).port}`,
    ca,
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export async function serveCloud(
  name: string,
  tokenText: string,
  listener: RequestListener,
): Promise<CloudServer> {
  await using starting = new AsyncDisposableStack();
  const folder = starting.adopt(createTemporaryFolder(), (made) => made.remove());
  const { endpoint, ca } = starting.adopt(await serveHttps(listener), (server) => server.stop());
  const caFile = join(folder.path, `${name}-ca.pem`);
  const tokenFile = join(folder.path, `${name}-token`);
  await writeFile(caFile, ca);
  await writeFile(tokenFile, tokenText, { mode: 0o600 });
  const running = starting.move();
  return { endpoint, caFile, tokenFile, stop: () => running.disposeAsync() };
}
