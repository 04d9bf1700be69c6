import { expect, test } from 'vitest';
import { formatPath } from '../core/paths.ts';
import { changesBetween } from './changes.ts';

const named = (name, size = 1) => ({ name, size });

test.each([
  ['nothing', { a: [{ b: [1] }], c: {} }, { a: [{ b: [1] }], c: {} }, []],
  ['a new map, field by field', {}, { a: { b: 1, c: 2 } }, ['a.b', 'a.c']],
  ['a new empty map', {}, { a: {} }, ['a']],
  ['a list of plain values, whole', { a: [1, 2] }, { a: [1, 3] }, ['a']],
  ['a one-element block', { a: [{ b: 1 }] }, { a: [{ b: 2 }] }, ['a[0].b']],
  [
    'keyed items, wherever they are',
    { a: [named('x'), named('y')] },
    { a: [named('y', 2), named('z')] },
    ['a[0].size', 'a[1]', 'a[0]'],
  ],
  ['a reordering', { a: [named('x'), named('y')] }, { a: [named('y'), named('x')] }, ['a']],
])('finds %s', (_name, before, after, paths) => {
  expect(changesBetween(before, after).map(({ path }) => formatPath(path))).toEqual(paths);
});
