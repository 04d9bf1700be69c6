// Runs a TypeScript file from scripts/, which needs a newer Node and the dependencies.
import { join } from 'node:path';
import { ROOT } from './checkout.js';
import { runCommand } from './step.js';
import { stopWithParent } from './stop-with-parent.js';
import { superviseScript } from './supervise.js';
import { ensureInstalled, findToolchain } from './workspace.js';

stopWithParent(process.ppid);
await runCommand(async () => {
  const [script = '', ...args] = process.argv.slice(2);
  const { node, env } = await findToolchain();
  await ensureInstalled(env);
  const { code } = await superviseScript(node, join(ROOT, script), args, { cwd: ROOT, env });
  process.exitCode = code;
});
