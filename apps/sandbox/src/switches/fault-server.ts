import { once } from 'node:events';
import { createServer, type IncomingMessage, STATUS_CODES } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';
import { type Switchboard, SwitchError } from './switchboard.ts';

export interface FaultServer {
  url: string;
  stop(): Promise<void>;
}

type Reply = [status: number, body: object];

const PATH = '/faults';

/** Lets another process work the switchboard, over loopback. `settled` resolves once a change holds. */
export async function startFaultServer(
  board: Switchboard,
  port: number,
  settled: () => Promise<void>,
): Promise<FaultServer> {
  const answer = async (request: IncomingMessage): Promise<Reply> => {
    const { method, url, headers } = request;
    // It serves no page, so any Origin is foreign. Another Host is a page whose name was rebound.
    if (headers.origin !== undefined || !/^(127\.0\.0\.1|localhost):\d+$/.test(headers.host ?? ''))
      return problem(403, 'Faults are switched from a script on this machine, not from a page.');
    if (url !== PATH) return problem(404, `Only ${PATH} is served here.`);
    if (method === 'GET') return [200, { items: board.list() }];
    if (method !== 'POST') return problem(405, 'Use GET to list the faults, or POST to set one.');
    if (!/^application\/json\s*(;|$)/i.test(headers['content-type'] ?? ''))
      return problem(415, 'The content type must be application/json.');
    const state = board.set(await json(request));
    await settled();
    return [200, state];
  };
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    void answer(request)
      .catch((error: Error) =>
        problem(
          error instanceof SwitchError || error instanceof SyntaxError ? 400 : 500,
          error.message,
        ),
      )
      .then(([status, body]) => {
        const type = status === 200 ? 'application/json' : 'application/problem+json';
        response.writeHead(status, { 'content-type': type }).end(`${JSON.stringify(body)}\n`);
      });
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH}`,
    async stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function problem(status: number, detail: string): Reply {
  return [status, { title: STATUS_CODES[status], status, detail }];
}
