import { spawn } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface TemporaryFolder {
  path: string;
  remove(): Promise<void>;
}

// The second try is for a program that wrote one more file as it was being killed.
const JANITOR = 'read -r _; rm -rf "$1" || { sleep 1; rm -rf "$1"; }';

/** A private folder that is removed even when this process is killed. */
export function createTemporaryFolder(): TemporaryFolder {
  const path = mkdtempSync(join(tmpdir(), 'rollcall-sandbox-'));
  const janitor = spawn('/bin/sh', ['-c', JANITOR, 'sh', path], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const ended = new Promise((resolve) => janitor.on('close', resolve).on('error', resolve));
  return {
    path,
    async remove() {
      await rm(path, { recursive: true, force: true });
      janitor.kill('SIGKILL');
      await ended;
    },
  };
}
