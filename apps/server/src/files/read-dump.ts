import {
  at,
  groupOf,
  type JsonRecord,
  kindOf,
  KINDS,
  list,
  plural,
  text,
  time,
  typeOf,
} from '@rollcall/providers';
import { readText } from '../read-text.ts';
import type { Dump } from '../sources/static-source.ts';
import { DumpError, unreadable } from './dump-error.ts';
import { findFiles } from './find-files.ts';
import { objectsIn } from './objects-in.ts';
import { lineAt, TextError } from './parsed.ts';

export interface DumpOptions {
  /** Empty means all of them. */
  namespaces?: readonly string[];
  /** In place of the time that the files suggest. */
  takenAt?: number | undefined;
  now: number;
}

const LOOSE_TYPES = new Set(KINDS.flatMap((kind) => [typeOf(kind), kind.kind]).map(loosely));

/** The objects of the kinds that Rollcall reads, once each. Nothing else is kept. */
export async function readDump(paths: readonly string[], options: DumpOptions): Promise<Dump> {
  const { namespaces = [], now } = options;
  const files = await findFiles(paths);
  const kept = new Map<string, JsonRecord>();
  const skipped = { count: 0, first: '' };
  let isEmpty = true;
  for (const { path } of files) {
    const content = await readText(path).catch(unreadable(path));
    const place = (offset: number): string => `${path}, line ${lineAt(content, offset)}`;
    try {
      for (const { object, offset } of objectsIn(path, content)) {
        isEmpty = false;
        if (!isWanted(object, namespaces)) continue;
        const key = identityOf(object);
        if (!key && skipped.count++ === 0) skipped.first = place(offset);
        if (key && !isNewer(kept.get(key), object)) kept.set(key, object);
      }
    } catch (error) {
      if (!(error instanceof TextError)) throw error;
      throw new DumpError(`${place(error.offset)}: ${error.message}.`);
    }
  }
  const name = paths.join(', ');
  // A failed `kubectl get > dump.yaml` leaves an empty file, which must not pass for a healthy fleet.
  if (isEmpty) throw new DumpError(`There is no Kubernetes object in ${name}.`);
  const objects = [...kept.values()];
  const times = [...files.map(({ modifiedAt }) => modifiedAt), ...objects.flatMap(pastTimesOf)];
  const newest = times.reduce((a, b) => Math.max(a, b));
  return {
    name,
    objects,
    takenAt: options.takenAt ?? Math.min(newest, now),
    message:
      skipped.count > 0
        ? `Skipped ${plural(skipped.count, 'object')} with no name, no apiVersion or a misspelt kind. The first is in the document at ${skipped.first}.`
        : undefined,
  };
}

function typeOfRaw(object: JsonRecord): string {
  return typeOf({ group: groupOf(text(object, 'apiVersion')), kind: text(object, 'kind') ?? '' });
}

function isWanted(object: JsonRecord, namespaces: readonly string[]): boolean {
  const namespace = text(object, 'metadata.namespace');
  if (namespace && namespaces.length > 0 && !namespaces.includes(namespace)) return false;
  const type = text(object, 'apiVersion') ? typeOfRaw(object) : text(object, 'kind');
  return LOOSE_TYPES.has(loosely(type ?? ''));
}

// A near miss is worth a remark, where an unrelated kind is not.
function loosely(type: string): string {
  return type.normalize('NFKC').toLowerCase().replaceAll(/\W/g, '');
}

function identityOf(object: JsonRecord): string | null {
  const name = text(object, 'metadata.name');
  if (!name || !kindOf(typeOfRaw(object))) return null;
  return JSON.stringify([typeOfRaw(object), text(object, 'metadata.namespace'), name]);
}

/** False unless both have a resourceVersion that is a number. */
function isNewer(one: JsonRecord | undefined, other: JsonRecord): boolean {
  const [a, b] = [one, other].map((object) => String(at(object, 'metadata.resourceVersion')));
  return /^\d+ \d+$/.test(`${a} ${b}`) && BigInt(a as string) > BigInt(b as string);
}

/** Archives can reset a file's time, but a dump is no older than what it records. */
function pastTimesOf(object: JsonRecord): number[] {
  const changes = list(object, 'status.conditions').map((one) => time(one, 'lastTransitionTime'));
  return [time(object, 'metadata.creationTimestamp'), ...changes].flatMap((one) =>
    one ? Date.parse(one) : [],
  );
}
