import { expect, test } from 'vitest';
import {
  allowedAt,
  backgroundDueAt,
  backgroundShare,
  focusDueAt,
  statusReuseMs,
  wideDueAt,
} from './schedule.ts';

const attempts = (starts, failures = 0) => ({ starts, failures });

test('a fourth listing waits until the first is a minute old', () => {
  expect(allowedAt(attempts([0, 1000]))).toBe(-Infinity);
  expect(allowedAt(attempts([0, 1000, 2000]))).toBe(60_000);
});

test.each([
  ['at once if never read', [], 50_000, null, 50_000],
  ['at once if last read a while ago', [35_000], 50_000, null, 50_000],
  ['on the interval if read just before', [49_000], 50_000, null, 69_000],
  ['shortly after a nudge', [50_000], 0, 61_000, 63_000],
  ['no sooner than ten seconds after the last read', [50_000], 0, 50_000, 60_000],
  ['no later for a nudge', [50_000], 0, 69_000, 70_000],
])('a focused list is due %s', (_, starts, focusedAt, nudgedAt, dueAt) => {
  expect(focusDueAt(attempts(starts), focusedAt, nudgedAt)).toBe(dueAt);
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
