export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

type Times = readonly (string | null | undefined)[];

function extreme(times: Times, beats: (one: number, best: number) => boolean): string | null {
  let best: string | null = null;
  let bestAt = NaN;
  for (const time of times) {
    if (typeof time !== 'string' || time === best) continue;
    const at = Date.parse(time);
    if (best === null || beats(at, bestAt)) [best, bestAt] = [time, at];
  }
  return best;
}

export function earliest(times: Times): string | null {
  return extreme(times, (one, best) => one < best);
}

export function latest(times: Times): string | null {
  return extreme(times, (one, best) => one >= best);
}

export function toTime(epochMs: number | null): string | null {
  return epochMs === null ? null : new Date(epochMs).toISOString();
}
