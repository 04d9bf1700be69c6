import { distinct, someOf } from '@rollcall/model/words';

export {
  bareSize,
  bareVersion,
  distinct,
  formatCount as count,
  imageVersion,
  naturally,
  plural,
  poolLabel,
  shortPoolName,
  someOf,
} from '@rollcall/model/words';

export function capitalise(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function dotted(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

export function fieldValue(value: unknown): string {
  return value === undefined || value === null ? 'not set' : JSON.stringify(value);
}

export function qualifiedName(object: { namespace: string | null; name: string }): string {
  return object.namespace ? `${object.namespace}/${object.name}` : object.name;
}

export { matchesText } from '@rollcall/model/words';

/** Addresses come from objects that anyone may have written. */
export function httpsOnly(url: string | null | undefined): string | null {
  const parsed = url ? URL.parse(url) : null;
  return parsed?.protocol === 'https:' ? parsed.href : null;
}

/** For a line with room for two names, or for one and a count. */
export function fewNames(names: (string | undefined)[], first?: string): string {
  const known = [...new Set([...distinct([first]), ...distinct(names)])];
  return someOf(known, known.length === 2 ? 2 : 1);
}
