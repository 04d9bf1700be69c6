import { expect, type Locator } from '@playwright/test';
import { test } from '../support/demo.ts';
import { button, link, openPool, region, rows } from './steps.ts';

const LAPTOP = { width: 1280, height: 800 };
const PHONE = { width: 390, height: 844 };

/** The text of whatever in it is cut short, or scrolls sideways. */
function cutIn(locator: Locator): Promise<string[]> {
  return locator.locator('*:not(.sr-only)').evaluateAll((all) =>
    all
      .filter((one) => one.scrollWidth > one.clientWidth)
      .filter((one) => one.ownerDocument.defaultView.getComputedStyle(one).overflowX !== 'visible')
      .map((one) => one.textContent),
  );
}

test('Findings has a line for each cause that the sidebar counts, and draws quota', async ({
  page,
  demo,
}) => {
  await page.goto(`${demo.url}/findings`);
  const quota = region(page, 'Azure quota exceeded');
  await expect(quota).toContainText(/\d+ of 100 used in \w+/);
  expect((await quota.boundingBox())!.height).toBeLessThan(40);
  await expect(async () => {
    const lines = await page
      .getByRole('main')
      .getByRole('button', { expanded: false })
      .and(page.locator('h2 *'))
      .count();
    expect(await link(page, `Findings ${lines}`).count()).toBe(1);
    expect(await page.getByText(`${lines} causes, with`).count()).toBe(1);
  }).toPass();

  await button(page, 'Azure quota exceeded').press('Enter');
  await expect(quota).toContainText(/\d+ needed · standard\w+Family Cores/);
  await link(quota, 'Open node').last().click();
  await expect(region(page, 'Verdict')).toContainText('of 100 used');
  await page.goBack();
  await expect(button(page, 'Azure quota exceeded')).toHaveAttribute('aria-expanded', 'true');
});

test('on a laptop the roll call is whole, and has only the sides that apply', async ({
  page,
  demo,
}) => {
  await page.setViewportSize(LAPTOP);
  const rollCall = region(page, 'Roll call');
  await openPool(page, demo.url, 'prod-weu-payments', 'workers');
  await expect(rows(page, 'Roll call').first()).toContainText(
    /prod-weu-payments-workers0000\w\w.*Deallocated/,
  );
  await expect(page.getByRole('columnheader', { name: 'Kubelet' })).toBeInViewport({ ratio: 1 });
  expect(await cutIn(rollCall)).toEqual([]);

  await openPool(page, demo.url, 'prod-weu-apps', 'ungrouped');
  await expect(rollCall).toContainText('Azure VM');
  await expect(rollCall).not.toContainText(/Machine|Does not apply/);

  await page.goto(`${demo.url}/pools`);
  await expect(button(page, 'Ready / desired')).toBeVisible();
  await expect(page.getByRole('columnheader', { name: 'Running roll' })).toBeInViewport({
    ratio: 1,
  });
});

test('a node goes by one name, and its tables fit a laptop and a phone', async ({ page, demo }) => {
  const node = 'prod-weu-payments-workers00000o';
  const expectWhole = async (table: string): Promise<void> => {
    await expect(rows(page, table).first()).toBeVisible();
    const box = page.getByRole('table', { name: table, exact: true }).locator('..');
    for (const size of [PHONE, LAPTOP]) {
      await page.setViewportSize(size);
      expect(await box.evaluate((one) => one.scrollWidth - one.clientWidth), table).toBe(0);
    }
  };
  await page.goto(demo.url);
  await button(page, /^Search/).click();
  await page.keyboard.insertText('prod-weu-payments-workers-24');
  await page.getByRole('option', { name: new RegExp(`${node}.*Node$`) }).click();
  await expect(page.getByRole('heading', { level: 1 })).toHaveText(node);
  await expect(page).toHaveTitle(new RegExp(`^${node}`));
  await expect(region(page, 'Verdict')).toContainText(`The VM of ${node} is deallocated.`);
  await link(page, 'Conditions').click();
  await expectWhole('Conditions');
  await link(page, 'History').last().click();
  await expect(rows(page, 'Events').getByText(`${node} stopped being Ready.`)).toBeVisible();

  await link(page, 'workers').click();
  await expectWhole('Roll call');
  await page.setViewportSize(PHONE);
  const row = rows(page, 'Roll call').filter({ hasText: node });
  await expect(row.locator('td:visible')).toHaveText(['Deallocated', 'Not ready']);

  await page.goto(`${demo.url}/hosts`);
  await expectWhole('Hosts');
  await page.goto(`${demo.url}/resources/Machine.cluster.x-k8s.io`);
  await expect(page.getByRole('columnheader', { name: 'Phase' })).toBeVisible();
  await expectWhole('Machine');
});

test('a BYOH cluster has no region, and a phone says why a row is not healthy', async ({
  page,
  demo,
}) => {
  await page.goto(`${demo.url}/?q=provider:byoh&columns=region,subscription`);
  await expect(rows(page, 'Clusters').first()).toBeVisible();
  await expect(rows(page, 'Clusters').filter({ hasText: '?' })).toHaveCount(0);

  await page.setViewportSize(PHONE);
  for (const [path, table] of Object.entries({ '': 'Clusters', pools: 'Pools', nodes: 'Nodes' })) {
    await page.goto(`${demo.url}/${path}?q=prod-sea-search`);
    const name = rows(page, table)
      .first()
      .getByRole('cell')
      .filter({ has: page.getByRole('link') });
    await expect(name.getByText(/not created|quota/)).toBeVisible();
  }
});

test('the keyboard skips the navigation, and its focus is never lost or covered', async ({
  page,
  demo,
}) => {
  const main = page.getByRole('main');
  await page.setViewportSize({ width: 1280, height: 500 });
  await page.goto(`${demo.url}/nodes`);
  await expect(rows(page, 'Nodes')).toHaveCount(100);
  await page.keyboard.press('Tab');
  await expect(link(page, 'Skip to content')).toBeInViewport({ ratio: 1 });
  await page.keyboard.press('Enter');
  await page.keyboard.press('Tab');
  await expect(main.locator(':focus')).toHaveCount(1);

  const bar = (await page.getByRole('banner').boundingBox())!;
  await rows(page, 'Nodes').nth(60).getByRole('link').last().focus();
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press('Shift+Tab');
    expect((await page.locator(':focus').boundingBox())!.y).toBeGreaterThanOrEqual(bar.height);
  }

  await page.keyboard.press('Enter');
  await expect(page.getByRole('table', { name: 'Nodes', exact: true })).toHaveCount(0);
  await expect(main).toBeFocused();
});
