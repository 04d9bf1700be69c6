import { expect, test, vi } from 'vitest';
import { sleep, withDeadline } from './clock.ts';
import { ManualClock } from './manual-clock.ts';

test('sleep wakes when it is due and not before', async () => {
  const clock = new ManualClock();
  const woke = vi.fn();
  void sleep(clock, 1000).then(woke);
  await clock.advance(999);
  expect(woke).not.toHaveBeenCalled();
  await clock.advance(1);
  expect(woke).toHaveBeenCalled();
});

test('an abort ends a sleep and leaves no timer', async () => {
  const clock = new ManualClock();
  const stop = new AbortController();
  const sleeping = sleep(clock, 1000, stop.signal);
  stop.abort();
  await sleeping;
  expect(clock.pendingDelays()).toEqual([]);
});

test('a deadline rejects late work and lets prompt work through', async () => {
  const clock = new ManualClock();
  const onLate = () => new Error('late');
  expect(await withDeadline(clock, 10, Promise.resolve('done'), onLate)).toBe('done');
  const late = withDeadline(clock, 10, new Promise(() => {}), onLate).catch(String);
  await clock.advance(10);
  expect(await late).toBe('Error: late');
});
