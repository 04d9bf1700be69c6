export function duration(milliseconds: number): string {
  if (Number.isNaN(milliseconds)) return '?';
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86_400)} d`;
}

export function between(from: string, to: string): string {
  return duration(Date.parse(to) - Date.parse(from));
}

function iso(time: string | number): string | null {
  return new Date(time).toJSON();
}

export function utcClock(time: string | number): string {
  return iso(time)?.slice(11, 19) ?? '?';
}

export function utcMoment(time: string | number): string {
  const text = iso(time);
  return text ? `${text.slice(0, 10)} ${text.slice(11, 19)} UTC` : '?';
}

export function earliest(times: (string | null)[]): string | null {
  const known = times.filter((time) => time !== null);
  return known.toSorted((a, b) => Date.parse(a) - Date.parse(b))[0] ?? null;
}
