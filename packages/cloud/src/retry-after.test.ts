import { expect, test } from 'vitest';
import { pauseMs } from './retry-after.ts';

test.each([
  ['undefined', 60_000],
  ['0', 1000],
  ['999999999999999999999', 3_600_000],
  [new Date(45_000).toUTCString(), 45_000],
])('reads Retry-After %s', (header, expected) => expect(pauseMs(header, 0)).toBe(expected));
