import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import { type Clock, systemClock, untilAborted } from '@rollcall/clock';
import { dispatcherFor } from '@rollcall/network';
import type { Dispatcher } from 'undici';
import { type Credential, Credentials, expiryOf } from './credentials.ts';
import { hasStatus, KubeError, type KubeStatus } from './errors.ts';
import type { KubeContext } from './kubeconfig.ts';
import { Watchdog } from './watchdog.ts';

export interface Impersonation {
  user: string;
  groups: readonly string[];
  /** Keys must be fit for a header's name. */
  extra?: Record<string, string[]>;
}

export interface KubeRequest {
  method?: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  query?: Record<string, string | undefined>;
  body?: unknown;
  /** Defaults to a merge patch for PATCH, and to JSON otherwise. */
  contentType?: string;
  accept?: string;
  signal?: AbortSignal | undefined;
  /** How long the server may send nothing before the request is given up. */
  silenceLimitMs?: number;
  as?: Impersonation;
}

export interface KubeResponse<Body> {
  body: Body;
  /** Admission and deprecation warnings. */
  warnings: string[];
  /** The API server's own clock, to the second. */
  serverTime: number | undefined;
}

const DEFAULT_SILENCE_LIMIT_MS = 20_000;
// Longer than a probe's pause, so that each probe does not cost a handshake.
const IDLE_CONNECTION_MS = 15_000;
// The system then asks ten times, a second apart, so a quiet watch whose packets are being dropped
// fails within 20 seconds. It also keeps a load balancer from forgetting the connection.
const TCP_KEEPALIVE = { keepAliveInitialDelay: 10_000 };

/**
 * Requests to one API server over shared connections. The only retry is of a 401, which the server
 * has not acted on, and only when a newer credential turns up.
 */
export class KubeClient {
  readonly context: KubeContext;
  readonly #clock: Clock;
  readonly #credentials: Credentials;
  readonly #closing = new AbortController();
  #pool: { identity: string; dispatcher: Dispatcher } | undefined;

