import { expect, test } from 'vitest';
import { overlayViolations } from './overlays.ts';

test("a null field in a list's item is unset: no fault, unless it is required", () => {
  const properties = { name: { type: 'string' }, size: { type: 'integer' } };
  const overlays = [{ path: 'pools', schema: { items: { properties, required: ['name'] } } }];
  expect(overlayViolations(overlays, { pools: [{ name: 'a', size: null }] })).toEqual([]);
  expect(overlayViolations(overlays, { pools: [{ name: null }] })).toMatchObject([
    { level: 'error', path: ['pools', 0] },
  ]);
});
