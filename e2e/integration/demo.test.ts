import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Api } from '../support/rollcall.ts';

const MAIN = join(import.meta.dirname, '../../apps/server/src/main.ts');

/** In a process group and a temporary directory of its own, as from a terminal. */
function startDemo(args, prepare = () => ({})) {
  const home = mkdtempSync(join(tmpdir(), 'rollcall-demo-'));
  const TMPDIR = join(home, 'tmp');
  mkdirSync(TMPDIR);
  const env = { ...process.env, TMPDIR, ...prepare(home) };
  const child = spawn(process.execPath, [MAIN, 'demo', '--port=0', ...args], {
    env,
    detached: true,
  });
  const printed = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].on('data', (chunk) => (printed[stream] += chunk));
  const closed = once(child, 'close');
  onTestFinished(() => {
    child.kill('SIGKILL');
    rmSync(home, { recursive: true, force: true });
  });
  return {
    printed,
    async api() {
      await expect.poll(() => printed.stderr, { timeout: 100_000 }).toContain('Ctrl-C');
      return new Api(/^Rollcall is at (\S+)$/m.exec(printed.stdout)[1]);
    },
    async interrupt() {
      process.kill(-child.pid!, 'SIGINT');
      const [code] = await closed;
      const commands = execFileSync('ps', ['-A', '-ww', '-o', 'args=']).toString().split('\n');
      return {
        code,
        files: readdirSync(TMPDIR),
        processes: commands.filter((line) => line.includes(home)),
      };
    },
  };
}

const CLEAN = { code: 0, files: [], processes: [] };

test('serves a mostly healthy fleet of every provider, and leaves nothing after Ctrl-C', async () => {
  const demo = startDemo([]);
  const api = await demo.api();
  expect(existsSync(/^Kubeconfig: (.+)$/m.exec(demo.printed.stdout)[1])).toBe(true);
  expect(await api.get('/info')).toMatchObject({ sandbox: true, readOnly: false });
  await expect
    .poll(async () => (await api.sources()).filter(({ state }) => state !== 'live'))
    .toEqual([]);

  const clusters = await api.list('/clusters');
  const providers = (rows) => new Set(rows.map(({ provider }) => provider));
  const healthy = clusters.filter(({ health }) => health === 'healthy');
  expect(healthy.length).toBeGreaterThanOrEqual(Math.max(12, clusters.length / 2));
  expect(providers(healthy)).toEqual(new Set(['aks', 'byoh', 'capz', 'gardener', 'spot']));
  expect(
    providers(clusters.filter(({ health }) => health === 'failed' || health === 'degraded')),
  ).toEqual(providers(healthy));
  expect(await demo.interrupt()).toEqual(CLEAN);
});

test('leaves nothing when it is interrupted while starting', async () => {
  const demo = startDemo([]);
  await expect.poll(() => demo.printed.stderr).toContain('Starting etcd');
  expect(await demo.interrupt()).toEqual(CLEAN);
});

test('opens the same fleet read-only where no API server can be had', async () => {
  // A platform with no envtest archive, and nothing on PATH, so that no download is tried.
  const demo = startDemo(['--clusters=2'], (home) => {
    writeFileSync(
      join(home, 'platform.cjs'),
      "Object.defineProperty(process, 'arch', { value: 'mips' });",
    );
    return {
      PATH: home,
      HOME: home,
      KUBEBUILDER_ASSETS: '',
      ROLLCALL_CACHE_DIR: home,
      NODE_OPTIONS: `--require ${join(home, 'platform.cjs')}`,
    };
  });
  const api = await demo.api();
  expect(demo.printed.stderr).toMatch(/KUBEBUILDER_ASSETS[^]*read-only/);
  expect(await api.get('/info')).toMatchObject({ sandbox: true, readOnly: true });
  expect(await api.pool('dev-weu-platform-general')).toMatchObject({ ready: 3, health: 'healthy' });
  expect(await demo.interrupt()).toEqual(CLEAN);
});
