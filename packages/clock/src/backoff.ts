const FIRST_DELAY_MS = 500;
const LONGEST_DELAY_MS = 15_000;

/** Doubles with each failure up to 15 seconds, and is jittered so that clients do not retry in step. */
export function backoffDelay(failures: number, random: () => number = Math.random): number {
  const ceiling = Math.min(FIRST_DELAY_MS * 2 ** Math.max(failures - 1, 0), LONGEST_DELAY_MS);
  return Math.round(ceiling * (0.5 + random() / 2));
}
