import { expect, test } from 'vitest';
import { stableId } from './ids.ts';

test('the recipe of an id never changes, since bookmarks and records hold them', () => {
  expect(stableId('pool', 'abc', null, 'é')).toBe('68bd7c4589375a289e14');
});
