import { ManualClock } from '@rollcall/clock/manual';
import { expect, test } from 'vitest';
import { RecentDeletions } from './recent-deletions.ts';

test('a deletion is remembered for five minutes, whatever is deleted after it', async () => {
  const clock = new ManualClock();
  const deleted = new RecentDeletions(clock);
  deleted.add('first');
  await clock.advance(299_000);
  deleted.add('second');
  expect(['first', 'second', 'other'].filter((uid) => deleted.has(uid))).toEqual([
    'first',
    'second',
  ]);
  await clock.advance(1000);
  expect([deleted.has('first'), deleted.has('second')]).toEqual([false, true]);
});
