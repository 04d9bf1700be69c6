import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { parse } from 'csv-parse/sync';
import { test } from '../support/demo.ts';
import { button, connection, download, goTo, link, openPool, region, rows } from './steps.ts';

async function list(page: Page, url: string) {
  return (await (await page.request.get(url)).json()).items;
}

async function openPalette(page: Page) {
  await expect(connection(page)).toHaveText('Live');
  await page.keyboard.press('ControlOrMeta+k');
  const box = page.getByRole('combobox', { name: 'Search the fleet' });
  await expect(box).toBeFocused();
  return box;
}

async function expectAccessible(page: Page) {
  expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
}

function exported(page: Page, name: string) {
  return download(page, button(page, name));
}

test('what an alert says leads to the node’s page', async ({ page, demo }) => {
  const pools = await list(page, `${demo.url}/api/v1/pools`);
  const pool = pools.find(({ name }) => name === 'prod-weu-payments-workers');
  const instances = await list(page, `${demo.url}/api/v1/pools/${pool.id}/instances`);
  const { name, node, providerId } = instances.findLast(({ health }) => health === 'healthy');
  const heading = page.getByRole('heading', { level: 1 });

  const alert = `[FIRING:1] KubeNodeNotReady {cluster="${pool.clusterName}",node="${node.name}"}`;
  for (const text of [
    ` "${node.name}" `,
    providerId.toUpperCase(),
    providerId.replace('azure://', ''),
    alert,
    `${'See the runbook. '.repeat(150)} node = ${node.name}`,
  ]) {
    await page.goto(demo.url);
    await openPalette(page);
    await page.keyboard.insertText(text);
    await page.keyboard.press('Enter');
    await expect(heading).toHaveText(node.name);
  }

  await (await openPalette(page)).fill(Array.from({ length: 500 }, (_, n) => `word${n}`).join(' '));
  await expect(page.getByRole('status', { name: 'Search status' })).toContainText('not searched');
  await page.keyboard.press('Escape');

  const addressed = instances.findLast(
    (one) => one.node.name && one.addresses.length > 0 && one.name !== name,
  );
  await (await openPalette(page)).fill(`${addressed.addresses[0]}:9100 down`);
  await page.getByRole('option', { name: addressed.node.name }).click();
  await expect(heading).toHaveText(addressed.node.name);
});

test('a stuck roll needs attention, and one click says why', async ({ page, demo }) => {
  await page.goto(demo.url);
  // The demo's roll is called blocked about half a minute after it starts.
  await link(region(page, 'Needs attention'), 'Open roll').click({ timeout: 90_000 });
  const card = page.getByRole('alert');
  await expect(card).toContainText(/stage-eus2-search \/ general.*shop\/checkout · allows 0/s);
  await expect(card.getByText(/^Next step: ./)).toBeInViewport();
  await card.getByRole('link', { name: /^Open (node|instance)$/ }).press('Enter');
  await expect(rows(page, 'Roll call').getByRole('button', { expanded: true })).toBeFocused();
});

test('the palette works from the keyboard, and tells no match from no answer', async ({
  page,
  demo,
  excuse,
}) => {
  await page.goto(demo.url);
  const opener = button(page, /^Search/);
  await opener.click();
  const box = page.getByRole('combobox', { name: 'Search the fleet' });
  const status = page.getByRole('status', { name: 'Search status' });
  await box.fill('nothing-like-this');
  await expect(status).toContainText('Nothing that you can see matches');
  await expect(box).toHaveAttribute('aria-expanded', 'false');
  excuse(/ERR_FAILED/);
  await page.route(/search\?q=lost/, (route) => route.abort());
  await box.fill('lost');
  await expect(status).toHaveText('The Rollcall server did not answer.');
  await page.keyboard.press('Escape');
  await expect(opener).toBeFocused();

  await (await openPalette(page)).fill('prod-weu-payments');
  const options = page.getByRole('listbox', { name: 'Results' }).getByRole('option');
  await expect(options.first()).toContainText('Cluster');
  await page.keyboard.press('ArrowDown');
  await expect(options.nth(1)).toHaveAttribute('aria-selected', 'true');
  await expect(box).toHaveAttribute(
    'aria-activedescendant',
    await options.nth(1).getAttribute('id'),
  );
  await expectAccessible(page);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('table', { name: 'Roll call' })).toBeVisible();
});

