// `npm start` runs `rollcall demo`, and `npm start -- ARGS` runs `rollcall ARGS`.
import { BUNDLE, isCheckout } from './checkout.js';
import { runCommand } from './step.js';
import { stopWithParent } from './stop-with-parent.js';
import { superviseScript } from './supervise.js';
import { ensureBuilt, ensureInstalled, findToolchain } from './workspace.js';

stopWithParent(process.ppid);
await runCommand(async () => {
  const { node, env } = await findToolchain();
  if (isCheckout()) {
    await ensureInstalled(env);
    await ensureBuilt(env);
  }
  const args = process.argv.length > 2 ? process.argv.slice(2) : ['demo'];
  // npm runs scripts from the package's folder, and keeps the user's in INIT_CWD.
  const { code } = await superviseScript(node, BUNDLE, args, { cwd: process.env.INIT_CWD });
  process.exitCode = code;
});
