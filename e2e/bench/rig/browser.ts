import { type Browser, chromium, type Page } from '@playwright/test';
import config from '../../playwright.config.ts';

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  dur?: number;
  args?: { name?: string };
}

export function launchBrowser(): Promise<Browser> {
  return chromium.launch(config.use?.launchOptions);
}

/** With an empty cache. */
export function newPage(browser: Browser): Promise<Page> {
  return browser.newPage({ viewport: { width: 1920, height: 1080 } });
}

/** Waits inside the page, since Playwright's locators would add long tasks of their own. */
export async function untilShown(page: Page, selector: string): Promise<void> {
  await page.evaluate(`new Promise((resolve, reject) => {
    const look = () => document.querySelector(${JSON.stringify(selector)})
      ? requestAnimationFrame(() => setTimeout(resolve))
      : setTimeout(look, 10);
    setTimeout(() => reject(new Error(${JSON.stringify(`Nothing matched ${selector}`)})), 120000);
    look();
  })`);
}

export function rowsOf(table: string): string {
  return `table[aria-label="${table}"] tbody tr`;
}

/** The main thread's longest task while `act` runs, in milliseconds. */
export async function longestTask(
  browser: Browser,
  page: Page,
  act: () => Promise<void>,
): Promise<number> {
  await browser.startTracing(page, { categories: ['disabled-by-default-devtools.timeline'] });
  await act();
  const trace = JSON.parse(String(await browser.stopTracing())) as { traceEvents: TraceEvent[] };
  const threadOf = ({ pid, tid }: TraceEvent): string => `${pid}/${tid}`;
  const mainThreads = new Set(
    trace.traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(threadOf),
  );
  const durations = trace.traceEvents
    .filter((event) => event.name === 'RunTask' && mainThreads.has(threadOf(event)))
    .map(({ dur = 0 }) => dur / 1000);
  if (durations.length === 0) throw new Error('The trace holds no task.');
  return durations.reduce((most, one) => Math.max(most, one));
}

export async function openWall(browser: Browser, url: string): Promise<Page> {
  const page = await newPage(browser);
  await page.goto(`${url}/wall`);
  await untilShown(page, '[aria-label="Clusters"] li');
  return page;
}