test('a filtered, sorted list is saved, exported and walked', async ({ page, demo }) => {
  const expected = (await list(page, `${demo.url}/api/v1/clusters`))
    .filter(({ providerLabel }) => ['AKS', 'CAPZ'].includes(providerLabel))
    .map(({ name }) => name)
    .toSorted()
    .toReversed();
  const names = rows(page, 'Clusters').locator('a.name');
  await page.goto(demo.url);
  await page.getByRole('searchbox').fill('provider:aks,capz');
  const heading = page.getByRole('columnheader', { name: 'Name' });
  for (const direction of ['ascending', 'descending']) {
    await button(heading, 'Name').click();
    await expect(heading).toHaveAttribute('aria-sort', direction);
  }
  await button(page, 'Save or delete views').click();
  await page.getByLabel('Name for this view').fill('On Azure');
  await expectAccessible(page);
  await page.keyboard.press('Enter');

  await page.goto(`${demo.url}/pools`);
  const view = link(page.getByRole('navigation', { name: 'Saved views' }), 'On Azure');
  await view.click();
  await expect(names).toHaveText(expected);
  const lines = (await exported(page, 'Export clusters as CSV')).trim().split('\n');
  expect(lines.map((line) => line.split(',')[0])).toEqual(['name', ...expected]);
  const { items } = JSON.parse(await exported(page, 'Export clusters as JSON'));
  expect(items.map(({ name }) => name)).toEqual(expected);

  for (const key of ['j', 'j', 'j', 'k', 'Enter']) await page.keyboard.press(key);
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(expected[1]);

  await button(page, 'Save or delete views').click();
  await button(page, 'Delete On Azure').click();
  await button(page, 'Delete').click();
  await button(page, 'Close').click();
  await expect(view).toHaveCount(0);
});

test('a roll call, findings and hosts are exported whole, or as filtered', async ({
  page,
  demo,
}) => {
  const csv = async (name: string) =>
    parse<Record<string, string>>(await exported(page, `Export ${name} as CSV`), { columns: true });

  await openPool(page, demo.url, 'prod-weu-payments', 'workers');
  await expect(rows(page, 'Roll call').first()).toContainText('Deallocated');
  await expect(button(page, /^\d+ agree Show$/)).toBeVisible();
  const instances = await csv('nodes');
  const served = await list(page, `${page.url().replace('/pools/', '/api/v1/pools/')}/instances`);
  expect(instances.map(({ name }) => name).toSorted()).toEqual(
    served.map(({ name }) => name).toSorted(),
  );
  expect(instances[0]).toMatchObject({ 'vm.power': 'deallocated', ready: 'false' });
  expect(instances.at(-1)).toMatchObject({ health: 'healthy', outdated: 'false' });

  await page.goto(`${demo.url}/findings?cause=VM+stopped&q=prod-weu-payments`);
  await expect(region(page, 'VM stopped')).toBeVisible();
  expect(await csv('findings')).toMatchObject([
    { title: 'VM stopped', clusterName: 'prod-weu-payments' },
  ]);

  await page.goto(`${demo.url}/hosts?state=free`);
  const hosts = await csv('hosts');
  await expect(rows(page, 'Hosts').locator('a.name')).toHaveText(hosts.map(({ name }) => name));
  expect(hosts[0]).toMatchObject({ state: 'free', addresses: expect.stringMatching(/^\d+\./) });
});

test('an old image leads to its pools, and on to a roll to the newer one', async ({
  page,
  demo,
}) => {
  await page.goto(demo.url);
  await goTo(page, 'Versions');
  await expect(link(rows(page, 'Kubernetes versions'), '1.33.5')).toBeVisible();
  await expectAccessible(page);
  const cells = rows(page, 'Images')
    .filter({ hasText: /ubuntu-2404.*2026\.11\.2 runs elsewhere/ })
    .getByRole('cell');
  const pools = Number(await cells.nth(5).textContent());
  const image = await cells.nth(1).locator('[title]').getAttribute('title');
  await link(cells, image).click();

  await expect(rows(page, 'Pools')).toHaveCount(pools);
  const { items } = JSON.parse(await exported(page, 'Export pools as JSON'));
  expect(items.filter(({ running }) => running.images.includes(image))).toHaveLength(pools);
  for (const key of ['j', 'x']) await page.keyboard.press(key);
  await expect(page.getByRole('status', { name: 'Selection' })).toHaveText('1 selected');
  await button(page, 'Roll in waves…').click();
  await expect(page.getByRole('dialog')).toContainText(items[0].clusterName);
  await button(page, 'Change it to 2026.11.2').click();
  await expect(page.getByRole('list', { name: 'Order' })).toContainText(/\d → 2026\.11\.2/);
});
