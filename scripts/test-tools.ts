import { tool } from '../launcher/checkout.js';
import { installFromCondaForge } from '../launcher/conda.js';
import { lookUp, requireVariable, type Surroundings } from '../launcher/look-up.js';
import { isExecutable, requireProgram } from '../launcher/path.js';
import { runQuietly } from '../launcher/run-quietly.js';

export interface TestMachine extends Surroundings {
  isRoot: boolean;
}

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable'];
const KUBECTL = { name: 'kubernetes-client-1.34', packages: ['kubernetes-client=1.34'] };

export function findKubectl(machine: TestMachine): Promise<string> {
  return lookUp('kubectl', {
    PATH: () => requireProgram(['kubectl'], machine.env.PATH),
    'conda-forge': async () =>
      requireProgram(['kubectl'], await installFromCondaForge(KUBECTL, machine)),
    "Debian's package": () => installFromDebian('kubernetes-client', 'kubectl', machine),
  });
}

/** Undefined means Playwright's own download, which it finds by itself. */
export function findChromium(machine: TestMachine): Promise<string | undefined> {
  const { env, log } = machine;
  return lookUp<string | undefined>('Chromium', {
    CHROME_PATH: () => {
      const path = requireVariable('CHROME_PATH', env);
      if (!isExecutable(path)) throw new Error(`${path} is not a program`);
      return path;
    },
    PATH: () => requireProgram(CHROMIUM_NAMES, env.PATH),
    "Debian's package": () => installFromDebian('chromium', 'chromium', machine),
    "Playwright's download": async () => {
      log("Fetching Playwright's Chromium, unless it is there already");
      await runQuietly(tool('playwright', 'e2e'), ['install', '--only-shell', 'chromium'], env);
      return undefined;
    },
  });
}

async function installFromDebian(
  name: string,
  program: string,
  { env, log, isRoot }: TestMachine,
): Promise<string> {
  if (!isRoot) throw new Error('installing it needs root');
  const apt = requireProgram(['apt-get'], env.PATH);
  const unattended = { ...env, DEBIAN_FRONTEND: 'noninteractive' };
  log(`Installing Debian's package ${name}`);
  // One unreachable source fails the update, though the package may be in another.
  await runQuietly(apt, ['update'], unattended).catch((error: Error) => log(error.message));
  await runQuietly(apt, ['install', '--yes', '--no-install-recommends', name], unattended);
  return requireProgram([program], env.PATH);
}