  constructor(context: KubeContext, clock: Clock = systemClock) {
    this.context = context;
    this.#clock = clock;
    this.#credentials = new Credentials(context, clock);
    // Every connection listens to it.
    setMaxListeners(0, this.#closing.signal);
  }

  async request<Body>(request: KubeRequest): Promise<KubeResponse<Body>> {
    const { body, ...rest } = await this.open(request);
    const text = await readText(body);
    try {
      return { ...rest, body: JSON.parse(text) as Body };
    } catch {
      throw new Error(
        `The answer to ${request.path} is not JSON. Is this a Kubernetes API server?`,
      );
    }
  }

  /** Resolves once the server has accepted the request. The caller must read the body. */
  async open(request: KubeRequest): Promise<KubeResponse<AsyncIterable<Buffer>>> {
    const credential = await this.#credential(request);
    try {
      return await this.#send(request, credential);
    } catch (error) {
      if (!hasStatus(error, 401)) throw error;
      this.#credentials.forget();
      const renewed = await this.#credential(request);
      if (isDeepStrictEqual(renewed, credential)) throw error;
      return this.#send(request, renewed);
    }
  }

  /** A client on the same connections, whose every request impersonates this user. */
  as(impersonation: Impersonation): KubeClient {
    return new ImpersonatingClient(this, impersonation);
  }

  async close(): Promise<void> {
    this.#closing.abort(new Error('The client is closed.'));
    this.#credentials.close();
    await this.#pool?.dispatcher.destroy();
  }

  #credential({ signal }: KubeRequest): Promise<Credential> {
    return untilAborted([this.#closing.signal, signal], () => this.#credentials.get());
  }

  async #send(
    request: KubeRequest,
    credential: Credential,
  ): Promise<KubeResponse<AsyncIterable<Buffer>>> {
    const watchdog = new Watchdog(this.#clock, request.silenceLimitMs ?? DEFAULT_SILENCE_LIMIT_MS);
    const signal = AbortSignal.any([watchdog.signal, ...(request.signal ? [request.signal] : [])]);
    // undici does not notice an abort until it has connected.
    const response = await untilAborted([this.#closing.signal, signal], () =>
      this.#dispatcher(credential).request({ ...this.#describe(request, credential), signal }),
    ).catch((error: unknown) => {
      watchdog.stop();
      throw error;
    });
    const body = watchdog.guard(response.body);
    if (response.statusCode >= 300) {
      throw this.#refusal(request, response, await readText(body), credential);
    }
    const date = Date.parse(String(response.headers.date));
    return {
      body,
      warnings: parseWarnings(response.headers.warning),
      serverTime: Number.isNaN(date) ? undefined : date,
    };
  }

  #describe(request: KubeRequest, credential: Credential): Dispatcher.RequestOptions {
    const { method = 'GET', body } = request;
    const server = new URL(this.context.server);
    const entries = Object.entries(request.query ?? {});
    const query = new URLSearchParams(
      entries.filter((entry): entry is [string, string] => entry[1] !== undefined),
    );
    const contentType = method === 'PATCH' ? 'application/merge-patch+json' : 'application/json';
    return {
      origin: server.origin,
      // Proxies such as Rancher's serve a cluster under a path.
      path: `${server.pathname.replace(/\/$/, '')}${request.path}${query.size > 0 ? `?${query.toString()}` : ''}`,
      method,
      headers: {
        ...credential.headers,
        ...(request.as && impersonationHeaders(request.as)),
        accept: request.accept ?? 'application/json',
        'user-agent': 'rollcall',
        ...(body !== undefined && { 'content-type': request.contentType ?? contentType }),
      },
      body: body === undefined ? undefined : JSON.stringify(body),
    };
  }

  // A new client certificate needs new connections.
  #dispatcher({ tls, proxyUrl }: Credential): Dispatcher {
    const identity = [tls.ca, tls.cert, tls.servername, tls.rejectUnauthorized, proxyUrl].join();
    if (this.#pool?.identity !== identity) {
      void this.#pool?.dispatcher.close();
      // HTTP/2 would join repeated headers into one. The watchdog does the timing.
      const options = {
        allowH2: false,
        headersTimeout: 0,
        bodyTimeout: 0,
        keepAliveTimeout: IDLE_CONNECTION_MS,
      };
      const connect = {
        ...tls,
        ...TCP_KEEPALIVE,
        rejectUnauthorized: tls.rejectUnauthorized ?? true,
        // Destroying a pool leaves its unfinished handshakes open, and earlier pools too.
        signal: this.#closing.signal,
      };
      this.#pool = { identity, dispatcher: dispatcherFor(proxyUrl, connect, options) };
    }
    return this.#pool.dispatcher;
  }

  #refusal(
    { as }: KubeRequest,
    response: Dispatcher.ResponseData,
    text: string,
    credential: Credential,
  ): KubeError {
    if (response.statusCode === 401) {
      const expiry = expiryOf(credential);
      const fault =
        expiry && expiry.getTime() <= this.#clock.now()
          ? `expired at ${expiry.toISOString()}`
          : 'was rejected (401 Unauthorized): it has expired or been revoked';
      return new KubeError(401, {
        message: `The credential of context "${this.context.name}" ${fault}. Sign in again, and Rollcall reconnects by itself.`,
      });
    }
    const status = parseStatus(text);
    // The API server's own words read as if the user lacked the right.
    if (as && status.message?.includes('" cannot impersonate '))
      status.message = `Rollcall is not allowed to act as ${as.user}. An administrator must let it impersonate that user and their groups. (${status.message})`;
    const retryAfterSeconds = Number(response.headers['retry-after']) || undefined;
    return new KubeError(response.statusCode, {
      ...status,
      details: { retryAfterSeconds, ...status.details },
    });
  }
}

class ImpersonatingClient extends KubeClient {
  readonly #client: KubeClient;
  readonly #as: Impersonation;

  constructor(client: KubeClient, as: Impersonation) {
    super(client.context);
    this.#client = client;
    this.#as = as;
  }

  override open(request: KubeRequest): Promise<KubeResponse<AsyncIterable<Buffer>>> {
    return this.#client.open({ ...request, as: this.#as });
  }
}

// Each group is a header of its own: the API server takes "a,b" for one name.
function impersonationHeaders(as: Impersonation): Record<string, string | string[]> {
  const { user, groups, extra = {} } = as;
  // With no user, the request would be made with the credential's own rights.
  if (user.trim() === '') throw new Error('There is no user to impersonate.');
  const asBytes = (name: string): string => Buffer.from(name).toString('latin1');
  return {
    'Impersonate-User': asBytes(user),
    'Impersonate-Group': groups.map(asBytes),
    ...Object.fromEntries(
      Object.entries(extra).map(([key, values]) => [`Impersonate-Extra-${key}`, values]),
    ),
  };
}

async function readText(chunks: AsyncIterable<Buffer>): Promise<string> {
  return Buffer.concat(await Array.fromAsync(chunks)).toString();
}

function parseStatus(text: string): KubeStatus {
  try {
    return Object(JSON.parse(text)) as KubeStatus;
  } catch {
    return text.trim() === '' ? {} : { message: text.trim().slice(0, 300) };
  }
}

// Each warning is `299 - "text"`, and proxies may join several with commas.
function parseWarnings(header: string | string[] | undefined): string[] {
  const matches = [header ?? []]
    .flat()
    .join(',')
    .matchAll(/\d{3} \S+ "((?:[^"\\]|\\.)*)"/g);
  return [...matches].map(([, text = '']) => text.replaceAll(/\\(.)/g, '$1'));
}
