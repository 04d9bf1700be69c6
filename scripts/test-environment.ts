import { delimiter, dirname } from 'node:path';
import { findControlPlaneBinaries } from '../apps/sandbox/src/binaries/find.ts';
import { NotFoundError } from '../launcher/look-up.js';
import { log } from '../launcher/step.js';
import { findChromium, findKubectl } from './test-tools.ts';

/** Finds or installs what the tests run, so that no test has to. */
export async function testEnvironment(requireTools: boolean): Promise<NodeJS.ProcessEnv> {
  const machine = { env: process.env, log, isRoot: process.getuid?.() === 0 };
  const { apiServer, etcd, controllerManager } = await findControlPlaneBinaries(log);
  const folder = dirname(apiServer);
  // Programs in several folders came from PATH, where the tests will find them again.
  const together = [etcd, controllerManager ?? etcd].every((path) => dirname(path) === folder);
  const env = {
    ...process.env,
    KUBEBUILDER_ASSETS: together ? folder : undefined,
    CHROME_PATH: await findChromium(machine),
  };
  try {
    // Last, because kubectl's folder may also hold the old Node.
    const PATH = [process.env.PATH, dirname(await findKubectl(machine))].join(delimiter);
    return { ...env, PATH };
  } catch (error) {
    if (requireTools || !(error instanceof NotFoundError)) throw error;
    log(`${error.message}\nThe tests that need kubectl will be skipped.`);
    return env;
  }
}
