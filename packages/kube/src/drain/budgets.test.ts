import { expect, it } from 'vitest';
import { budgetsOver, canNeverAllow, couldHold, covers, holds } from './budgets.ts';

const pod = (ready = 'True', phase = 'Running') => ({
  metadata: { name: 'cart', namespace: 'shop', labels: { app: 'cart' } },
  spec: {},
  status: { phase, conditions: [{ type: 'Ready', status: ready }] },
});
const budget = (spec = {}, status = {}, metadata = {}) => ({
  metadata: { name: 'cart', namespace: 'shop', ...metadata },
  spec: { selector: {}, ...spec },
  status: {
    expectedPods: 3,
    currentHealthy: 2,
    desiredHealthy: 2,
    disruptionsAllowed: 0,
    ...status,
  },
});
const where = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

it.each([
  [{}, true],
  [null, false],
  [{ matchLabels: { app: 'cart' } }, true],
  [{ matchLabels: { app: 'cart', tier: 'db' } }, false],
  [where('app', 'In', 'web', 'cart'), true],
  [where('app', 'In', 'web'), false],
  [where('app', 'NotIn', 'cart'), false],
  [where('tier', 'NotIn', 'db'), true],
  [where('app', 'Exists'), true],
  [where('constructor', 'Exists'), false],
  [where('app', 'DoesNotExist'), false],
  [where('tier', 'DoesNotExist'), true],
])('the selector %j covers the pod: %s', (selector, expected) => {
  expect(covers(budget({ selector }), pod())).toBe(expected);
});

it('applies only in its namespace, and only to running pods', () => {
  const budgets = [budget(), budget({}, {}, { namespace: 'other' })];
  expect(budgetsOver(pod(), budgets)).toEqual([budget()]);
  expect(budgetsOver(pod('False', 'Pending'), budgets)).toEqual([]);
  expect(budgetsOver(pod('False', 'Succeeded'), budgets)).toEqual([]);
});

it('lets an unready pod go while it has its healthy ones, or always if it says so', () => {
  const short = { currentHealthy: 1 };
  expect(holds(budget(), pod())).toBe(true);
  expect(holds(budget({}, { disruptionsAllowed: 1 }), pod())).toBe(false);
  expect(holds(budget(), pod('False'))).toBe(false);
  expect(holds(budget({}, short), pod('False'))).toBe(true);
  expect(holds(budget({ unhealthyPodEvictionPolicy: 'AlwaysAllow' }, short), pod('False'))).toBe(
    false,
  );
});

it('is not judged hopeless on counts made for an earlier spec', () => {
  const full = { expectedPods: 2, observedGeneration: 1 };
  expect(canNeverAllow(budget({}, full, { generation: 1 }))).toBe(true);
  expect(canNeverAllow(budget({}, full, { generation: 2 }))).toBe(false);
});

it('could hold a pod by allowing nothing, or by sharing a namespace', () => {
  const open = budget({}, { disruptionsAllowed: 1 });
  expect([[open], [budget()], [open, open]].map(couldHold)).toEqual([false, true, true]);
});
