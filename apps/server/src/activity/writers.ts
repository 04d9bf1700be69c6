import type { Writer } from '@rollcall/model';
import { formatPath, isRecord, type JsonRecord, list, text } from '@rollcall/providers';

type Path = string[];

/**
 * It follows the masked object, and stops at a list or a placeholder, since a field set spells out
 * list items and map keys that may be secret.
 */
function pathsIn(fieldSet: unknown, value: unknown, path: Path): Path[] {
  if (!isRecord(fieldSet) || !isRecord(value)) return [path];
  const names = Object.keys(fieldSet).flatMap((key) => (key.startsWith('f:') ? key.slice(2) : []));
  if (names.length === 0) return [path];
  return names
    .filter((name) => Object.hasOwn(value, name))
    .flatMap((name) => pathsIn(fieldSet[`f:${name}`], value[name], [...path, name]));
}

/** What `managedFields` says of the tools that wrote an object, newest first. */
export function writersOf(masked: JsonRecord): Writer[] {
  return list(masked, 'metadata.managedFields')
    .filter(isRecord)
    .map((entry) => ({
      manager: text(entry, 'manager') ?? 'unknown',
      at: text(entry, 'time'),
      fields: pathsIn(entry.fieldsV1, masked, [])
        .filter(([top]) => top !== undefined && top !== 'status')
        .sort(([a], [b]) => Number(a === 'metadata') - Number(b === 'metadata'))
        .map(formatPath),
    }))
    .filter(({ fields }) => fields.length > 0)
    .sort((a, b) => (b.at ?? '').localeCompare(a.at ?? ''));
}
