import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { supervise } from './supervise.js';
import { bareMachine } from './testing/machine.ts';

// Its clock stands still, so that a stall cannot turn an echo into a second Ctrl-C.
const LAUNCHER = `
  import { superviseScript } from '${new URL('supervise.js', import.meta.url).href}';
  performance.now = () => 0;
  const { code } = await superviseScript(process.execPath, process.argv[2], ['--flag'], {});
  process.exitCode = code;`;

// It names each signal that it hears, and ends when its input does or on SIGTERM.
const PROGRAM = `
  process.on('SIGINT', () => console.log('SIGINT'));
  process.on('SIGTERM', () => process.stdout.write('SIGTERM\\n', () => process.exit(5)));
  process.stdin.on('end', () => process.exit(4)).resume();
  console.log(process.argv.slice(2).join());`;

async function launch(program = PROGRAM) {
  const { write } = bareMachine();
  const args = [write('launcher.mjs', LAUNCHER), write('program.mjs', program)];
  const launcher = spawn(process.execPath, args, { detached: true });
  onTestFinished(() => void launcher.kill('SIGKILL'));
  const lines: string[] = [];
  const output = createInterface(launcher.stdout).on('line', (line) => lines.push(line));
  const ended = once(launcher, 'close').then(([code]) => ({ code, heard: lines.slice(1) }));
  expect(await once(output, 'line')).toEqual(['--flag']);
  return { launcher, output, ended };
}

test.each([
  ['exit 7', 7],
  ['kill -9 $$', 137],
])('`%s` gives the exit code %i', async (script, code) => {
  expect(await supervise('sh', ['-c', script], {})).toEqual({ code, interrupted: false });
});

test('Ctrl-C reaches the program once, though the terminal and npm both send it', async () => {
  const { launcher, output, ended } = await launch();
  process.kill(-launcher.pid!, 'SIGINT');
  launcher.kill('SIGINT');
  await once(output, 'line');
  launcher.stdin.end();
  expect(await ended).toEqual({ code: 4, heard: ['SIGINT'] });
});

test.each(['SIGTERM', 'SIGHUP'] as const)('%s lets the program clean up', async (signal) => {
  const { launcher, ended } = await launch();
  launcher.kill(signal);
  expect(await ended).toEqual({ code: 5, heard: ['SIGTERM'] });
});

test('the program stops when the launcher is killed outright', async () => {
  const ignoringInput = PROGRAM.replace(/process\.stdin.*/, 'setTimeout(() => {}, 60_000);');
  const { launcher, ended } = await launch(ignoringInput);
  launcher.kill('SIGKILL');
  expect((await ended).heard).toEqual(['SIGTERM']);
});
