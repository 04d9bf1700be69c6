// Takes the README's picture from the built app, against the sandbox.
import { join } from 'node:path';
import { chromium, expect } from '@playwright/test';
import { startSandbox } from '@rollcall/sandbox';
import config from './playwright.config.ts';
import { azureOf, startRollcall } from './support/rollcall.ts';

await using running = new AsyncDisposableStack();
const sandbox = running.adopt(await startSandbox({ clusters: 2 }), (one) => one.stop());
const options = {
  kubeconfig: sandbox.kubeconfigPath,
  azure: azureOf(sandbox),
  workloadAccess: true,
  sandbox: true,
};
const rollcall = running.adopt(await startRollcall(options), (one) => one.close());
const browser = running.adopt(await chromium.launch(config.use?.launchOptions), (one) =>
  one.close(),
);

const page = await browser.newPage({ viewport: config.use?.viewport ?? null });
await page.goto(
  `${rollcall.url}/pools/${(await rollcall.api.pool('prod-weu-payments-workers')).id}`,
);
await expect(page.getByText('What joined the cluster')).toBeVisible();
await expect(page.getByText('6 disagree')).toBeVisible();
await page.screenshot({ path: join(import.meta.dirname, '../docs/pool.png') });
