import { dirname } from 'node:path';
import { expect } from '@playwright/test';
import { startSandbox } from '@rollcall/sandbox';
import { ALERTMANAGER, startAlertmanager } from '../support/alertmanager.ts';
import { test } from '../support/demo.ts';
import { freePort } from '../support/nginx.ts';
import { button, goTo, link, openPool, region, rows } from './steps.ts';

const SLOW = { timeout: 120_000 };
const POOL = { namespace: 'platform', name: 'dev-weu-platform-general' };

test('an alert leads to two dead nodes, which are replaced, and History tells it after a crash', async ({
  page,
  serve,
  excuse,
}) => {
  test.skip(!ALERTMANAGER, 'Alertmanager is not installed');
  test.slow();
  excuse(/ERR_CONNECTION_REFUSED|ERR_INCOMPLETE_CHUNKED_ENCODING|ERR_CONNECTION_RESET/);
  // The page of a node that has gone asks for it, and is told so.
  excuse(/404/);
  await using running = new AsyncDisposableStack();
  const sandbox = running.adopt(await startSandbox({ clusters: 1, stepMs: 200 }), (one) =>
    one.stop(),
  );
  const manager = running.use(await startAlertmanager());
  const { endpoint, caFile, tokenFile } = sandbox.azure;
  const flags = [
    `--port=${await freePort()}`,
    `--alertmanager=${manager.url}`,
    `--data-dir=${dirname(sandbox.kubeconfigPath)}`,
    '--workload-access',
    '--azure-credential=token-file',
    `--azure-endpoint=${endpoint}`,
    `--azure-ca-file=${caFile}`,
    `--azure-token-file=${tokenFile}`,
  ];
  const server = await serve(sandbox.kubeconfigPath, ...flags);
  const told = (status: string) =>
    manager.notified.filter((one) => one.status === status && one.labels.code === 'vm-stopped');

  // An open pool is read from Azure more often, which saves waiting for the next sweep.
  await openPool(page, server.url, 'dev-weu-platform', 'general');
  await expect(rows(page, 'Roll call').first()).toContainText('Running', SLOW);
  sandbox.faults.enable('vms-stopped', POOL);
  await expect.poll(() => told('firing'), SLOW).toHaveLength(2);

  await page.goto(told('firing')[0].generatorURL);
  await expect(region(page, 'Verdict')).toContainText('VM stopped');
  await link(page, 'Boot log').click();
  await expect(region(page, 'Boot log')).toContainText('--token <masked>');
  await page.getByText('Replace the 2 dead nodes of its pool…').click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('list', { name: 'Steps' })).toBeVisible();
  for (const warning of await dialog.getByRole('checkbox').all()) await warning.check();
  await button(dialog, 'Replace').click();
  await expect(page.getByRole('status', { name: 'State' })).toHaveText('Succeeded', SLOW);
  await expect.poll(() => told('resolved'), SLOW).toHaveLength(2);
  await goTo(page, 'History');
  const events = (text: string) => rows(page, 'Events').filter({ hasText: text });
  await expect(events('Roll succeeded')).toHaveCount(1);

  await server.stop('SIGKILL');
  await serve(sandbox.kubeconfigPath, ...flags);
  await page.reload();
  await expect(events('Rollcall was not running')).toHaveCount(1);
  for (const [text, count] of Object.entries({
    'is deallocated': 2,
    'Cleared: VM stopped': 2,
    'Roll started': 1,
    'Roll succeeded': 1,
    'Node removed': 2,
    'Node added': 2,
  }))
    await expect(events(text), text).toHaveCount(count);
  await link(events('Node removed').first(), 'Open node').click();
  await expect(page.getByText('Not in the fleet now')).toBeVisible();
  await expect(events('is deallocated')).toHaveCount(1);
  await page.goto('about:blank');
});

test('a silenced cause leaves Needs attention, and stays listed', async ({ page, demo }) => {
  const attention = region(page, 'Needs attention');
  await page.goto(demo.url);
  await expect(attention).toContainText('Azure quota exceeded');
  await goTo(page, 'Findings');
  await button(page, 'Azure quota exceeded').click();
  await button(region(page, 'Azure quota exceeded'), 'Silence this cause…').click();
  await page.getByRole('dialog').getByLabel('Reason').fill('More quota is on order');
  await button(page.getByRole('dialog'), 'Silence').click();
  await expect(region(page, 'Azure quota exceeded')).toContainText('Silenced until');
  await goTo(page, 'Fleet');
  await expect(attention).toContainText(/findings? silenced/);
  await expect(attention).not.toContainText('Azure quota exceeded');
  await goTo(page, 'Findings');
  const mark = region(page, 'Azure quota exceeded').getByRole('img', { name: 'Silenced' });
  await expect(mark).toBeVisible();
  await button(
    rows(page, 'Silences').filter({ hasText: 'More quota is on order' }),
    'End now',
  ).click();
  await expect(mark).toHaveCount(0);
});
