import { type Clock, systemClock } from '@rollcall/clock';

/** The two halves of a roll's rest between steps, which are most of the time that its test takes. */
const RESTS_MS = new Set([1000, 4000]);

/** Tells the real time, but a roll on it looks again ten times as soon. */
export const briskClock: Clock = {
  now: () => systemClock.now(),
  after: (delayMs, callback) =>
    systemClock.after(RESTS_MS.has(delayMs) ? delayMs / 10 : delayMs, callback),
};
