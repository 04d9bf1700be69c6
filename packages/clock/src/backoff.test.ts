import { expect, test } from 'vitest';
import { backoffDelay } from './backoff.ts';

test('doubles with each failure, up to 15 seconds', () => {
  const longest = [1, 2, 3, 4, 5, 6, 7, 5000].map((failures) => backoffDelay(failures, () => 1));
  expect(longest).toEqual([500, 1000, 2000, 4000, 8000, 15_000, 15_000, 15_000]);
});

test('jitter takes off at most half, and still spreads retries at the ceiling', () => {
  expect(backoffDelay(1, () => 0)).toBe(250);
  expect([0, 0.5].map((random) => backoffDelay(99, () => random))).toEqual([7500, 11_250]);
});
