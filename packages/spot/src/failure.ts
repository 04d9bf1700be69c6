import { fields, parseJson, records, text } from './json.ts';

/** Why a read gave no answer. The message is safe to show. */
export class ReadFailure extends Error {}

/** Spot asked for a pause. */
export class Throttled extends ReadFailure {
  readonly until: number;

  constructor(until: number) {
    const time = new Date(until).toISOString().replace(/\.\d+Z$/, 'Z');
    super(`Spot is throttling reads (429) until ${time}.`);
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

export function refusal(status: number, body: string, token: string): ReadFailure {
  const [error] = records(fields(fields(parseJson(body)).response).errors);
  const answer = quote(`${status} ${text(error?.code) ?? ''}`, token);
  const reason = quote(text(error?.message) ?? '', token);
  if (status === 401) {
    return new ReadFailure(`Spot rejected the token (${answer}). It may have been revoked.`);
  }
  if (status === 403) {
    return new ReadFailure(
      `The Spot token may not read this Ocean cluster (${answer}). Check its permissions and the account.`,
    );
  }
  if (status >= 300 && status < 400) {
    return new ReadFailure(
      `Spot answered with a redirect (${status}), which is never followed. Check --spot-endpoint.`,
    );
  }
  return new ReadFailure(`Spot answered ${answer}${reason ? `: ${reason}` : '.'}`);
}
