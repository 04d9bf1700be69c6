import { execFile, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { test as base, expect } from '@playwright/test';

const BUNDLE = fileURLToPath(new URL('../../dist/server/main.js', import.meta.url));
const START_LIMIT_MS = 180_000;

export const hasKubectl = !spawnSync('kubectl', ['version', '--client']).error;

export interface Rollcall {
  url: string;
  stop: () => Promise<void>;
}

export interface Demo extends Rollcall {
  kubectl: (...args: string[]) => Promise<string>;
}

/** Runs the built command until it prints a line that matches `last`. */
async function run(args: string[], last: RegExp): Promise<Rollcall & { printed: string }> {
  const child = spawn(process.execPath, [BUNDLE, ...args], { stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  let printed = '';
  let logged = '';
  child.stderr.on('data', (chunk) => (logged += String(chunk)));
  const started = new Promise<true>((resolve) =>
    createInterface(child.stdout).on('line', (line) => {
      printed += `${line}\n`;
      if (last.test(line)) resolve(true);
    }),
  );
  if ((await Promise.race([started, closed])) !== true) {
    throw new Error(`rollcall ${args.join(' ')} stopped early.\n${printed}${logged}`);
  }
  return {
    printed,
    url: /Rollcall is at (\S+)/.exec(printed)?.[1] ?? '',
    async stop() {
      child.kill('SIGINT');
      await closed;
    },
  };
}

async function startDemo(): Promise<Demo> {
  const args = ['demo', '--port=0', '--clusters=14', '--step-ms=300'];
  const { printed, ...demo } = await run(args, /^Kubeconfig: /);
  const kubeconfig = `--kubeconfig=${/Kubeconfig: (.+)/.exec(printed)?.[1]}`;
  return {
    ...demo,
    kubectl: async (...rest) =>
      (await promisify(execFile)('kubectl', [kubeconfig, '--cache-dir=', ...rest])).stdout,
  };
}

interface TestFixtures {
  /** Starts `rollcall serve`, and stops it after the test. */
  serve: (kubeconfig: string, ...flags: string[]) => Promise<Rollcall>;
  /** Excuses console errors that the test causes on purpose. Any other fails it. */
  excuse: (pattern: RegExp) => void;
}

export const test = base.extend<TestFixtures, { demo: Demo }>({
  demo: [
    // oxlint-disable-next-line no-empty-pattern -- Playwright reads dependencies from the pattern.
    async ({}, provide) => {
      const demo = await startDemo();
      await provide(demo);
      await demo.stop();
    },
    { scope: 'worker', timeout: START_LIMIT_MS },
  ],

  async serve({ page }, provide) {
    const servers: Rollcall[] = [];
    await provide(async (kubeconfig, ...flags) => {
      const port = flags.some((flag) => flag.startsWith('--port')) ? [] : ['--port=0'];
      const server = await run(
        ['serve', `--kubeconfig=${kubeconfig}`, ...port, ...flags],
        /Rollcall is at/,
      );
      servers.push(server);
      return server;
    });
    // The page would otherwise report the loss of its server.
    await page.goto('about:blank');
    await Promise.all(servers.map((server) => server.stop()));
  },

  excuse: [
    async ({ context }, provide) => {
      const excused: RegExp[] = [];
      const problems: string[] = [];
      context.on('weberror', (error) => problems.push(`Uncaught: ${error.error().stack}`));
      context.on('console', (message) => {
        if (message.type() === 'error') problems.push(message.text());
      });
      await context.addInitScript(
        `addEventListener('securitypolicyviolation', (event) =>
          console.error('Policy violation:', event.violatedDirective, event.blockedURI))`,
      );
      await context.route(
        ({ hostname }) => hostname !== '127.0.0.1',
        (route) => {
          problems.push(`Outside request: ${route.request().url()}`);
          return route.abort();
        },
      );
      await provide((pattern) => excused.push(pattern));
      expect(problems.filter((text) => !excused.some((pattern) => pattern.test(text)))).toEqual([]);
    },
    { auto: true },
  ],
});
