import { expect } from '@playwright/test';
import { startSandbox } from '@rollcall/sandbox';
import { hasKubectl, test } from '../support/demo.ts';
import { merge } from '../support/git.ts';
import { Api } from '../support/rollcall.ts';
import { grant, teamServerUser, WRITE } from '../support/team.ts';
import { button, connectedTo, goTo, link, region } from './steps.ts';

const SLOW = { timeout: 300_000 };
// AKS under CAPZ, kubeadm on Azure, Gardener, and kubeadm on hosts.
const CLUSTERS = ['stage-neu-apps', 'stage-wus3-data', 'prod-neu-payments', 'prod-eus2-data'];
const FOUND_IN_AZURE = 'aks-stage-neu-apps';
const IN_GIT = 'stage-wus3-data-general';

const as = (user: string) => ({ 'x-forwarded-user': user, 'x-forwarded-groups': 'ops' });

test('an upgrade goes through a soak, a window, Git and an approval, and leaves its proof', async ({
  page,
  serve,
}) => {
  test.skip(!hasKubectl, 'kubectl is not installed');
  test.setTimeout(900_000);
  await using running = new AsyncDisposableStack();
  const sandbox = running.adopt(
    await startSandbox({ only: CLUSTERS, standalone: 3, fluxOwns: [IN_GIT], stepMs: 20 }),
    (one) => one.stop(),
  );
  await grant(sandbox.client, { kind: 'Group', name: 'ops' }, null, [
    WRITE,
    { ...WRITE, apiGroups: ['azure.rollcall'] },
  ]);
  const signIn = [
    '--auth=proxy',
    '--trusted-proxy=127.0.0.1',
    '--cloud-scope=*',
    '--require-approval=env:prod',
  ];
  const kubeconfig = await teamServerUser(sandbox.controlPlane);
  await grant(sandbox.client, { kind: 'User', name: 'rollcall' }, null, [
    { apiGroups: [''], resources: ['secrets'], verbs: ['get'] },
  ]);
  const { url } = await serve(
    kubeconfig,
    ...signIn,
    ...connectedTo(sandbox),
    '--azure-subscription=all',
  );
  const dialog = page.getByRole('dialog');
  const editStage = async (name: string, change: () => Promise<unknown>) => {
    await button(page, `Edit the stage ${name}`).click();
    await change();
    await dialog.getByLabel('Pools at once').fill('3');
    await button(dialog, 'Use').click();
  };

  await page.setExtraHTTPHeaders(as('ann'));
  await page.goto(url);
  await expect(page.getByText(FOUND_IN_AZURE).first()).toBeVisible();
  await goTo(page, 'Rolls');
  await link(page, 'Plan a roll…').click();
  await page.getByLabel('Goal').selectOption('Upgrade Kubernetes');
  // The one in dev is stopped.
  await page.getByLabel('In the clusters that match').fill('-env:dev');
  const version = page.getByRole('combobox', { name: 'Version' });
  await version.selectOption('Other…');
  await page.getByLabel('Upgrade to').fill('1.34.7');
  await expect(region(page, 'prod')).toContainText('1.33.5 to 1.34.7', SLOW);
  await version.selectOption('1.34');
  await expect(region(page, 'prod')).toContainText('1.33.5 to 1.34.3', SLOW);
  await expect(page.getByRole('list', { name: 'Checks' })).toContainText(
    'Go to 1.33.5 first',
    SLOW,
  );
  await button(page, /^Leave out aks-prod-weu-payments/).click();
  await editStage('Canary', () => dialog.getByLabel('Soak').fill('0.05'));
  await editStage('stage', async () => {
    await button(dialog, 'Add a weekly window').click();
    for (const day of ['Mon', 'Fri', 'Sat', 'Sun'])
      await dialog.getByLabel(day, { exact: true }).check();
    // All day, so that the test does not depend on the hour.
    await dialog.getByLabel('Closes').fill('01:00');
  });
  await editStage('prod', async () => {});

  // The address holds the whole plan.
  await page.reload();
  await expect(region(page, 'prod')).toContainText(/Approval by a second person.*prod-/s, SLOW);
  await expect(region(page, 'stage')).toContainText('Daily 01:00–01:00');
  await expect(region(page, 'Estimated schedule')).toContainText('if approved');
  await expect(region(page, 'Estimated schedule').locator('[data-window]').first()).toBeVisible();
  await page.getByLabel('Reason').fill('Quarterly upgrade');
  for (const warning of await page.getByRole('checkbox', { name: /^Accept/ }).all())
    await warning.check();
  const confirm = page.getByLabel(/to confirm/);
  await confirm.fill(
    (await page
      .getByText(/^\d+ pools$/)
      .last()
      .textContent()) ?? '',
  );
  await button(page, 'Start roll').click();

  await expect(page.getByText('Merge these patches now')).toBeVisible(SLOW);
  const id = page.url().split('/').at(-1);
  await merge(
    sandbox.kubeconfigPath,
    (await new Api(url, as('ann')).get(`/rolls/${id}/patches`)).files,
  );
  await expect(page.getByText("prod waits for another person's approval").first()).toBeVisible(
    SLOW,
  );
  await expect(button(page, 'Approve prod…')).toHaveCount(0);

  await page.setExtraHTTPHeaders(as('bob'));
  await page.reload();
  await button(page, 'Approve prod…').click();
  await expect(dialog.getByRole('list', { name: 'Pools' })).toContainText(
    /prod-neu-payments.*to 1\.34/s,
  );
  await button(dialog, 'Approve').click();
  await expect(page.getByRole('status', { name: 'State' })).toHaveText('Succeeded', SLOW);

  // A download would not carry the headers that stand in for the proxy.
  const csv = await page.getByRole('link', { name: /CSV/ }).getAttribute('href');
  const exported = await page.request.get(csv ?? '', { headers: as('bob') });
  const proof = (await exported.text()).trim().split('\n').slice(1);
  for (const cluster of [...CLUSTERS, FOUND_IN_AZURE]) {
    const own = proof.filter((line) => line.startsWith(`${cluster},`) && line.includes('1.34'));
    expect(own.length, cluster).toBeGreaterThan(0);
    for (const line of own)
      expect(line).toMatch(cluster.includes('prod-') ? /,prod,ann,bob,20/ : /,ann,,$/);
  }
  await page.goto('about:blank');
});
