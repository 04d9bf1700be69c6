// `npm test`. With --require-tools, a tool that cannot be had fails the run and skips nothing.
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { ROOT, tool } from '../launcher/checkout.js';
import { runCommand, runStep } from '../launcher/step.js';
import { ensureBuilt } from '../launcher/workspace.js';
import { closingLine, type Tally, tallyPlaywright, tallyVitest } from './tally.ts';
import { testEnvironment } from './test-environment.ts';

const { values } = parseArgs({ options: { 'require-tools': { type: 'boolean', default: false } } });
const reports = mkdtempSync(join(tmpdir(), 'rollcall-reports-'));
const vitestReport = join(reports, 'vitest.json');
const playwrightReport = join(reports, 'playwright.json');

async function runEverything(): Promise<void> {
  const env = {
    ...(await testEnvironment(values['require-tools'])),
    PLAYWRIGHT_JSON_OUTPUT_FILE: playwrightReport,
    NODE_COMPILE_CACHE: join(ROOT, 'node_modules/.cache/compiled'),
  };
  const step = (title: string, command: string, ...args: string[]): Promise<void> =>
    runStep(title, [command, ...args], { env, stdio: ['ignore', 'inherit', 'inherit'] });
  await step('Checking the format', tool('oxfmt'), '--check');
  await step('Linting', tool('oxlint'));
  await step('Checking types', tool('tsc'), '--project', '.');
  await step("Checking the web app's types", tool('tsc'), '--project', 'apps/web');
  await ensureBuilt(env);
  // Several API servers share the cores, so each saves on idle threads and on collecting garbage.
  Object.assign(env, { GOMAXPROCS: '1', GOGC: '200' });
  await step(
    'Running Vitest',
    tool('vitest'),
    'run',
    // Vitest would take one worker on two cores, or start an API server on each of many. The third
    // uses the time that the others spend waiting for a roll or a Lease.
    '--maxWorkers=3',
    '--reporter=default',
    '--reporter=json',
    `--outputFile.json=${vitestReport}`,
  );
  await step(
    'Running Playwright',
    tool('playwright', 'e2e'),
    'test',
    '--config=e2e/playwright.config.ts',
    '--reporter=list,json',
  );
}

function read<Report>(file: string, tally: (report: Report) => Tally[]): Tally[] {
  return existsSync(file) ? tally(JSON.parse(readFileSync(file, 'utf8')) as Report) : [];
}

try {
  await runCommand(runEverything);
  const tallies = [...read(vitestReport, tallyVitest), ...read(playwrightReport, tallyPlaywright)];
  console.log(closingLine(tallies, !process.exitCode));
} finally {
  rmSync(reports, { recursive: true, force: true });
}
