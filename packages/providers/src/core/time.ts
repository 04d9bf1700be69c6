export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

type Times = readonly (string | null | undefined)[];

/** UTC times of one precision, as Kubernetes writes them, sort as text. Parsing is far slower. */
function isBefore(one: string, other: string): boolean {
  const areAlike = one.length === other.length && one.endsWith('Z') && other.endsWith('Z');
  return areAlike ? one < other : Date.parse(one) < Date.parse(other);
}

function extreme(times: Times, beats: (one: string, best: string) => boolean): string | null {
  let best: string | null = null;
  for (const time of times) {
    if (typeof time === 'string' && (best === null || beats(time, best))) best = time;
  }
  return best;
}

export function earliest(times: Times): string | null {
  return extreme(times, isBefore);
}

export function latest(times: Times): string | null {
  return extreme(times, (one, best) => !isBefore(one, best));
}

export function toTime(epochMs: number | null): string | null {
  return epochMs === null ? null : new Date(epochMs).toISOString();
}
