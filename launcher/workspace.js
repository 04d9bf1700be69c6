import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BUNDLE, ROOT, tool } from './checkout.js';
import { buildFingerprint, installFingerprint, unlessCurrent } from './freshness.js';
import { withLock } from './lock.js';
import { findNode } from './node.js';
import { withFirstOnPath } from './path.js';
import { log, runStep } from './step.js';

const DIST = join(ROOT, 'dist');

// npm hands its own flags down to scripts, as in `npm install --global` or `npm pack --dry-run`.
const PLAIN_NPM = {
  npm_config_global: 'false',
  npm_config_location: 'project',
  npm_config_dry_run: 'false',
};

/** A new enough Node, and an environment in which tools find it first. */
export async function findToolchain() {
  const node = await findNode(process, { env: { ...process.env, ...PLAIN_NPM }, log });
  return { node, env: withFirstOnPath(dirname(node), process.env) };
}

/** @param {NodeJS.ProcessEnv} env */
export function ensureInstalled(env) {
  const target = {
    stamp: join(ROOT, 'node_modules', '.rollcall-stamp'),
    inputs: installFingerprint(ROOT),
    outputs: [tool('rolldown', 'apps/server'), tool('vite', 'apps/web')],
  };
  return alone(() =>
    unlessCurrent(target, () =>
      runStep(
        'Installing dependencies',
        ['npx', '--yes', pinnedPnpm(), 'install', '--frozen-lockfile', '--ignore-scripts'],
        // Outside CI, pnpm stops to ask before it replaces a node_modules that npm made.
        { cwd: ROOT, env: { ...env, ...PLAIN_NPM, CI: 'true' } },
      ),
    ),
  );
}

/** @param {NodeJS.ProcessEnv} env */
export function ensureBuilt(env) {
  const target = {
    stamp: join(DIST, '.stamp'),
    inputs: buildFingerprint(ROOT),
    outputs: [BUNDLE, join(DIST, 'web', 'index.html')],
  };
  /**
   * @param {string} app
   * @param {string} name
   * @param {string[]} args
   */
  const build = (app, name, args) =>
    runStep(`Building ${app}`, [tool(name, app), ...args], {
      cwd: join(ROOT, app),
      env: { ...env, NODE_ENV: 'production' },
      // Rolldown lists every chunk at any log level. Errors and warnings go to stderr.
      stdio: ['ignore', 'ignore', process.stderr],
    });
  return alone(() =>
    unlessCurrent(target, async () => {
      await build('apps/server', 'rolldown', ['--config', '--logLevel', 'warn']);
      await build('apps/web', 'vite', ['build', '--logLevel', 'warn']);
    }),
  );
}

/** @param {() => Promise<void>} work */
function alone(work) {
  const onWait = (/** @type {number} */ holder) => log(`Waiting for process ${holder} to set up`);
  return withLock(join(DIST, '.lock'), onWait, work);
}

function pinnedPnpm() {
  /** @type {unknown} */
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  return /** @type {{ packageManager: string }} */ (manifest).packageManager;
}
