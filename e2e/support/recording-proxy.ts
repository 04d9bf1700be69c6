import { once } from 'node:events';
import { createServer } from 'node:http';
import { request, type RequestOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream';
import type { ControlPlane } from '@rollcall/sandbox';
import { rewriteKubeconfig } from './kube.ts';

export interface Exchange {
  method: string;
  path: string;
  /** Undefined until it is answered. */
  status: number | undefined;
}

/** Like `kubectl proxy` with the administrator's credential, but it shows a test what passes. */
export interface RecordingProxy {
  kubeconfig: string;
  /** In the order of asking. */
  exchanges: Exchange[];
  /** Each answer is held back until this resolves. */
  beforeAnswer: (exchange: Exchange) => Promise<void> | undefined;
  close(): void;
}

export async function startRecordingProxy({
  client,
  url,
  kubeconfigPath,
}: ControlPlane): Promise<RecordingProxy> {
  const credential: RequestOptions = {};
  await client.context.load().applyToHTTPSOptions(credential);
  const server = createServer({ keepAliveTimeout: 0 }, (incoming, outgoing) => {
    const { method = '', url: target = '' } = incoming;
    const exchange: Exchange = { method, path: target.split('?')[0] ?? '', status: undefined };
    proxy.exchanges.push(exchange);
    const { host: _host, ...asked } = incoming.headersDistinct;
    const headers = Object.assign(asked, credential.headers);
    const upstream = request(
      `${url}${target}`,
      { ca: credential.ca, method, headers },
      (answer) => {
        exchange.status = answer.statusCode;
        void Promise.resolve(proxy.beforeAnswer(exchange)).then(() => {
          if (outgoing.destroyed) return void answer.destroy();
          outgoing.writeHead(answer.statusCode ?? 502, answer.headers).flushHeaders();
          pipeline(answer, outgoing, () => {});
        });
      },
    );
    incoming.pipe(upstream).on('error', () => outgoing.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const proxy: RecordingProxy = {
    kubeconfig: rewriteKubeconfig(kubeconfigPath, String(port), (text) =>
      text.replace(url, `http://127.0.0.1:${port}`),
    ),
    exchanges: [],
    beforeAnswer: () => undefined,
    close: () => server.close().closeAllConnections(),
  };
  return proxy;
}
