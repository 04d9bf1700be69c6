import { NotFoundError } from './look-up.js';
import { supervise } from './supervise.js';

const INTERRUPTED = 130;
/** Not 1, which from `rollcall report` means findings. */
export const CANNOT_START = 2;

/** A step has ended the command, and has already printed its own reasons. */
class StepError extends Error {
  /**
   * @param {string} message
   * @param {number} exitCode
   */
  constructor(message, exitCode) {
    super(message);
    this.exitCode = exitCode;
  }
}

/**
 * Progress goes to stderr, so that stdout carries only the program's own output.
 * @param {string} line
 */
export function log(line) {
  process.stderr.write(`rollcall: ${line}\n`);
}

/**
 * @param {string} title
 * @param {[command: string, ...args: string[]]} commandLine
 * @param {import('./supervise.js').Options} options
 */
export async function runStep(title, [command, ...args], options) {
  log(title);
  const { code, interrupted } = await supervise(command, args, {
    stdio: ['ignore', process.stderr, process.stderr],
    ...options,
  });
  if (interrupted) throw new StepError(`${title} was interrupted.`, code || INTERRUPTED);
  if (code !== 0) throw new StepError(`${title} failed with exit code ${code}.`, CANNOT_START);
}

/**
 * Turns a foreseen failure into a message and an exit code.
 * @param {() => Promise<void>} command
 */
export async function runCommand(command) {
  try {
    await command();
  } catch (error) {
    if (!(error instanceof StepError || error instanceof NotFoundError)) throw error;
    log(error.message);
    process.exitCode = error instanceof StepError ? error.exitCode : CANNOT_START;
  }
}
