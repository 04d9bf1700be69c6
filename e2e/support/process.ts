import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';

/** The command line, run from its sources. */
export const ROLLCALL: Command = [
  process.execPath,
  join(import.meta.dirname, '../../apps/server/src/main.ts'),
];

export type Command = [program: string, ...args: string[]];

export interface Place {
  cwd?: string;
  env: NodeJS.ProcessEnv;
}

export interface Ended {
  code: unknown;
  stdout: string;
  stderr: string;
}

export function runToEnd([program, ...args]: Command, place: Place): Promise<Ended> {
  return new Promise((resolve) => {
    execFile(program, args, place, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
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

export interface ServerProcess {
  url: string;
  child: ChildProcess;
  /** All that it has printed, on either stream. */
  output: () => string;
  /** Resolves to the exit code. It may be called again. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

/** Starts `serve` or `demo`, and waits for the address that it prints. */
export async function startProcess(
  [program, ...args]: Command,
  place: Place,
): Promise<ServerProcess> {
  const child = spawn(program, args, place);
  const closed = once(child, 'close');
  let output = '';
  const url = await new Promise<string>((resolve, reject) => {
    const record = (chunk: Buffer): void => {
      output += chunk.toString();
      const address = /^Rollcall is at (\S+)\n/m.exec(output)?.[1];
      if (address) resolve(address);
    };
    child.stdout.on('data', record);
    child.stderr.on('data', record);
    closed.then(() => reject(new Error(`It ended before it served:\n${output}`)), reject);
  });
  return {
    url,
    child,
    output: () => output,
    async stop(signal = 'SIGTERM') {
      child.kill(signal);
      await closed;
      return child.exitCode;
    },
  };
}
