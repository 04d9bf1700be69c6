import { describe, expect, it } from 'vitest';
import { planOnDelete, planPaused, planRollingUpdate } from './rollout-plan.ts';

const set = (replicas: number, more = {}) => ({
  replicas,
  machines: replicas,
  available: replicas,
  deleting: 0,
  ...more,
});
const limits = { desired: 3, maxSurge: 1, maxUnavailable: 0 };

describe('a rolling update', () => {
  it('surges first, and removes nothing until the new machine is available', () => {
    expect(planRollingUpdate(set(0), [set(3)], limits)).toEqual({ current: 1, old: [3] });
    expect(planRollingUpdate(set(1, { available: 0 }), [set(3)], limits)).toEqual({
      current: 1,
      old: [3],
    });
    expect(planRollingUpdate(set(1), [set(3)], limits)).toEqual({ current: 1, old: [2] });
  });

  it('counts a machine that is being deleted against the surge', () => {
    expect(planRollingUpdate(set(1), [set(2, { machines: 3 })], limits)).toEqual({
      current: 1,
      old: [2],
    });
  });

  it('removes first when it may not surge', () => {
    const plan = planRollingUpdate(set(0), [set(3)], {
      desired: 3,
      maxSurge: 0,
      maxUnavailable: 2,
    });
    expect(plan).toEqual({ current: 0, old: [1] });
  });

  it('removes a broken old machine once a new one can take its place', () => {
    expect(planRollingUpdate(set(1), [set(3, { available: 2 })], limits).old).toEqual([2]);
  });
});

it('replaces only what was deleted under OnDelete', () => {
  expect(planOnDelete(set(0), [set(3)], limits)).toEqual({ current: 0, old: [3] });
  expect(planOnDelete(set(0), [set(3, { deleting: 1 })], limits)).toEqual({ current: 0, old: [2] });
  expect(planOnDelete(set(0), [set(2)], limits)).toEqual({ current: 1, old: [2] });
});

it('scales a paused deployment without moving its roll on', () => {
  expect(planPaused([3, 1], limits)).toEqual([3, 1]);
  expect(planPaused([3, 1], { ...limits, desired: 6 })).toEqual([3, 3]);
  expect(planPaused([0, 3], { ...limits, desired: 1 })).toEqual([0, 1]);
});
