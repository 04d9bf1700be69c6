import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from '@playwright/test';

const JOURNEYS = join(import.meta.dirname, 'journeys');
const withSandbox = readdirSync(JOURNEYS).filter(
  (name) =>
    name.endsWith('.spec.ts') &&
    readFileSync(join(JOURNEYS, name), 'utf8').includes('startSandbox'),
);

export default defineConfig({
  testDir: 'journeys',
  outputDir: '../test-results',
  // The first project's journeys share one demo, and always meet it in the same order.
  workers: 2,
  projects: [
    { name: 'demo', workers: 1, testIgnore: withSandbox },
    { name: 'sandbox', testMatch: withSandbox },
  ],
  retries: 0,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  forbidOnly: Boolean(process.env.CI),
  reporter: 'list',
  use: {
    viewport: { width: 1440, height: 900 },
    screenshot: 'only-on-failure',
    launchOptions: {
      executablePath: process.env.CHROME_PATH,
      args: [
        '--disable-background-networking',
        '--disable-component-update',
        '--disable-quic',
        '--disable-sync',
        '--no-first-run',
      ],
    },
  },
});
