import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { BUNDLE } from '@rollcall/launcher/checkout';

/** The command line, as it is shipped. */
export const ROLLCALL: Command = [process.execPath, BUNDLE];

const DATA = mkdtempSync(join(tmpdir(), 'rollcall-data-'));
process.once('exit', () => rmSync(DATA, { recursive: true, force: true }));

const unfinished = new Set<Running>();

export const ADDRESS = /^Rollcall is at (\S+)\n/m;

export type Command = [program: string, ...args: string[]];

export interface Place {
  cwd?: string;
  env: NodeJS.ProcessEnv;
  /** In a process group of its own, as from a terminal. */
  detached?: boolean;
}

export interface Ended {
  code: unknown;
  stdout: string;
  stderr: string;
}

export function runToEnd([program, ...args]: Command, place: Place): Promise<Ended> {
  return new Promise((resolve) => {
    execFile(
      program,
      args,
      { ...withTestDefaults(place), maxBuffer: Infinity },
      (error, stdout, stderr) => resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** Its output. A failure throws what it said. */
export async function succeed(command: Command, place: Place): Promise<string> {
  const { code, stdout, stderr } = await runToEnd(command, place);
  if (code !== 0)
    throw new Error(`${command.join(' ')} ended with ${String(code)}:\n${stdout}${stderr}`);
  return stdout;
}

export interface Running {
  child: ChildProcess;
  /** All that it has printed, on either stream. */
  output: () => string;
  /** Waits for the output to match. It throws if the process ends first. */
  printed(pattern: RegExp): Promise<RegExpExecArray>;
  /** Resolves to the exit code. It may be called again. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

export function spawnProcess([program, ...args]: Command, place: Place): Running {
  const child = spawn(program, args, withTestDefaults(place));
  const closed = once(child, 'close');
  const streams = [child.stdout, child.stderr];
  let output = '';
  for (const stream of streams) stream.on('data', (chunk: Buffer) => (output += chunk.toString()));
  const running: Running = {
    child,
    output: () => output,
    printed: (pattern) =>
      new Promise((resolve, reject) => {
        const look = (): void => {
          const match = pattern.exec(output);
          if (!match) return;
          for (const stream of streams) stream.off('data', look);
          resolve(match);
        };
        for (const stream of streams) stream.on('data', look);
        look();
        closed.then(() => reject(new Error(`It ended before ${pattern}:\n${output}`)), reject);
      }),
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      await closed;
      return child.exitCode;
    },
  };
  unfinished.add(running);
  child.once('close', () => unfinished.delete(running));
  return running;
}

/** A test that times out while it starts a process never gets to stop it. */
export async function killProcesses(): Promise<void> {
  await Promise.all([...unfinished].map((running) => running.stop('SIGKILL')));
}

export interface ServerProcess extends Running {
  url: string;
}

/** Starts `serve` or `demo`, and waits for the address that it prints. */
export async function startProcess(command: Command, place: Place): Promise<ServerProcess> {
  const running = spawnProcess(command, place);
  const [, url = ''] = await running.printed(ADDRESS);
  return { ...running, url };
}

// Compiling is much of the time that a start takes.
function withTestDefaults(place: Place): Place {
  const defaults = {
    NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE,
    // A server's history must not land among the user's own, or meet another test's.
    XDG_DATA_HOME: join(DATA, randomUUID()),
    // Before any version's support ended, so that no test depends on today's date.
    ROLLCALL_SUPPORT_AS_OF: '2020-01-01',
  };
  return { ...place, env: { ...defaults, ...place.env } };
}
