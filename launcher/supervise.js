import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { join } from 'node:path';
import { ROOT } from './checkout.js';

/** @type {NodeJS.Signals[]} */
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
const ECHO_MS = 1000;

/**
 * @typedef {object} Outcome
 * @property {number} code As a shell would report it.
 * @property {boolean} interrupted Whether a signal was passed on.
 */

/** @typedef {Pick<import('node:child_process').SpawnOptions, 'cwd' | 'env' | 'stdio'>} Options */

/**
 * Runs a program to its end, and passes on a request to stop. One Ctrl-C arrives from the terminal
 * and again from npm, so the program gets a process group of its own and hears of it once.
 * @param {string} command
 * @param {string[]} args
 * @param {Options} options
 * @returns {Promise<Outcome>}
 */
export async function supervise(command, args, options) {
  const child = spawn(command, args, { stdio: 'inherit', ...options, detached: true });
  /** @type {number | undefined} */
  let forwardedAt;
  /** @param {NodeJS.Signals} signal */
  const forward = (signal) => {
    if (forwardedAt !== undefined && performance.now() - forwardedAt < ECHO_MS) return;
    forwardedAt = performance.now();
    child.kill(signal === 'SIGHUP' ? 'SIGTERM' : signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, forward);
  try {
    /** @type {number} */
    const code = await new Promise((resolve, reject) => {
      child.once('error', reject);
      child.once('exit', (status, signal) =>
        resolve(signal ? 128 + constants.signals[signal] : (status ?? 1)),
      );
    });
    return { code, interrupted: forwardedAt !== undefined };
  } finally {
    for (const signal of STOP_SIGNALS) process.off(signal, forward);
    if (child.pid) stopLeftovers(child.pid);
  }
}

/** @param {number} group */
function stopLeftovers(group) {
  try {
    process.kill(-group, 'SIGTERM');
  } catch {
    // The group is empty, as it should be.
  }
}

/**
 * Supervises a script that also stops when this process is killed outright.
 * @param {string} node
 * @param {string} script
 * @param {string[]} args
 * @param {Options} options
 */
export function superviseScript(node, script, args, options) {
  const wrapper = join(ROOT, 'launcher', 'tethered.js');
  return supervise(node, [wrapper, String(process.pid), script, ...args], options);
}
