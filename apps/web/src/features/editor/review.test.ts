import type { Impact, Preview } from '@rollcall/model';
import { expect, test } from 'vitest';
import { applyLabel, canApply, describeImpact, type DryRun } from './review.ts';

const impact = (verdict: Impact['verdict'], replaces: number | null) => ({
  verdict,
  replaces,
  fields: [],
});
const answered = (fields: Partial<Preview>): DryRun => ({
  state: 'answered',
  preview: {
    valid: true,
    patch: { spec: {} },
    impact: impact('in-place', 0),
    ...fields,
  } as Preview,
});

test('only a change that passed the dry run can be applied', () => {
  expect(canApply(answered({}))).toBe(true);
  expect(canApply({ state: 'checking' })).toBe(false);
  expect(canApply(answered({ valid: false }))).toBe(false);
  expect(canApply(answered({ patch: {} }))).toBe(false);
  expect(canApply(answered({ impact: impact('rejected', null) }))).toBe(false);
});

test('the button says how many nodes go, and an unknown number is not none', () => {
  expect(applyLabel(answered({}))).toBe('Apply');
  expect(applyLabel(answered({ impact: impact('replaces', 12) }))).toBe(
    'Apply and replace 12 nodes',
  );
  expect(applyLabel(answered({ impact: impact('replaces', null) }))).toBe(
    'Apply and replace nodes',
  );
  expect(describeImpact(impact('replaces', null))).toBe('Replaces an unknown number of nodes');
});
