import { expect, onTestFinished, test } from 'vitest';
import { Program } from './program.ts';

test('the line that says a program is ready is not lost in a burst of output', async () => {
  const script = "console.log('ready', '.'.repeat(100_000), 'end'); setInterval(() => {}, 1000)";
  const program = new Program(process.execPath, ['-e', script]);
  onTestFinished(() => program.kill());
  let seen = '';
  await program.waitUntil((log) => (seen = log).includes('end'), new AbortController().signal);
  expect(seen.slice(0, 5)).toBe('ready');
});
