import { expect, test } from 'vitest';
import { holdUpOf } from './roll-state.ts';

test.each([
  [{ state: 'blocked' }, 'Its message'],
  [{ state: 'running', waitingFor: 'approval' }, 'Its message'],
  [{ state: 'running' }, null],
])('the list says of the roll %j: %s', (roll, line) => {
  expect(holdUpOf({ message: 'Its message', ...roll })).toBe(line);
});
