import { isDeepStrictEqual } from 'node:util';
import { hasStatus } from '@rollcall/kube';
import {
  at,
  covering,
  type FieldPath,
  type FleetObject,
  isRecord,
  type JsonRecord,
  mapScalars,
  ownField,
  setField,
  stableId,
} from '@rollcall/providers';
import type { Documents, Opened } from '../objects/documents.ts';
import { ProblemError } from '../problem.ts';
import { toWrite, type Write } from './write.ts';

// A template that cannot change, or whose changes reach no machine, is copied under a new name.

/** Named by its contents, so that a preview, a save and a retry all mean the same object. */
export function cloneName({ opened, next }: Write): string {
  const stem = opened.object.name.replace(/-(?=[0-9a-f]*\d)[0-9a-f]{6}$/, '').slice(0, 246);
  return `${stem}-${stableId(JSON.stringify(next.spec)).slice(0, 5)}0`;
}

export function isCloneable({ opened: { kind }, changes }: Write): boolean {
  const matches = covering(kind.cloneFields ?? []);
  return changes.some(({ path }) => matches(path));
}

/** The copy, unless it is there from an earlier attempt, and then a patch for each pool that uses the original. */
export async function cloneWrites(
  edit: Write,
  users: readonly FleetObject[],
  documents: Documents,
): Promise<{ copy: Write; exists: boolean; repoints: Write[] }> {
  const { opened, next } = edit;
  const name = cloneName(edit);
  const copy = toWrite(opened, 'create', { ...next, metadata: copyMetadata(next.metadata, name) });
  const existing = await opened.source.read({ ...opened.object, name }).catch((error: unknown) => {
    if (!hasStatus(error, 404)) throw error;
  });
  if (existing && !holds(existing.raw.spec, copy.body.spec)) {
    throw new ProblemError(409, `${opened.kind.kind} ${name} already exists with other contents.`, {
      conflicts: [],
    });
  }
  const pools = await Promise.all(users.map(({ id }) => documents.open(documents.writable(id))));
  const repoints = pools
    .map((pool) => repoint(pool, opened.object, name))
    .filter(({ changes }) => changes.length > 0);
  return { copy, exists: existing !== undefined, repoints };
}

// The original's other marks would make its deployment tool take the copy for its own, and prune it.
function copyMetadata(metadata: unknown, name: string): JsonRecord {
  const labels = Object.entries(Object(at(metadata, 'labels')) as JsonRecord).filter(([key]) =>
    key.startsWith('cluster.x-k8s.io/'),
  );
  return {
    name,
    namespace: at(metadata, 'namespace'),
    ...(labels.length > 0 && { labels: Object.fromEntries(labels) }),
  };
}

/** Whether `actual` has all of `wanted`. The API server may have added defaults. */
function holds(actual: unknown, wanted: unknown): boolean {
  if (Array.isArray(wanted))
    return (
      Array.isArray(actual) &&
      actual.length === wanted.length &&
      wanted.every((item, index) => holds(actual[index], item))
    );
  if (!isRecord(wanted)) return isDeepStrictEqual(actual, wanted);
  return Object.entries(wanted).every(([key, value]) => holds(ownField(actual, key), value));
}

function repoint(pool: Opened, template: FleetObject, name: string): Write {
  const next = structuredClone(pool.current);
  const rename = (value: unknown, path: FieldPath): void => {
    const isReference =
      path.at(-1) === 'name' &&
      at(next, [...path.slice(0, -1), 'kind'].join('.')) === template.kind;
    if (isReference && value === template.name) setField(next, path, name);
  };
  mapScalars(pool.current.spec, rename, ['spec']);
  return toWrite(pool, 'patch', next);
}
