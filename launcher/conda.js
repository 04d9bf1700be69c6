import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheFolder, installOnce } from './cache.js';
import { requireProgram } from './path.js';
import { runQuietly } from './run-quietly.js';

const INSTALLERS = ['micromamba', 'mamba', 'conda'];

/**
 * Installs packages from conda-forge into the cache, once, and returns the folder of programs.
 * @param {{ name: string, packages: string[] }} environment Change the name with the packages.
 * @param {import('./look-up.js').Surroundings} surroundings
 */
export async function installFromCondaForge({ name, packages }, { env, log }) {
  const installed = await installOnce(name, env, async (folder) => {
    const installer = requireProgram(INSTALLERS, env.PATH);
    log(`Installing ${packages.join(' and ')} from conda-forge into ${cacheFolder(env)}`);
    // Racing installers can corrupt a download folder that they share.
    const downloads = join(folder, 'downloads');
    const channel = ['--override-channels', '--channel', 'conda-forge'];
    await runQuietly(
      installer,
      ['create', '--yes', '--quiet', '--prefix', join(folder, 'env'), ...channel, ...packages],
      { ...env, CONDA_PKGS_DIRS: downloads },
    );
    await rm(downloads, { recursive: true, force: true });
  });
  return join(installed, 'env', 'bin');
}
