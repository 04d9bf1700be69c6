import type { RollPlanRequest } from '@rollcall/model';
import { expect, test } from 'vitest';
import { flawIn, moveTo } from './draft.ts';

test.each<[Partial<RollPlanRequest>, RegExp]>([
  [{ poolIds: [] }, /No pool/],
  [{ poolIds: Array.from({ length: 501 }, String) }, /at most 500/],
  [{ goal: { version: '1.35.' } }, /such as/],
  [{ pacing: { canary: 1.5 } }, /canary/],
  [{ pacing: { waveSize: 0 } }, /wave/],
  [{ pacing: { concurrency: 21 } }, /at once/],
  [{ pacing: { soakSeconds: Number.NaN } }, /soak/],
  [{ options: { batch: Number.NaN } }, /needs a number/],
  [{ change: { field: 'size', value: '' } }, /VM size: give/],
  [{ change: { field: 'image', value: '1 2' } }, /Image version: use letters/],
])('flaw %# keeps a draft from being planned', (revision, flaw) => {
  expect(flawIn({ poolIds: ['a'], ...revision })).toMatch(flaw);
});

test('pacing that is left out is no flaw', () => {
  const change = { field: 'version', value: 'v1.34.1' } as const;
  expect(flawIn({ poolIds: ['a'], pacing: { canary: 0 }, change })).toBeNull();
});

test('a pool moves within the order, and stops at its ends', () => {
  const moved = (id: string, place: number) => moveTo(['a', 'b', 'c'], id, place).join('');
  expect([moved('c', 0), moved('a', 1), moved('a', -1), moved('c', 3)]).toEqual([
    'cab',
    'bac',
    'abc',
    'abc',
  ]);
});
