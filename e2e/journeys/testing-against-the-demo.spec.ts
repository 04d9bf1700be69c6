import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { test as base, expect } from '@playwright/test';

// Where Rollcall is installed, this is ['rollcall'].
const ROLLCALL = ['node', `${import.meta.dirname}/../../dist/server/main.js`];

const test = base.extend<{ demo: { url: string; faults: string } }>({
  demo: [
    async ({ page }, provide) => {
      const flags = ['--clusters=1', '--seed=1', '--port=0', '--step-ms=100'];
      const [program, ...args] = [...ROLLCALL, 'demo', ...flags];
      const child = spawn(program, args, { stdio: ['ignore', 'pipe', 'inherit'] });
      const ended = once(child, 'close');
      let url, faults;
      for await (const line of createInterface(child.stdout)) {
        url ??= /^Rollcall is at (.+)/.exec(line)?.[1];
        faults ??= /^Faults: (.+)/.exec(line)?.[1];
        if (faults) break;
      }
      if (!url || !faults) throw new Error('The demo did not start.');
      await provide({ url, faults });
      await page.close();
      child.kill();
      await ended;
    },
    { timeout: 180_000 },
  ],
});

test('a pool that is out of quota says so, and then recovers', async ({ page, request, demo }) => {
  const setFault = async (enabled: boolean) => {
    const data = { fault: 'quota-exceeded', pool: 'dev-weu-platform-general', enabled };
    await expect(await request.post(demo.faults, { data })).toBeOK();
  };
  await setFault(true);

  await page.goto(demo.url);
  await page.getByRole('link', { name: 'dev-weu-platform', exact: true }).click();
  await page.getByRole('link', { name: 'general', exact: true }).click();
  await page.getByRole('button', { name: 'Scale', exact: true }).click();
  const dialog = page.getByRole('dialog');
  await dialog.getByRole('spinbutton', { name: 'Replicas' }).fill('4');
  await dialog.getByRole('button', { name: 'Apply', exact: true }).click();
  await expect(dialog).toContainText('Applied');
  await dialog.getByRole('button', { name: 'Close', exact: true }).click();

  const main = page.getByRole('main');
  await expect(main).toContainText('Azure quota exceeded', { timeout: 30_000 });
  await setFault(false);
  await expect(main).toContainText('4 / 4', { timeout: 30_000 });
  await expect(main).not.toContainText('Azure quota exceeded');
});
