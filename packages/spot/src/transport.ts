import { type Clock, withDeadline } from '@rollcall/clock';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import type { Credential } from './credential.ts';
import { pauseMs, quote, CallFailure, refusal, Throttled, Unsent } from './failure.ts';
import { isLoopback } from './options.ts';
import type { SpotRequest } from './requests.ts';

const DEADLINE_MS = 20_000;
const LARGEST_REPLY_BYTES = 64 * 2 ** 20;
/** These come before there is a connection. */
const UNCONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|UND_ERR_CONNECT_TIMEOUT)$|CERT|SIGNATURE/;

/** The way to Spot: one origin, no retries or redirects, and a deadline for each call. */
export class Transport {
  readonly #origin: string;
  readonly #credential: () => Promise<Credential>;
  readonly #clock: Clock;
  readonly #dispatcher: Dispatcher;
  readonly #calls = new Set<AbortController>();

  constructor(endpoint: URL, credential: () => Promise<Credential>, clock: Clock, ca?: string) {
    this.#origin = endpoint.origin;
    this.#credential = credential;
    this.#clock = clock;
    const options = { connect: { ca }, maxResponseSize: LARGEST_REPLY_BYTES };
    this.#dispatcher = isLoopback(endpoint)
      ? new Agent(options)
      : new EnvHttpProxyAgent({ ...options, requestTls: { ca } });
  }

  /** Gives the reply's body, or rejects with a `CallFailure`. */
  async send(request: SpotRequest): Promise<string> {
    const call = new AbortController();
    this.#calls.add(call);
    // Neither reading the token nor connecting heeds the signal.
    const aborted = new Promise<never>((_, reject) => {
      call.signal.addEventListener('abort', () => reject(new CallFailure('Closed.')));
    });
    const sent = this.#exchange(request, call.signal);
    const late = (): Error => new CallFailure(`Spot did not answer in ${DEADLINE_MS / 1000} s.`);
    try {
      return await withDeadline(this.#clock, DEADLINE_MS, Promise.race([sent, aborted]), late);
    } finally {
      this.#calls.delete(call);
      call.abort();
    }
  }

  async close(): Promise<void> {
    for (const call of this.#calls) call.abort();
    await this.#dispatcher.destroy();
  }

  async #exchange(request: SpotRequest, signal: AbortSignal): Promise<string> {
    const { method, path } = request;
    const { token, account } = await this.#credential();
    try {
      const { statusCode, headers, body } = await this.#dispatcher.request({
        origin: this.#origin,
        path: account ? `${path}?accountId=${account}` : path,
        method,
        headers: {
          authorization: `Bearer ${token}`,
          accept: 'application/json',
          'user-agent': 'rollcall',
          ...(request.body && { 'content-type': 'application/json' }),
        },
        body: request.body ? JSON.stringify(request.body) : null,
        signal,
      });
      const reply = await body.text();
      if (statusCode >= 200 && statusCode < 300) return reply;
      if (statusCode !== 429) throw refusal(statusCode, reply, token, method !== 'GET');
      const now = this.#clock.now();
      throw new Throttled(now + pauseMs(String(headers['retry-after']), now));
    } catch (error) {
      if (error instanceof CallFailure) throw error;
      const { message, code = '' } = error as NodeJS.ErrnoException;
      const hint = /CERT|SIGNATURE/.test(code) ? '. Check --spot-ca-file.' : '';
      const Failure = UNCONNECTED.test(code) ? Unsent : CallFailure;
      throw new Failure(
        `Cannot ${method === 'GET' ? 'read' : 'write to'} ${this.#origin}: ${quote(message || code, token)}${hint}`,
      );
    }
  }
}
