import { expect, type Page } from '@playwright/test';
import { type Sandbox, startSandbox } from '@rollcall/sandbox';
import { test as base } from '../support/demo.ts';
import {
  agreeToPlan,
  button,
  connectedTo,
  download,
  goTo,
  link,
  openPool,
  region,
  rows,
} from './steps.ts';

const ROLLING = { timeout: 90_000 };
const DEV = { namespace: 'platform', cluster: 'dev-weu-platform' };
const PROD = { namespace: 'payments', cluster: 'prod-weu-payments' };

let sandbox: Sandbox;

const test = base.extend<{ url: string }>({
  async url({ serve }, provide) {
    const server = await serve(sandbox.kubeconfigPath, ...connectedTo(sandbox));
    await provide(server.url);
  },
});

test.beforeAll(async () => {
  sandbox = await startSandbox({ clusters: 2, stepMs: 200 });
  await sandbox.workloads.startApiServer(`${DEV.namespace}/${DEV.cluster}`);
});
test.afterAll(() => sandbox.stop());

const poolOf = ({ namespace, cluster }: typeof DEV, pool: string) => ({
  namespace,
  name: `${cluster}-${pool}`,
});
const pathOf = (namespace: string, rest: string) =>
  `/apis/cluster.x-k8s.io/v1beta2/namespaces/${namespace}/${rest}`;
const stateOf = (page: Page) => page.getByRole('status', { name: 'State' });

async function machinesOf({ namespace, name }: ReturnType<typeof poolOf>): Promise<string[]> {
  const { body } = await sandbox.client.request<any>({ path: pathOf(namespace, 'machines') });
  const names: string[] = body.items.map((machine: any) => machine.metadata.name);
  return names.filter((machine) => machine.startsWith(name));
}

async function patchDeployment({ namespace, name }: ReturnType<typeof poolOf>, spec: object) {
  const path = pathOf(namespace, `machinedeployments/${name}`);
  await sandbox.client.request({ method: 'PATCH', path, body: { spec } });
}

/** A roll quotes a budget only after half a minute of draining, so this one has drained for longer. */
async function backdateDrain({ namespace, name }: ReturnType<typeof poolOf>): Promise<void> {
  const path = pathOf(namespace, 'machines');
  let draining: any;
  await expect
    .poll(async () => {
      const { body } = await sandbox.client.request<any>({ path });
      draining = body.items.find(
        ({ metadata, status }: any) => metadata.name.startsWith(name) && status?.deletion,
      );
      return draining;
    }, ROLLING)
    .toBeDefined();
  const nodeDrainStartTime = new Date(Date.now() - 60_000).toISOString();
  await sandbox.client.request({
    method: 'PATCH',
    path: `${path}/${draining.metadata.name}/status`,
    body: { status: { deletion: { nodeDrainStartTime } } },
  });
}

test('one instance is replaced, from the keyboard', async ({ page, url }) => {
  const general = poolOf(DEV, 'general');
  const [chosen = '', ...kept] = await machinesOf(general);
  await openPool(page, url, DEV.cluster, 'general');
  const dialog = page.getByRole('dialog', { name: 'Roll general' });

  for (const key of ['j', 'x', 'j', 'x']) await page.keyboard.press(key);
  await button(page, 'Replace 2 selected…').press('Enter');
  await expect(dialog.getByRole('radio', { name: 'Chosen (2)' })).toBeFocused();
  await expect(dialog).toContainText(/Nodes replaced2/);
  await page.keyboard.press('ArrowLeft');
  await expect(dialog).toContainText(/Nodes replaced3/);
  await page.keyboard.press('Escape');
  await expect(button(page, 'Replace 2 selected…')).toBeFocused();

  await button(rows(page, 'Roll call'), `${chosen}: Healthy`).press('Enter');
  await button(page, 'Replace…').press('Enter');
  const short = page.getByRole('dialog', { name: `Replace ${chosen}` });
  await expect(short).toContainText(/Nodes replaced1/);
  for (const warning of await short.getByRole('checkbox').all()) await warning.check();
  await short.getByLabel('Reason').press('Enter');

  await expect(stateOf(page)).toHaveText('Succeeded', ROLLING);
  await expect(region(page, 'Progress')).toContainText('1 of 1');
  await expect(rows(page, 'What ran when it ended').filter({ hasText: /\dNew/ })).toHaveCount(1);
  const now = await machinesOf(general);
  expect(now).toHaveLength(3);
  expect(now).toEqual(expect.arrayContaining(kept));
  expect(now).not.toContain(chosen);
});

