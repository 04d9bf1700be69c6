import { expect, it } from 'vitest';
import { allot } from './allot.ts';

it('gives the first family two clusters, then deals by share', () => {
  const dealt = allot(8, [
    { name: 'a', share: 2 },
    { name: 'b', share: 1 },
    { name: 'c', share: 1 },
  ]);
  expect(dealt.map(({ family, ordinal }) => `${family.name}${ordinal}`).join(' ')).toBe(
    'a0 a1 b0 c0 a2 b1 c1 a3',
  );
});
