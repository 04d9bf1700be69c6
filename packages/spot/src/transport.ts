import { type Clock, withDeadline } from '@rollcall/clock';
import { Agent, type Dispatcher, EnvHttpProxyAgent } from 'undici';
import { itemsOf } from './convert.ts';
import type { Credential } from './credential.ts';
import { pauseMs, quote, ReadFailure, refusal, Throttled } from './failure.ts';
import type { Fields } from './json.ts';
import { isLoopback } from './options.ts';

const DEADLINE_MS = 20_000;
const LARGEST_REPLY_BYTES = 64 * 2 ** 20;

/** Ids come from people's objects, and go into a URL that is sent with the server's token. */
export function oceanIdProblem(oceanId: string): string | null {
  if (/^o-[\da-z]{1,32}$/i.test(oceanId)) return null;
  return `${JSON.stringify(oceanId.slice(0, 100))} is not an Ocean cluster id, as in o-12345678.`;
}

/** The way to Spot: GET only, one origin, no retries or redirects, and a deadline for each call. */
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

  /** Rejects with a `ReadFailure`. The id must have passed `oceanIdProblem`. */
  async list(oceanId: string, collection: 'nodes' | 'roll'): Promise<Fields[]> {
    const call = new AbortController();
    this.#calls.add(call);
    // Neither reading the token nor connecting heeds the signal.
    const aborted = new Promise<never>((_, reject) => {
      call.signal.addEventListener('abort', () => reject(new ReadFailure('Closed.')));
    });
    const sent = this.#get(`/ocean/azure/np/cluster/${oceanId}/${collection}`, call.signal);
    const late = (): Error => new ReadFailure(`Spot did not answer in ${DEADLINE_MS / 1000} s.`);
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

  async #get(path: string, signal: AbortSignal): Promise<Fields[]> {
    const { token, account } = await this.#credential();
    try {
      const { statusCode, headers, body } = await this.#dispatcher.request({
        origin: this.#origin,
        path: account ? `${path}?accountId=${account}` : path,
        method: 'GET',
        headers: {
          authorization: `Bearer ${token}`,
          accept: 'application/json',
          'user-agent': 'rollcall',
        },
        signal,
      });
      const reply = await body.text();
      if (statusCode === 200) return itemsOf(reply);
      if (statusCode !== 429) throw refusal(statusCode, reply, token);
      const now = this.#clock.now();
      throw new Throttled(now + pauseMs(String(headers['retry-after']), now));
    } catch (error) {
      if (error instanceof ReadFailure) throw error;
      const { message, code = '' } = error as NodeJS.ErrnoException;
      const hint = /CERT|SIGNATURE/.test(code) ? '. Check --spot-ca-file.' : '';
      throw new ReadFailure(`Cannot read ${this.#origin}: ${quote(message || code, token)}${hint}`);
    }
  }
}
