import { expect, it } from 'vitest';
import { taintsOf } from './notation.ts';

it('leaves out the parts that a taint does not have', () => {
  const taints = [
    { key: 'gpu', value: 'a100', effect: 'NoSchedule' },
    { key: 'critical', effect: 'NoExecute' },
    { key: 'bare' },
    null,
  ];
  expect(taintsOf({ taints })).toEqual(['gpu=a100:NoSchedule', 'critical:NoExecute', 'bare']);
});
