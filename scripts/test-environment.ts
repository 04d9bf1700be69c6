import { dirname } from 'node:path';
import { findControlPlaneBinaries } from '../apps/sandbox/src/binaries/find.ts';
import { log } from '../launcher/step.js';
import { findChromium, findNode20, orSkipped, searchPathWithTools } from './test-tools.ts';

/** Finds or installs what the tests run, so that no test has to. */
export async function testEnvironment(requireTools: boolean): Promise<NodeJS.ProcessEnv> {
  const machine = { env: process.env, log, isRoot: process.getuid?.() === 0 };
  const { apiServer, etcd, controllerManager } = await findControlPlaneBinaries(log);
  const folder = dirname(apiServer);
  // Programs in several folders came from PATH, where the tests will find them again.
  const together = [etcd, controllerManager ?? etcd].every((path) => dirname(path) === folder);
  return {
    ...process.env,
    KUBEBUILDER_ASSETS: together ? folder : undefined,
    NODE_20_PATH: await orSkipped(findNode20(machine), machine, requireTools),
    CHROME_PATH: await findChromium(machine),
    PATH: await searchPathWithTools(machine, requireTools),
  };
}
