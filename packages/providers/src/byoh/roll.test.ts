import { expect, test } from 'vitest';
import { withHostCheck } from './roll.ts';

const OWN = { code: 'paused', level: 'refuse', message: 'It is paused.' };

test.each([
  ['enough spare hosts', 2, 3, 5, 'ok', 'needs 2 spare hosts, and 2 can be taken'],
  ['too few', 1, 3, 5, 'warn', 'needs 2 spare hosts, and 1 can be taken'],
  ['an unknown number', null, 3, 4, 'warn', 'cannot be counted'],
  ['none, and leave to dip', 0, 2, 3, 'warn', 'waits for a released host'],
  ['none, and no leave to dip', 0, 3, 4, 'refuse', 'no spare host to surge onto'],
])('a pool of three with %s', (_name, spare, lowestCapacity, highestCapacity, level, message) => {
  const roll = { plan: () => ({ lowestCapacity, highestCapacity, checks: [OWN] }) };
  expect(withHostCheck(() => roll, 3, spare)().plan().checks).toEqual([
    OWN,
    { code: 'spare-hosts', level, message: expect.stringContaining(message) },
  ]);
});

test('a pool that cannot be rolled keeps its reason', () => {
  expect(withHostCheck(() => 'Not on v1alpha3.', 3, 1)()).toBe('Not on v1alpha3.');
});
