import { reuseControlPlanes } from '@rollcall/sandbox';
import { killProcesses } from './process.ts';

/** A file, a suite or a test. */
interface Task {
  result?: { state: string };
  tasks?: Task[];
}

/** A test that timed out goes on running, and would write to the next file's API server. */
export async function clearLeftovers(file: Task): Promise<void> {
  await killProcesses();
  if (hasFailed(file)) await reuseControlPlanes(false);
}

function hasFailed({ result, tasks = [] }: Task): boolean {
  return result?.state === 'fail' || tasks.some(hasFailed);
}
