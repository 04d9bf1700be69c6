export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

function sorted(times: readonly (string | null | undefined)[]): string[] {
  return times
    .filter((time) => typeof time === 'string')
    .toSorted((a, b) => Date.parse(a) - Date.parse(b));
}

export function earliest(times: readonly (string | null | undefined)[]): string | null {
  return sorted(times)[0] ?? null;
}

export function latest(times: readonly (string | null | undefined)[]): string | null {
  return sorted(times).at(-1) ?? null;
}

export function toTime(epochMs: number | null): string | null {
  return epochMs === null ? null : new Date(epochMs).toISOString();
}
