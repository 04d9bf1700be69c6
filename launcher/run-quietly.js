import { execFile } from 'node:child_process';
import { basename } from 'node:path';

const QUOTED_LINES = 6;

/**
 * Runs an installer without its chatter. A failure quotes the last things that it said.
 * @param {string} command
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 * @returns {Promise<void>}
 */
export function runQuietly(command, args, env) {
  return new Promise((resolve, reject) => {
    const child = execFile(command, args, { env, maxBuffer: Infinity }, (error, stdout, stderr) => {
      if (!error) return resolve();
      const said = (stderr.trim() || stdout.trim()).split('\n').slice(-QUOTED_LINES).join('\n');
      const outcome = `${basename(command)} failed (${error.signal ?? error.code})`;
      reject(new Error(said ? `${outcome}: ${said}` : outcome));
    });
    child.stdin?.end();
  });
}
