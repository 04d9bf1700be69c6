/**
 * @typedef {object} Surroundings
 * @property {NodeJS.ProcessEnv} env
 * @property {(line: string) => void} log Receives progress.
 */

/** Its message lists every place that was tried, and why each failed. */
export class NotFoundError extends Error {}

/**
 * Tries the places in the order written, and returns what the first that doesn't throw gives.
 * @template Found
 * @param {string} need
 * @param {Record<string, () => Found | Promise<Found>>} places
 * @returns {Promise<Found>}
 */
export async function lookUp(need, places) {
  const lines = [`Could not find or install ${need}. Tried:`];
  for (const [place, look] of Object.entries(places)) {
    try {
      return await look();
    } catch (error) {
      const reason = error instanceof Error ? error.message : String(error);
      lines.push(`  ${place}: ${reason.replaceAll('\n', '\n    ')}`);
    }
  }
  throw new NotFoundError(lines.join('\n'));
}

/**
 * @param {string} name
 * @param {NodeJS.ProcessEnv} env
 */
export function requireVariable(name, env) {
  const value = env[name];
  if (!value) throw new Error('not set');
  return value;
}