test('three waves block on a disruption budget, name it, and go on when it is lifted', async ({
  page,
  context,
  url,
}) => {
  const workers = poolOf(DEV, 'workers');
  sandbox.faults.enable('drain-blocked', workers);
  await sandbox.workloads.settled();
  const dialog = page.getByRole('dialog', { name: 'Roll 3 pools' });

  await test.step('filter by what runs, and select what matches', async () => {
    await page.goto(`${url}/pools`);
    const filter = page.getByRole('searchbox', { name: 'Filter pools' });
    await filter.fill('imag:2026.11');
    await expect(page.getByRole('status', { name: 'About the filter' })).toContainText(
      'Did you mean image?',
    );
    await expect(rows(page, 'Pools')).toHaveCount(0);
    await filter.fill('image:2026.11 version:1.34 -cluster:prod');
    await page.reload();
    await page.getByRole('checkbox', { name: 'Select all 3 matching pools' }).check();
    await button(page, 'Roll in waves…').click();
  });

  await test.step('plan a canary and two waves, carrying an image', async () => {
    await dialog.getByLabel('Pools in a wave').fill('0');
    await expect(dialog).toContainText('A wave is 1 to 500 pools');
    await dialog.getByLabel('Pools in a wave').fill('1');
    // Nothing can hold a countdown, so it must outlast a stall.
    await dialog.getByLabel('Soak afterwards').fill('0.15');
    const canary = dialog.getByRole('list', { name: 'Order' }).getByRole('listitem').nth(1);
    await expect(canary).toContainText('general');
    await button(dialog, `Roll earlier: ${DEV.cluster} / control-plane`).press('Enter');
    await page.keyboard.press('Enter');
    await expect(canary).toContainText('control-plane');
    await button(dialog, `Roll later: ${DEV.cluster} / control-plane`).press('Enter');
    await page.keyboard.press('Enter');
    await dialog.getByLabel('Change as it rolls').selectOption('Image version');
    await dialog.getByLabel('Change it to').fill('2026.12.1');
    await expect(dialog.getByRole('list', { name: 'Order' }).getByRole('listitem')).toHaveText([
      /^Canary/,
      /general.*2026\.11\.2 → 2026\.12\.1/,
      /^Wave 2/,
      /workers.*→ 2026\.12\.1/,
      /^Wave 3/,
      /control-plane.*→ 2026\.12\.1/,
    ]);
    await expect(dialog.getByRole('list', { name: 'Checks' })).toContainText('shop/checkout');
    const start = await agreeToPlan(page, 'December image');
    await expect(start).toBeDisabled();
    await dialog.getByLabel('to confirm').fill('3 pools');
    await start.dblclick();
  });

  await test.step('soak the canary, then block', async () => {
    await expect(region(page, 'Canary')).toContainText(/soaking: \d s left/, ROLLING);
    await backdateDrain(workers);
    const card = page.getByRole('alert');
    await expect(card).toContainText(/^Blocked for 1 min.* dev-weu-platform \/ workers/, ROLLING);
    await expect(card).toContainText(/Node.+Statedraining.*Podshop\/checkout-/);
    await expect(card).toContainText(/PodDisruptionBudgetshop\/checkout · allows 0.*Next step: /s);
    await expect(card.getByRole('link', { name: 'What this means' })).toHaveAttribute(
      'href',
      /help\/findings#drain-blocked$/,
    );
    await expect(region(page, 'Wave 3')).toContainText(/Waiting for wave 2.*0 of 3 replaced/);
    await context.grantPermissions(['clipboard-read', 'clipboard-write']);
    await button(card, 'Copy kubectl command').click();
    expect(await page.evaluate<string>('navigator.clipboard.readText()')).toMatch(
      /kubectl --context sandbox [^]* describe /,
    );
    await link(card, 'Open node').click();
    await expect(page.getByRole('region', { name: /^About .*workers/ })).toBeVisible();
    await page.goBack();
  });

  await test.step('finish once the budget is lifted, and export what runs', async () => {
    sandbox.faults.disable('drain-blocked', workers);
    await expect(stateOf(page)).toHaveText('Succeeded', ROLLING);
    await expect(page.getByRole('alert')).toHaveCount(0);
    await expect(region(page, 'Progress')).toContainText('10 of 10');
    const running = rows(page, 'What ran when it ended');
    await expect(running).toHaveText(
      Array.from({ length: 10 }, () => /2026\.12\.1.*New$/),
      ROLLING,
    );

    const machines = await machinesOf({ namespace: DEV.namespace, name: DEV.cluster });
    const { items } = JSON.parse(await download(page, link(page, 'JSON')));
    expect(items.map((row: any) => row.instance).toSorted()).toEqual(machines.toSorted());
    const [, ...lines] = (await download(page, link(page, 'CSV'))).trim().split('\n');
    expect(lines.filter((line) => line.includes('2026.12.1'))).toHaveLength(10);
    const record = JSON.parse(await download(page, link(page, 'Export record')));
    expect(record).toMatchObject({ reason: 'December image', state: 'succeeded', waveCount: 3 });

    const events = region(page, 'Timeline').getByRole('listitem');
    await expect(events).toHaveCount(record.events.filter((event: any) => !event.minor).length);
    await button(page, 'All').click();
    await expect(events).toHaveCount(record.events.length);
    await goTo(page, 'Rolls');
    await expect(rows(page, 'Rolls').filter({ hasText: 'December image' })).toHaveCount(1);
  });
});

