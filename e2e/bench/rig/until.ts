import { setTimeout as sleep } from 'node:timers/promises';

const LIMIT_MS = 600_000;

export async function until(
  what: string,
  holds: () => boolean | Promise<boolean>,
  everyMs = 250,
): Promise<void> {
  const deadline = performance.now() + LIMIT_MS;
  while (!(await holds())) {
    if (performance.now() > deadline) throw new Error(`Gave up waiting for ${what}.`);
    await sleep(everyMs);
  }
}
