import { expect, test } from 'vitest';
import { keepOrder } from './steady-order.ts';

test('held rows keep their places, gone ones leave, and new ones go last', () => {
  const rows = ['new', 'c', 'newer', 'a'].map((id) => ({ id }));
  expect(keepOrder(['a', 'b', 'c'], rows).map(({ id }) => id)).toEqual(['a', 'c', 'new', 'newer']);
});
