import { expect, test } from 'vitest';
import { describeReadiness, filterGroups, type Group, worstFirst } from './rows.ts';

const group = (fields: Partial<Group>) => ({ id: '', health: 'healthy', ...fields }) as Group;
const names = (rows: Group[]) => rows.map(({ name }) => name);

test('the worst come first, then names in natural order', () => {
  const rows = [
    group({ name: 'c10' }),
    group({ name: 'c2' }),
    group({ name: 'z', health: 'unknown' }),
  ];
  expect(names(worstFirst(rows))).toEqual(['z', 'c2', 'c10']);
});

test('filters combine', () => {
  const rows = [
    group({ name: 'prod-a', region: 'west' }),
    group({ name: 'prod-b', region: 'north' }),
    group({ name: 'dev-a', region: 'west' }),
  ];
  expect(names(filterGroups(rows, { q: 'prod', region: 'west' }))).toEqual(['prod-a']);
  expect(filterGroups(rows, { health: 'failed' })).toEqual([]);
});

test('a total says what it leaves out, and never counts unknown as zero', () => {
  const [known, unknown] = [group({ ready: 2, desired: 3 }), group({ ready: null, desired: 5 })];
  expect(describeReadiness([known, unknown], 'pool')).toBe(
    '2 of 3 instances ready, not counting 1 pool',
  );
  expect(describeReadiness([unknown], 'pool')).toBe('? of 5 instances ready');
});

test('instances with no desired count are counted apart', () => {
  const [sized, ocean] = [group({ ready: 2, desired: 3 }), group({ ready: 9, desired: null })];
  expect(describeReadiness([ocean], 'pool')).toBe('9 instances ready');
  expect(describeReadiness([sized, ocean], 'pool')).toBe(
    '2 of 3 instances ready, and 9 with no desired count',
  );
});

test('a version matches with or without its "v"', () => {
  const rows = ['v1.33.5', '1.33.5', '1.32.1'].map((version) => group({ name: version, version }));
  expect(names(filterGroups(rows, { version: '1.33.5' }))).toEqual(['v1.33.5', '1.33.5']);
});
