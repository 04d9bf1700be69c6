import { isDeepStrictEqual as isEqual } from 'node:util';
import type { Conflict } from '@rollcall/model';
import { type FieldPath, formatPath, isRecord, type JsonRecord } from '@rollcall/providers';

export interface Merge {
  /** Holds the user's side wherever there is a conflict. */
  value: unknown;
  conflicts: Conflict[];
}

const LIST_KEYS = ['name', 'path', 'type', 'key'];

/** Applies the change from `base` to `yours` on top of `theirs`, field by field. */
export function mergeThreeWays(base: unknown, yours: unknown, theirs: unknown): Merge {
  const conflicts: Conflict[] = [];
  const merge = (was: unknown, mine: unknown, other: unknown, path: FieldPath): unknown => {
    if (isEqual(was, mine)) return other;
    if (isEqual(was, other) || isEqual(mine, other)) return mine;
    const fields = isRecord(mine) && isRecord(other) && (was === undefined || isRecord(was));
    if (fields) {
      const entries = keysOf(other, mine).map(
        (key) =>
          [key, merge(own(was, key), own(mine, key), own(other, key), [...path, key])] as const,
      );
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    }
    const items = alignByKey(was, mine, other);
    if (items) {
      return items
        .map((sides, index) => merge(...sides, [...path, index]))
        .filter((item) => item !== undefined);
    }
    conflicts.push({
      path: formatPath(path),
      base: was ?? null,
      yours: mine ?? null,
      theirs: other ?? null,
    });
    return mine;
  };
  return { value: merge(base, yours, theirs, []), conflicts };
}

type Sides = [base: unknown, yours: unknown, theirs: unknown];

/** Null unless one field names every item on every side, and the user kept the order. */
function alignByKey(...sides: Sides): Sides[] | null {
  if (!sides.every(Array.isArray)) return null;
  const lists = sides as unknown[][];
  for (const key of LIST_KEYS) {
    const maps = lists.map((items) => new Map(items.map((item) => [own(item, key), item])));
    const isKey = maps.every(
      (map, side) =>
        map.size === lists[side]?.length &&
        map.keys().every((name) => typeof name === 'string' || typeof name === 'number'),
    );
    const [base, yours, theirs] = maps;
    if (!isKey || !base || !yours || !theirs) continue;
    const keptOrder = [...base.keys()].filter((name) => yours.has(name));
    if (!isEqual([...yours.keys()].slice(0, keptOrder.length), keptOrder)) return null;
    const names = new Set([...theirs.keys(), ...yours.keys()]);
    return [...names].map((name) => [base.get(name), yours.get(name), theirs.get(name)]);
  }
  return null;
}

/** The JSON merge patch that turns one object into the other. */
export function mergePatch(from: JsonRecord, to: JsonRecord): JsonRecord {
  const changed = keysOf(from, to).filter((key) => !isEqual(own(from, key), own(to, key)));
  return Object.fromEntries(
    changed.map((key) => {
      const [before, after] = [own(from, key), own(to, key)];
      return [
        key,
        isRecord(before) && isRecord(after) ? mergePatch(before, after) : (after ?? null),
      ];
    }),
  );
}

/** The deepest fields that differ. A list counts as one field. */
export function changedPaths(from: unknown, to: unknown, path: FieldPath = []): FieldPath[] {
  if (isEqual(from, to)) return [];
  const [before, after] = [from ?? {}, to ?? {}];
  if (!isRecord(before) || !isRecord(after)) return [path];
  const beneath = keysOf(before, after).flatMap((key) =>
    changedPaths(own(before, key), own(after, key), [...path, key]),
  );
  return beneath.length > 0 ? beneath : [path];
}

/** A merge patch cannot set a field to null, so a null field means the same as a missing one. */
export function withoutNulls(fields: JsonRecord): JsonRecord {
  const entries = Object.entries(fields).filter(
    ([, value]) => value !== null && value !== undefined,
  );
  return Object.fromEntries(
    entries.map(([key, value]) => [key, isRecord(value) ? withoutNulls(value) : value]),
  );
}

function keysOf(one: JsonRecord, other: JsonRecord): string[] {
  return [...new Set([...Object.keys(one), ...Object.keys(other)])];
}

// Keys are the user's, and may be "constructor".
function own(value: unknown, key: string): unknown {
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}
