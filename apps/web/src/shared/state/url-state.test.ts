import { expect, test } from 'vitest';
import { parseUrlState, stringifyUrlState } from './url-state.ts';

test('values come back as the text that they were, and empty ones are dropped', () => {
  const search = stringifyUrlState({ version: '1.30', q: 'a&b true', tab: '', show: undefined });
  expect(parseUrlState(search)).toEqual({ version: '1.30', q: 'a&b true' });
  expect(stringifyUrlState({ q: '' })).toBe('');
});
