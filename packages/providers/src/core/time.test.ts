import { expect, test } from 'vitest';
import { earliest, latest } from './time.ts';

test.each([
  ['2026-01-01T09:59:59Z', '2026-01-01T10:00:00Z'],
  ['2026-01-01T10:00:00Z', '2026-01-01T10:00:00.500Z'],
  ['2026-01-01T11:00:00+02:00', '2026-01-01T10:00:00+00:00'],
  ['2026-01-01T11:00:00+02:00', '2026-01-01T10:00:00.0000Z'],
])('%s is before %s', (first, second) => {
  for (const times of [
    [first, null, second],
    [second, undefined, first],
  ])
    expect([earliest(times), latest(times)]).toEqual([first, second]);
});
