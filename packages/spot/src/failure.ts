import { fields, parseJson, records, text } from './json.ts';

/** Why a call gave no answer. The message is safe to show. */
export class CallFailure extends Error {}

/** Nothing reached Spot. */
export class Unsent extends CallFailure {}

/** Spot answered with an error. */
export class Refusal extends CallFailure {
  readonly status: number;
  readonly code: string | null;

  constructor(message: string, status: number, code: string | null) {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** Spot asked for a pause. */
export class Throttled extends CallFailure {
  readonly until: number;

  constructor(until: number) {
    const time = new Date(until).toISOString().replace(/\.\d+Z$/, 'Z');
    super(`Spot is throttling calls (429) until ${time}.`);
    this.until = until;
  }
}

const LONGEST_QUOTE = 300;
// Spot counts requests over a minute, and one made while blocked restarts the wait.
const DEFAULT_PAUSE_MS = 60_000;
const SHORTEST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 60 * 60_000;

/** Shortens another system's words, and removes the token from them. */
export function quote(words: string, token: string): string {
  return words.replaceAll(token, '[hidden]').replaceAll(/\s+/g, ' ').trim().slice(0, LONGEST_QUOTE);
}

export function pauseMs(retryAfter: string, now: number): number {
  const asked = /^\d+$/.test(retryAfter) ? Number(retryAfter) * 1000 : Date.parse(retryAfter) - now;
  if (Number.isNaN(asked)) return DEFAULT_PAUSE_MS;
  return Math.min(Math.max(asked, SHORTEST_PAUSE_MS), LONGEST_PAUSE_MS);
}

export function refusal(status: number, body: string, token: string, isWrite: boolean): Refusal {
  const [error] = records(fields(fields(parseJson(body)).response).errors);
  const code = quote(text(error?.code) ?? '', token);
  const reason = quote(text(error?.message) ?? '', token);
  return new Refusal(explain(status, code, reason, isWrite), status, code || null);
}

function explain(status: number, code: string, reason: string, isWrite: boolean): string {
  const answer = `${status} ${code}`.trim();
  if (status === 401) return `Spot rejected the token (${answer}). It may have been revoked.`;
  if (status === 403)
    return `The Spot token may not ${isWrite ? 'roll' : 'read'} this Ocean cluster (${answer}). Check its permissions and the account.`;
  if (status >= 300 && status < 400)
    return `Spot answered with a redirect (${status}), which is never followed. Check --spot-endpoint.`;
  return `Spot answered ${answer}${reason ? `: ${reason}` : '.'}`;
}
