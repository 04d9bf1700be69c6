import { expect, test } from 'vitest';
import {
  allowedAt,
  backgroundDueAt,
  backgroundShare,
  focusDueAt,
  isFresh,
  statusReuseMs,
  wideDueAt,
} from './schedule.ts';

const attempts = (starts, failures = 0) => ({ starts, failures });

test('a fourth listing waits until the first is a minute old', () => {
  expect(allowedAt(attempts([0, 1000]))).toBe(-Infinity);
  expect(allowedAt(attempts([0, 1000, 2000]))).toBe(60_000);
});

const burst = (first, last = first) => ({ first, last });

test.each([
  ['at once if never read', [], 50_000, null, 50_000],
  ['at once if last read a while ago', [35_000], 50_000, null, 50_000],
  ['in a minute if read just before', [49_000], 50_000, null, 109_000],
  ['a second after a nudge', [0, 60_000], 0, burst(70_000), 71_000],
  ['a second after a burst ends', [50_000], 0, burst(61_000, 63_000), 64_000],
  ['five seconds into a burst that goes on', [50_000], 0, burst(61_000, 66_000), 66_000],
  ['no sooner than two seconds after the last read', [50_000], 0, burst(50_000), 52_000],
  ["ten seconds on for the minute's last listing", [0, 5000], 0, burst(6000), 15_000],
  ['as soon as it is no longer the last', [0, 55_000], 0, burst(56_000), 60_000],
  ['at an even pace while it stays busy', [5000, 15_000, 60_000], 0, burst(61_000), 80_000],
  ['no later for a nudge', [50_000], 0, burst(109_500), 110_000],
])('a focused list is due %s', (_, starts, focusedAt, nudges, dueAt) => {
  expect(focusDueAt(attempts(starts), focusedAt, nudges)).toBe(dueAt);
});

test('a focused list that fails is tried again sooner than a quiet one is polled', () => {
  const dueAt = (failures) => focusDueAt(attempts([0], failures), 0, null);
  expect([1, 2, 9].map(dueAt)).toEqual([20_000, 40_000, 60_000]);
});

test('a reading is fresh for under two seconds, and never after a failure', () => {
  expect([1999, 2000].map((now) => isFresh(attempts([0]), null, now))).toEqual([true, false]);
  expect(isFresh(attempts([]), 0, 1999)).toBe(true);
  expect(isFresh(attempts([0], 1), 0, 1)).toBe(false);
});

test.each([
  ['never while a wide read covers it', attempts([0], 2), Infinity, false, Infinity],
  ['every half hour to confirm that it is empty', attempts([0]), Infinity, true, 1_800_000],
  ['as soon as it loses cover', attempts([0]), 90_000, false, 90_000],
  ['every five minutes in rotation', attempts([90_000]), 90_000, false, 390_000],
  ['later with each failure', attempts([0], 3), 0, false, 80_000],
  ['within five minutes however often it fails', attempts([0], 5000), 0, false, 300_000],
])('an unfocused list is due %s', (_, attempts, uncoveredAt, empty, dueAt) => {
  expect(backgroundDueAt({ attempts, uncoveredAt, empty })).toBe(dueAt);
});

test('a wide read retries a failure soon and a refusal seldom', () => {
  expect(wideDueAt(attempts([0], 1), 60_000, false)).toBe(20_000);
  expect(wideDueAt(attempts([0], 9), 300_000, false)).toBe(60_000);
  expect(wideDueAt(attempts([0], 1), 60_000, true)).toBe(300_000);
});

test('background reads give way to focused ones', () => {
  expect([0, 5, 10].map(backgroundShare)).toEqual([20, 20, 5]);
});

test('only a long status list is reused', () => {
  expect([49, 100, 50_000].map((count) => statusReuseMs(count, true))).toEqual([
    0, 20_000, 600_000,
  ]);
});