test('a roll begun elsewhere is followed without controls, until it ends', async ({
  page,
  url,
}) => {
  const general = poolOf(PROD, 'general');
  sandbox.faults.enable('quota-exceeded', general);
  await patchDeployment(general, { rollout: { after: new Date().toISOString() } });
  await openPool(page, url, PROD.cluster, 'general');
  await expect(page.getByRole('link', { name: /^Roll begun elsewhere/ })).toBeVisible();
  await goTo(page, 'Rolls');
  await rows(page, 'Rolls').filter({ hasText: 'Begun elsewhere' }).getByRole('link').click();
  await expect(page.getByRole('alert')).toContainText(/^Blocked.*quota.*Next step/s, ROLLING);
  await expect(button(page, /^Pause|^Cancel/)).toHaveCount(0);

  sandbox.faults.disable('quota-exceeded', general);
  await expect(page.getByText('This roll is no longer under way')).toBeVisible(ROLLING);
  await link(page, `${PROD.cluster} / general`).click();
  await expect(page.getByText('3 / 3')).toBeVisible();
});

test('a failed canary halts the roll, and no other pool is touched', async ({ page, url }) => {
  const spared = poolOf(PROD, 'control-plane');
  const originals = await machinesOf(spared);
  sandbox.faults.enable('bootstrap-failed', poolOf(PROD, 'general'));
  await page.goto(`${url}/pools?q=health:healthy`);
  for (const pool of ['prod-weu-payments / general', 'prod-weu-payments / control-plane']) {
    await page.getByRole('checkbox', { name: `Select ${pool}` }).check();
  }

  await test.step('a row that stops matching stays under the pointer', async () => {
    await page.getByRole('checkbox', { name: 'Select dev-weu-platform / general' }).check();
    await patchDeployment(poolOf(DEV, 'general'), { paused: true });
    await expect(page.getByRole('status', { name: 'Selection' })).toHaveText(
      '3 selected, 1 not matching',
    );
    await expect(rows(page, 'Pools').nth(1)).toContainText(/dev-weu-platform \/ general.*Paused/);
    await button(page, 'Roll in waves…').hover();
    await expect(link(page, 'dev-weu-platform / general')).toHaveCount(0);
  });

  await button(page, 'Roll in waves…').click();
  await expect(page.getByRole('dialog')).toContainText('This roll is refused');
  await button(page, 'Drop 1 refused pool').click();
  await page.getByLabel('Stop on first failure').uncheck();
  const start = await agreeToPlan(page, 'Bad image');
  await page.getByLabel('to confirm').fill('2 pools');
  await start.click();

  await expect(stateOf(page)).toHaveText('Failed', ROLLING);
  await expect(page.getByRole('alert')).toContainText(
    /^Failed.*prod-weu-payments \/ general.*extension state failed/s,
  );
  await expect(region(page, 'Wave 2')).toContainText(/Never begun.*0 of 3 replaced/);
  await expect(region(page, 'Progress')).toContainText('1 failed');
  await expect(page.getByText('nodes are still being replaced')).toBeVisible();

  expect(await machinesOf(spared)).toEqual(originals);
});
