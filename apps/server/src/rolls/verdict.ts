import type { RollEvent, RollState } from '@rollcall/model';
import { present } from '@rollcall/providers';
import { type RollRecord, withEvents } from './records.ts';

/** The state that a step found the roll to be in. */
export interface Verdict {
  state: Exclude<RollState, 'pending'>;
  message: string | null;
}

export const RUNNING: Verdict = { state: 'running', message: null };
export const PAUSED: Verdict = { state: 'paused', message: null };
export const blocked = (message: string): Verdict => ({ state: 'blocked', message });
export const failed = (message: string): Verdict => ({ state: 'failed', message });

/** Fewer in a row are a hiccup, and not worth a change of state. */
export const FAILURES_TO_BLOCK = 3;
/** About a minute's worth. */
const FAILURES_TO_END_CANCEL = 15;

/** What a run of failed steps amounts to. A cancel must end, even if its pool cannot be reached. */
export function afterFailures(
  failures: number,
  wish: RollRecord['wish'],
  cause: string,
): Verdict | null {
  if (wish === 'cancel' && failures >= FAILURES_TO_END_CANCEL) {
    const message = `Any roll time, pause or surge that was written stays, because the cancel kept failing: ${cause}`;
    return { state: 'cancelled', message };
  }
  return failures >= FAILURES_TO_BLOCK ? blocked(cause) : null;
}

const ANNOUNCEMENTS: Record<Verdict['state'], Pick<RollEvent, 'level' | 'message'>> = {
  running: { level: 'info', message: 'Running' },
  paused: { level: 'warning', message: 'Paused' },
  blocked: { level: 'warning', message: 'Blocked' },
  succeeded: { level: 'success', message: 'Succeeded' },
  failed: { level: 'error', message: 'Failed' },
  cancelled: { level: 'warning', message: 'Cancelled' },
};

export function withVerdict(roll: RollRecord, verdict: Verdict, at: string): RollRecord {
  if (roll.finishedAt) return roll;
  const { state } = verdict;
  const doubt = roll.wish === 'pause' && state === 'blocked' && 'The pause is not confirmed.';
  const message = present([doubt, verdict.message]).join(' ') || null;
  const { level, message: headline } = ANNOUNCEMENTS[state];
  const event = { at, level, message: present([headline, message?.split('\n')[0]]).join(': ') };
  return {
    ...roll,
    state,
    message,
    finishedAt: ['succeeded', 'failed', 'cancelled'].includes(state) ? at : null,
    events: withEvents(roll.events, roll.state === state ? [] : [event]),
  };
}
