// npm runs this before `npm pack` and during an install from git, which both need the build.
import { runCommand } from './step.js';
import { ensureBuilt, ensureInstalled, findToolchain } from './workspace.js';

// pnpm runs it after each install in the workspace, where nobody is waiting for a build.
if (!process.env.npm_config_user_agent?.startsWith('pnpm/')) {
  await runCommand(async () => {
    const { env } = await findToolchain();
    await ensureInstalled(env);
    await ensureBuilt(env);
  });
}
