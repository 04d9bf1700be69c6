// `npm test`.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ROOT, tool } from '../launcher/checkout.js';
import { log, runCommand, runStep } from '../launcher/step.js';
import { ensureBuilt } from '../launcher/workspace.js';
import { closingLine, tallyPlaywright, tallyVitest, vitestFailures } from './tally.ts';
import { prepareLab, prepareTools } from './test-environment.ts';
import { parseTestOptions, type TestOptions, USAGE } from './test-options.ts';

const MISUSED = 2;
const STATIC_CHECKS: [title: string, command: string, ...args: string[]][] = [
  ['Checking the format', tool('oxfmt'), '--check'],
  ['Linting', tool('oxlint')],
  ['Checking types', tool('tsc'), '--project', '.'],
  ["Checking the web app's types", tool('tsc'), '--project', 'apps/web'],
];
const PROJECTS = { all: [], quick: ['unit', 'isolated'], lab: ['lab'] };

const options = optionsOrExit();
const reports = mkdtempSync(join(tmpdir(), 'rollcall-reports-'));
const vitestReport = join(reports, 'vitest.json');
const playwrightReport = join(reports, 'playwright.json');

function optionsOrExit(): TestOptions {
  try {
    return parseTestOptions(process.argv.slice(2));
  } catch (error) {
    log(`${(error as Error).message}\n${USAGE}`);
    return process.exit(MISUSED);
  }
}

async function runTests(): Promise<void> {
  const { scope, requireTools, clusterApi } = options;
  const env: NodeJS.ProcessEnv = {
    ...process.env,
    ...(clusterApi && { LAB_CLUSTER_API: clusterApi }),
    PLAYWRIGHT_JSON_OUTPUT_FILE: playwrightReport,
    NODE_COMPILE_CACHE: join(ROOT, 'node_modules/.cache/compiled'),
  };
  const step = (title: string, command: string, ...args: string[]): Promise<void> =>
    runStep(title, [command, ...args], { env, stdio: ['ignore', 'inherit', 'inherit'] });
  if (scope !== 'lab') {
    const checks = STATIC_CHECKS.map((check) => step(...check));
    // Each is heard out before the first failure ends the run.
    await Promise.allSettled(checks);
    await Promise.all(checks);
  }
  if (scope !== 'quick') Object.assign(env, await prepareLab(env, requireTools));
  if (scope === 'all') {
    Object.assign(env, await prepareTools(env, requireTools));
    await ensureBuilt(env);
  }
  // Several API servers share the cores, so each saves on idle threads and on collecting garbage.
  Object.assign(env, { GOMAXPROCS: '1', GOGC: '200' });
  await step(
    'Running Vitest',
    tool('vitest'),
    'run',
    ...PROJECTS[scope].map((name) => `--project=${name}`),
    // Vitest would take one worker on two cores, or start an API server on each of many. The third
    // uses the time that the others spend waiting for a roll or a Lease.
    '--maxWorkers=3',
    '--reporter=default',
    '--reporter=json',
    `--outputFile.json=${vitestReport}`,
  );
  if (scope !== 'all') return;
  await step(
    'Running Playwright',
    tool('playwright', 'e2e'),
    'test',
    '--config=e2e/playwright.config.ts',
    '--reporter=list,json',
  );
}

function read<Report, Item>(file: string, pick: (report: Report) => Item[]): Item[] {
  return existsSync(file) ? pick(JSON.parse(readFileSync(file, 'utf8')) as Report) : [];
}

try {
  await runCommand(runTests);
  for (const line of read(vitestReport, vitestFailures)) console.log(line);
  const tallies = [...read(vitestReport, tallyVitest), ...read(playwrightReport, tallyPlaywright)];
  console.log(closingLine(tallies, !process.exitCode));
} finally {
  rmSync(reports, { recursive: true, force: true });
}
