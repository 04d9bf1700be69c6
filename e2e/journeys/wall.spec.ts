import { cp, readFile, writeFile } from 'node:fs/promises';
import { AxeBuilder } from '@axe-core/playwright';
import { expect, type Page } from '@playwright/test';
import { type Sandbox, startSandbox, startTcpProxy } from '@rollcall/sandbox';
import { test } from '../support/demo.ts';
import { startRollcall } from '../support/rollcall.ts';
import { wallFleet } from '../support/wall-fleet.ts';
import { connection, region } from './steps.ts';

let sandbox: Sandbox;

test.use({ viewport: { width: 1920, height: 1080 } });
test.beforeAll(async () => {
  sandbox = await startSandbox({ clusters: 3, stepMs: 200 });
});
test.afterAll(() => sandbox.stop());

const tiles = (page: Page) => region(page, 'Clusters').getByRole('listitem');
const healthy = (page: Page) => tiles(page).filter({ hasText: 'healthy' });
const patience = { timeout: 45_000 };

test('5 to 500 clusters fit at 1080p and 4K, with no control and no editor code', async ({
  page,
  serve,
}) => {
  const { url } = await serve(sandbox.kubeconfigPath);
  const scripts = new Set<string>();
  page.on('request', (request) => {
    if (request.resourceType() === 'script') scripts.add(request.url());
  });
  for (const [size, theme] of [
    [5, 'light'],
    [22, 'dark'],
    [60, 'light'],
    [500, 'dark'],
  ] as const) {
    // A stream that never ends, which a route cannot give.
    await page.addInitScript(`EventSource = class extends EventTarget {
      data = ${JSON.stringify(JSON.stringify({ topic: 'wall', rows: wallFleet(size) }))};
      timer = setInterval(() => this.dispatchEvent(new MessageEvent('snapshot', this)), 500);
      close() { clearInterval(this.timer); }
    }`);
    await page.goto(`${url}/wall?theme=${theme}`);
    await expect(tiles(page)).toHaveCount(size);
    for (const width of [3840, 1920]) {
      await page.setViewportSize({ width, height: (width * 9) / 16 });
      await expect(page.getByRole('main').locator('> div')).toHaveCSS('zoom', `${width / 1920}`);
      const outside = await page.evaluate(`[...document.querySelectorAll('main li, header p')]
        .filter((one) => {
          const { right, bottom } = one.getBoundingClientRect();
          return right > innerWidth || bottom > innerHeight;
        }).length`);
      expect(outside).toBe(0);
    }
    await expect(page.locator('a, button, input, select')).toHaveCount(0);
    if (size <= 22) expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
  }
  expect([...scripts].join()).toContain('wall-page');
  expect([...scripts].filter((script) => /edit|yaml|pages/.test(script))).toEqual([]);

  await page.goto(`${url}/wall?q=prod+neu&namespace=api&team=data`);
  await expect(
    page.getByRole('heading', { name: '4 of 500 clusters · prod neu · api', exact: true }),
  ).toBeVisible();
  await expect(tiles(page)).toHaveCount(4);
});

test('the wall says when it lost the network or a source, and recovers alone', async ({
  page,
  serve,
  excuse,
}, testInfo) => {
  excuse(/net::ERR_/);
  const toSource = await startTcpProxy(sandbox.controlPlane.url);
  const kubeconfig = testInfo.outputPath('kubeconfig');
  const direct = await readFile(sandbox.kubeconfigPath, 'utf8');
  await writeFile(kubeconfig, direct.replace(sandbox.controlPlane.url, toSource.url));
  const toServer = await startTcpProxy((await serve(kubeconfig)).url);
  try {
    await page.goto(`${toServer.url}/wall`);
    await expect(healthy(page).first()).toBeVisible();

    toServer.silence();
    await expect(page.getByRole('alert')).toHaveText(
      /No word from the server since [\d :-]+ UTC/,
      patience,
    );
    await expect(healthy(page)).toHaveCount(0);
    await expect(region(page, 'Nodes')).toContainText('? /');
    toServer.cut();
    toServer.restore();
    await expect(connection(page)).toHaveText('Live', patience);
    await expect(healthy(page).first()).toBeVisible();

    toSource.cut();
    await expect(page.getByText(/1 of 1 connection stale since [\d :-]+ UTC/)).toBeVisible(
      patience,
    );
    await expect(region(page, 'Needs attention')).toContainText('Kubernetes not answering');
    await expect(connection(page)).toHaveText('Partial');
    await expect(healthy(page)).toHaveCount(0);
    toSource.restore();
    await expect(healthy(page).first()).toBeVisible(patience);
  } finally {
    await Promise.all([toServer.close(), toSource.close()]);
  }
});

test('the wall outlasts a restart, takes up a new release, and survives its failing to load', async ({
  page,
  excuse,
}, testInfo) => {
  excuse(/net::ERR_|status of 502|dynamically imported module/);
  const webRoot = testInfo.outputPath('web');
  await cp(new URL('../../dist/web', import.meta.url), webRoot, { recursive: true });
  const options = { kubeconfig: sandbox.kubeconfigPath, webRoot, basePath: '/ops' };
  let server = await startRollcall(options);
  let loads = 0;
  page.on('load', () => loads++);
  const restart = async (meanwhile = async () => {}) => {
    await server.close();
    await expect(connection(page)).toHaveText('Stale');
    await meanwhile();
    server = await startRollcall({ ...options, port: Number(new URL(server.url).port) });
  };

  try {
    await page.goto(`${server.url}/wall?q=dev`);
    await expect(connection(page)).toHaveText('Live');
    await restart();

    await expect(connection(page)).toHaveText('Live');
    expect(loads).toBe(1);

    // The next release has another entry, and the wall's first request for its code is lost.
    const index = await readFile(`${webRoot}/index.html`, 'utf8');
    const entry = /assets\/(index-[\w-]+\.js)/.exec(index)![1]!;
    await writeFile(`${webRoot}/assets/next.js`, `import './${entry}';`);

    await page.route(`**/${entry}`, (route) => route.fulfill({ status: 502 }), { times: 1 });
    await restart(() => writeFile(`${webRoot}/index.html`, index.replace(entry, 'next.js')));

    await expect.poll(() => loads, patience).toBe(2);
    await expect(connection(page)).toHaveText('Live', patience);
    expect(loads).toBe(3);
    await expect(page).toHaveURL(/\/ops\/wall\?q=dev$/);
  } finally {
    await page.goto('about:blank');
    await server.close();
  }
});
