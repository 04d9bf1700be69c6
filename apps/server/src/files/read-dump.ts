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

const KIND_NAMES = new Set(KINDS.map(({ kind }) => kind));

/** The objects of the kinds that Rollcall reads, once each. Nothing else is kept. */
export async function readDump(paths: readonly string[], options: DumpOptions): Promise<Dump> {
  const { namespaces = [], now } = options;
  const files = await findFiles(paths);
  const kept = new Map<string, JsonRecord>();
  const nameless = { count: 0, first: '' };
  let isEmpty = true;
  for (const { path } of files) {
    const content = await readText(path).catch(unreadable(path));
    const place = (offset: number): string => `${path}, line ${lineAt(content, offset)}`;
    try {
      for (const { object, offset } of objectsIn(path, content)) {
        isEmpty = false;
        if (!isWanted(object, namespaces)) continue;
        const key = identityOf(object);
        if (!key && nameless.count++ === 0) nameless.first = place(offset);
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
      nameless.count > 0
        ? `Skipped ${plural(nameless.count, 'object')} without an apiVersion or a name, the first in the document at ${nameless.first}.`
        : undefined,
  };
}

function typeOfRaw(object: JsonRecord): string {
  return typeOf({ group: groupOf(text(object, 'apiVersion')), kind: text(object, 'kind') ?? '' });
}

function isWanted(object: JsonRecord, namespaces: readonly string[]): boolean {
  const namespace = text(object, 'metadata.namespace');
  if (namespace && namespaces.length > 0 && !namespaces.includes(namespace)) return false;
  return text(object, 'apiVersion')
    ? kindOf(typeOfRaw(object)) !== undefined
    : KIND_NAMES.has(text(object, 'kind') ?? '');
}

function identityOf(object: JsonRecord): string | null {
  const name = text(object, 'metadata.name');
  if (!name || !text(object, 'apiVersion')) return null;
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
