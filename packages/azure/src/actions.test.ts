import { expect, test } from 'vitest';
import { isGranted } from './actions.ts';

const DELETE = 'Microsoft.Compute/virtualMachineScaleSets/delete/action';

test.each([
  [[{ actions: ['*'] }], true],
  [[{ actions: ['microsoft.compute/*/ACTION'], notActions: null }], true],
  [[{ actions: ['*/read'] }], false],
  [[{ actions: ['Microsoft.Compute/virtualMachineScaleSets/delete'] }], false],
  [[{ actions: ['Microsoft.Compute.virtualMachineScaleSets.*'] }], false],
  [[{ actions: ['*'], notActions: ['Microsoft.Compute/*'] }], false],
  [[{ actions: ['*'], notActions: ['Microsoft.Compute/*'] }, { actions: [DELETE] }], true],
  [[], false],
])('%j allows deleting instances: %s', (grants, granted) => {
  expect(isGranted(grants, DELETE)).toBe(granted);
});
