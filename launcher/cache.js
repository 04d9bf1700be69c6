import { existsSync, realpathSync } from 'node:fs';
import { mkdir, mkdtemp, readdir, rm, stat, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, isAbsolute, join, resolve } from 'node:path';

const ABANDONED_AFTER_MS = 86_400_000;

/** @param {NodeJS.ProcessEnv} env */
export function cacheFolder(env) {
  if (env.ROLLCALL_CACHE_DIR) return resolve(env.ROLLCALL_CACHE_DIR);
  const shared = env.XDG_CACHE_HOME;
  // The XDG specification says to ignore a relative path.
  const base = shared && isAbsolute(shared) ? shared : join(env.HOME || homedir(), '.cache');
  return join(base, 'rollcall');
}

/**
 * The folder of a finished install, if there is one.
 * @param {string} name
 * @param {NodeJS.ProcessEnv} env
 */
export function findInstalled(name, env) {
  const link = join(cacheFolder(env), name, 'current');
  return existsSync(link) ? realpathSync(link) : undefined;
}

/**
 * Each attempt fills a folder of its own, and the first to finish links it as `current`. So racing
 * processes need no lock, and an interrupted attempt is never used. It is a link and not a rename
 * because a conda environment cannot be moved.
 * @param {string} name
 * @param {NodeJS.ProcessEnv} env
 * @param {(folder: string) => Promise<void>} fill
 * @returns {Promise<string>}
 */
export async function installOnce(name, env, fill) {
  const installed = findInstalled(name, env);
  if (installed) return installed;
  const home = join(cacheFolder(env), name);
  const link = join(home, 'current');
  await mkdir(home, { recursive: true });
  await removeAbandoned(home);
  const attempt = await mkdtemp(join(home, 'attempt-'));
  try {
    await fill(attempt);
    if (!existsSync(link)) await symlink(basename(attempt), link);
  } catch (error) {
    if (!existsSync(link)) {
      await rm(attempt, { recursive: true, force: true });
      throw error;
    }
  }
  const winner = realpathSync(link);
  if (basename(winner) !== basename(attempt)) await rm(attempt, { recursive: true, force: true });
  return winner;
}

/**
 * Removes old attempts, and a link whose folder someone deleted.
 * @param {string} home
 */
async function removeAbandoned(home) {
  for (const entry of await readdir(home)) {
    const path = join(home, entry);
    const changedAt = (await stat(path).catch(() => undefined))?.mtimeMs ?? 0;
    if (Date.now() - changedAt > ABANDONED_AFTER_MS)
      await rm(path, { recursive: true, force: true });
  }
}
