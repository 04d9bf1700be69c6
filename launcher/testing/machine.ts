import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import type { Surroundings } from '../look-up.js';
import { requireProgram } from '../path.js';

export interface Machine extends Surroundings {
  root: string;
  logged: string[];
  /** Writes an executable file under the root, and returns its path. */
  write: (name: string, text?: string) => string;
  /** Puts a shell script on PATH. */
  script: (name: string, body: string) => string;
  /** Puts on PATH an installer that notes its arguments in `conda.log` and creates the programs. */
  conda: (name: string, programs: string[]) => void;
}

/** An empty cache, and a PATH with no installer on it, for one test. */
export function bareMachine(): Machine {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'rollcall-machine-')));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const bin = join(root, 'bin');
  mkdirSync(bin);
  for (const name of ['mkdir', 'install', 'tar', 'gzip']) {
    symlinkSync(requireProgram([name], process.env.PATH), join(bin, name));
  }
  const write = (name: string, text = ''): string => {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: 0o755 });
    return path;
  };
  const script = (name: string, body: string): string =>
    write(`bin/${name}`, `#!/bin/sh\n${body}\n`);
  const conda = (name: string, programs: string[]): void => {
    script(
      name,
      `echo ${name} "$@" >> "${root}/conda.log"
      while [ "$1" != --prefix ]; do shift; done
      mkdir -p "$2/bin"
      for program in ${programs.join(' ')}; do install "$0" "$2/bin/$program"; done`,
    );
  };
  const logged: string[] = [];
  const env = { PATH: bin, ROLLCALL_CACHE_DIR: join(root, 'cache') };
  return { root, env, logged, log: (line) => logged.push(line), write, script, conda };
}
