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
