import type { Response } from '@playwright/test';
import { type Figure, KB, median } from '../figure.ts';
import { newPage, rowsOf, untilShown } from '../rig/browser.ts';
import { fetchSnapshot } from '../rig/viewer.ts';

async function weigh(responses: Response[], type: string): Promise<[sent: number, plain: number]> {
  const byUrl = new Map(responses.map((response) => [response.url(), response]));
  let [sent, plain] = [0, 0];
  for (const response of byUrl.values()) {
    if (response.request().resourceType() !== type) continue;
    sent += (await response.request().sizes()).responseBodySize;
    plain += (await response.body()).length;
  }
  return [sent, plain];
}

export const fleetPage: Figure = async (rig) => {
  const { url } = await rig.server();
  const browser = await rig.browser();
  const times: number[] = [];
  while (times.length < rig.effort.repeats) {
    await using page = await newPage(browser);
    await page.goto(url, { waitUntil: 'commit' });
    await untilShown(page, rowsOf('Clusters'));
    times.push(await page.evaluate<number>('performance.now()'));
  }

  await using page = await newPage(browser);
  const responses: Response[] = [];
  page.on('response', (response) => responses.push(response));
  await page.goto(url);
  await untilShown(page, rowsOf('Clusters'));
  const [fetched, fetchedPlain] = await weigh(responses, 'fetch');
  // Every other page but the editor and the wall is in the chunk that this loads.
  await page.locator('nav a[href$="/pools"]').click();
  await untilShown(page, rowsOf('Pools'));
  const [script, scriptPlain] = await weigh(responses, 'script');
  const snapshot = await fetchSnapshot(url, 'fleet');
  return [
    {
      label: 'Script before the editor, as sent',
      unit: 'kB',
      value: script / KB,
      baseline: ['uncompressed', scriptPlain / KB],
      limit: 250,
    },
    {
      label: "The fleet page's data, as sent",
      unit: 'kB',
      value: (snapshot.gzippedBytes + fetched) / KB,
      baseline: ['uncompressed', (snapshot.plainBytes + fetchedPlain) / KB],
      limit: 150,
    },
    {
      label: "Navigation to the fleet page's rows, empty cache",
      unit: 'ms',
      value: median(times),
      baseline: ['its snapshot alone', snapshot.elapsedMs],
      limit: 1000,
    },
  ];
};
