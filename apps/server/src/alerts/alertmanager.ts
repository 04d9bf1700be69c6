import { backoffDelay, type Clock, sleep } from '@rollcall/clock';
import { callWithin } from '@rollcall/cloud';
import type { Source } from '@rollcall/model';
import { fetchThroughProxy } from '@rollcall/network';
import { stableId } from '@rollcall/providers';
import { Signal } from '../lib/signal.ts';
import { batchesOf } from '../records/archive/order.ts';
import { type Alert, keyOf } from './alert.ts';

/** Alertmanager resolves an alert that is not sent again in time, as when Rollcall has stopped. */
const LIFE_MS = 10 * 60_000;
const RESEND_MS = 60_000;
const GATHER_MS = 500;
const DEADLINE_MS = 10_000;
/** So few that the longest fit in a megabyte, which is all that nginx takes by default. */
const ALERTS_AT_ONCE = 64;

/** Keeps one Alertmanager told of what is firing. It holds no queue, so an outage piles nothing up. */
export class Alertmanager {
  /** Sent when `source` has something else to say. */
  readonly changed = new Signal();
  readonly #url: string;
  readonly #headers: Record<string, string>;
  readonly #clock: Clock;
  /** What it may believe to be firing, and when it was told. */
  readonly #told = new Map<string, { alert: Alert; at: number }>();
  #stopping: AbortSignal | undefined;
  #isDue = true;
  #lastSuccessAt: number | null = null;
  #failure: string | null = null;

  constructor(address: string, clock: Clock) {
    const { origin, pathname, username, password } = new URL(address);
    const credentials = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString(
      'base64',
    );
    this.#url = origin + pathname.replace(/(\/api\/v2(\/alerts)?)?\/?$/, '');
    this.#headers = {
      'content-type': 'application/json',
      ...(username && { authorization: `Basic ${credentials}` }),
    };
    this.#clock = clock;
  }

  source(): Source {
    const [at, failure] = [this.#lastSuccessAt, this.#failure];
    const [well, unwell] =
      at === null ? (['connecting', 'failed'] as const) : (['live', 'stale'] as const);
    return {
      id: stableId('source', 'alertmanager', this.#url),
      kind: 'alertmanager',
      name: this.#url,
      state: failure ? unwell : well,
      lastSuccessAt: at === null ? null : new Date(at).toISOString(),
      message: failure && `Alerts cannot be sent: ${failure}`,
      kinds: [],
      budgets: [],
    };
  }

  /** Something that is firing has changed. */
  wake(): void {
    this.#isDue = true;
  }

  /**
   * `inherit` is given, once, what an earlier run left firing, and returns those that it takes over.
   * Stopping resolves nothing, so that the next run or the other replica can carry on.
   */
  async run(
    firing: () => Map<string, Alert>,
    inherit: (alerts: Alert[]) => Alert[],
    signal: AbortSignal,
  ): Promise<void> {
    this.#stopping = signal;
    let [hasInherited, failures, sentAllAt] = [false, 0, -Infinity];
    while (!signal.aborted) {
      const now = this.#clock.now();
      const sendsAll = now - sentAllAt >= RESEND_MS;
      try {
        if (sendsAll || this.#isDue) {
          this.#isDue = false;
          await this.#send(firing(), sendsAll);
          if (sendsAll) sentAllAt = now;
          // Only now, since a read that is never answered would keep the alerts waiting.
          const left = !hasInherited && sendsAll && (await this.#firingThere());
          if (left) {
            for (const alert of inherit(left)) this.#told.set(keyOf(alert), { alert, at: now });
            hasInherited = true;
            // They may be about to expire.
            sentAllAt = -Infinity;
          }
        }
        failures = 0;
      } catch (error) {
        // It may have been restarted, and have forgotten everything.
        sentAllAt = -Infinity;
        failures++;
        if (!signal.aborted) this.#note(explain(error));
      }
      await sleep(this.#clock, failures > 0 ? backoffDelay(failures) : GATHER_MS, signal);
    }
  }

  async #send(firing: Map<string, Alert>, sendsAll: boolean): Promise<void> {
    const now = this.#clock.now();
    for (const [key, { at }] of this.#told)
      if (now - at > LIFE_MS && !firing.has(key)) this.#told.delete(key);
    const resolved = [...this.#told].filter(([key]) => !firing.has(key));
    const fresh = [...firing].filter(
      ([key, alert]) => sendsAll || this.#told.get(key)?.alert !== alert,
    );
    const timed = (alert: Alert, endsAt: number): object => ({
      ...alert,
      // A start that another clock put in the future would have the whole request refused.
      startsAt: new Date(Math.min(Date.parse(alert.startsAt ?? '') || now, now)).toISOString(),
      endsAt: new Date(endsAt).toISOString(),
    });
    const alerts = [
      ...resolved.map(([, { alert }]) => timed(alert, now)),
      ...fresh.map(([, alert]) => timed(alert, now + LIFE_MS)),
    ];
    if (alerts.length === 0 && !sendsAll) return;
    // Before sending, since a request that times out may still have arrived.
    for (const [key, alert] of fresh) this.#told.set(key, { alert, at: now });
    // An empty list shows that it still answers.
    for (const batch of alerts.length > 0 ? batchesOf(alerts, ALERTS_AT_ONCE) : [[]]) {
      const answer = await this.#request('', { method: 'POST', body: JSON.stringify(batch) });
      // It says nothing, or a word of JSON. A proxy's sign-in page comes with a 200 too.
      if (answer.trim()) JSON.parse(answer);
    }
    for (const [key] of resolved) this.#told.delete(key);
    this.#note(null);
  }

  /** Null if it cannot say, which holds up no alert: a proxy in front of it may allow only writes. */
  async #firingThere(): Promise<Alert[] | null> {
    try {
      const query = new URLSearchParams({ filter: 'alertname=~"Rollcall.+"' });
      const there = JSON.parse(await this.#request(`?${query.toString()}`, {})) as unknown[];
      return there.flatMap((one) => {
        const { labels, annotations, startsAt, generatorURL } = (one ?? {}) as Partial<Alert>;
        const isWhole = labels && annotations && typeof generatorURL === 'string';
        return isWhole ? { labels, annotations, startsAt, generatorURL } : [];
      });
    } catch {
      return null;
    }
  }

  #request(query: string, init: { method?: string; body?: string }): Promise<string> {
    const limits = {
      clock: this.#clock,
      limitMs: DEADLINE_MS,
      onLate: () => new Error(`it did not answer in ${DEADLINE_MS / 1000} s`),
      signals: [this.#stopping],
    };
    return callWithin(limits, async (signal) => {
      const request = { ...init, headers: this.#headers, redirect: 'manual', signal } as const;
      const response = await fetchThroughProxy(`${this.#url}/api/v2/alerts${query}`, request);
      const text = await response.text();
      if (!response.ok) throw new Error(`it answered with status ${response.status}`);
      return text;
    });
  }

  #note(failure: string | null): void {
    const isNews = failure !== this.#failure || (!failure && this.#lastSuccessAt === null);
    this.#failure = failure;
    if (!failure) this.#lastSuccessAt = this.#clock.now();
    if (isNews) this.changed.send();
  }
}

function explain(error: unknown): string {
  if (error instanceof SyntaxError || (error instanceof TypeError && !error.cause))
    return 'it does not answer as an Alertmanager would.';
  const { message, cause } = error as Error & { cause?: NodeJS.ErrnoException };
  return `${cause?.message || cause?.code || message}.`;
}
