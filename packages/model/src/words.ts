const numbers = new Intl.NumberFormat('en-US');

/** A count that is not known is never shown as zero. */
export function formatCount(count: number | null): string {
  return count === null ? '?' : numbers.format(count);
}

export function plural(count: number | null, noun: string, many: string = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : many}`;
}

/** The first few names, and how many are left out. */
export function someOf(names: readonly string[], shown: number = 5): string {
  const rest = names.length - shown;
  const more = rest > 0 ? ` and ${formatCount(rest)} more` : '';
  return `${names.slice(0, shown).join(', ')}${more}`;
}

/** Every word of the filter appears somewhere in the fields, in any case. */
export function matchesText(filter: string | undefined, fields: (string | null)[]): boolean {
  if (!filter) return true;
  const text = fields.join(' ').toLowerCase();
  return filter
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

export function duration(milliseconds: number): string {
  if (Number.isNaN(milliseconds)) return '?';
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min`;
  if (seconds < 48 * 3600) return `${Math.floor(seconds / 3600)} h`;
  return `${Math.floor(seconds / 86_400)} d`;
}

export const naturally = new Intl.Collator('en', { numeric: true }).compare;

export function distinct(values: (string | null | undefined)[]): string[] {
  return [...new Set(values)].filter((value) => typeof value === 'string').toSorted(naturally);
}

/** Providers differ on the leading "v". */
export function bareVersion(version: string | null | undefined): string | null {
  return version?.replace(/^v(?=\d)/, '') ?? null;
}

export function bareSize(size: string | null): string | null {
  return size?.replace(/^Standard_/i, '') ?? null;
}

/** An image is written as its name, a space and its version, as in "Ubuntu 24.04.3 LTS". */
export function imageVersion(image: string): string {
  return /^.* (\d.*)/s.exec(image)?.[1] ?? image.slice(image.lastIndexOf(' ') + 1);
}

// Control characters, and those that reorder or break a line.
const UNPRINTABLE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;

const SHORT_FORMS: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Object text is untrusted, so nothing in it may steer a terminal or start a line. */
export function printable(text: string): string {
  return text.replaceAll(
    UNPRINTABLE,
    (character) =>
      SHORT_FORMS[character] ?? `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** Pools are often named after their cluster, which is already on the page. */
export function shortPoolName({
  name,
  clusterName,
}: {
  name: string;
  clusterName: string;
}): string {
  return name.startsWith(`${clusterName}-`) ? name.slice(clusterName.length + 1) || name : name;
}

export function poolLabel(pool: { name: string; clusterName: string }): string {
  return `${pool.clusterName} / ${shortPoolName(pool)}`;
}

/** A pool's name, with its cluster's where it does not already hold that. Many Shoots have a pool "apps". */
export function fullPoolName(pool: { name: string; clusterName: string }): string {
  return pool.name.includes(pool.clusterName) ? pool.name : poolLabel(pool);
}
