import { spawnSync } from 'node:child_process';
import { test as base, expect } from '@playwright/test';
import { type Command, ROLLCALL, type ServerProcess, startProcess, succeed } from './process.ts';

const START_LIMIT_MS = 180_000;

export const hasKubectl = !spawnSync('kubectl', ['version', '--client']).error;

export interface Demo extends ServerProcess {
  kubectl: (...args: string[]) => Promise<string>;
}

function run(...args: string[]): Promise<ServerProcess> {
  return startProcess([...ROLLCALL, ...args], { env: process.env });
}

async function startDemo(): Promise<Demo> {
  const demo = await run('demo', '--port=0', '--clusters=14', '--step-ms=300');
  const kubeconfig = /^Kubeconfig: (.+)/m.exec(demo.output())?.[1];
  if (!kubeconfig) {
    await demo.stop();
    throw new Error(`The demo has no API server.\n${demo.output()}`);
  }
  const kubectl: Command = ['kubectl', `--kubeconfig=${kubeconfig}`, '--cache-dir='];
  return { ...demo, kubectl: (...args) => succeed([...kubectl, ...args], { env: process.env }) };
}

interface TestFixtures {
  /** Starts `rollcall serve`, and stops it after the test. */
  serve: (kubeconfig: string, ...flags: string[]) => Promise<ServerProcess>;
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
    const servers: ServerProcess[] = [];
    await provide(async (kubeconfig, ...flags) => {
      const port = flags.some((flag) => flag.startsWith('--port')) ? [] : ['--port=0'];
      const server = await run('serve', `--kubeconfig=${kubeconfig}`, ...port, ...flags);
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
