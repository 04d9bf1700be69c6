import { spawn } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { withLock } from './lock.js';
import { bareMachine } from './testing/machine.ts';

test('waits while the holder lives, and takes over when it dies', async () => {
  const lock = join(bareMachine().root, 'lock');
  const holder = spawn('sleep', ['600']);
  onTestFinished(() => void holder.kill());
  symlinkSync(String(holder.pid), lock);
  const [onWait, work] = [vi.fn(), vi.fn(async () => {})];
  const done = withLock(lock, onWait, work);
  await expect.poll(() => onWait).toHaveBeenCalledWith(holder.pid);
  expect(work).not.toHaveBeenCalled();
  holder.kill();
  await done;
  expect(work).toHaveBeenCalledOnce();
});
