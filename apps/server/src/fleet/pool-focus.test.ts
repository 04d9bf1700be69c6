import { ManualClock } from '@rollcall/clock/manual';
import { expect, test, vi } from 'vitest';
import { Signal } from '../lib/signal.ts';
import { PoolFocus } from './pool-focus.ts';

function stoppedPool(isNodeReady: boolean) {
  return {
    row: { ready: 0 },
    draft: { vmSide: { lists: [{ resourceGroup: 'rg' }] }, members: [] },
    instances: [{ vm: { power: 'deallocated' }, node: { ready: isNodeReady } }],
  };
}

test('a VM that was read as stopped is read again when its Node comes back', () => {
  let pool = stoppedPool(false);
  const fleet: any = { changed: new Signal(), pool: () => pool };
  const azure: any = { focus: vi.fn(), nudge: vi.fn() };
  new PoolFocus(fleet, azure, null, new ManualClock()).hold('pool');

  pool = stoppedPool(false);
  fleet.changed.send();
  expect(azure.nudge).not.toHaveBeenCalled();

  pool = stoppedPool(true);
  fleet.changed.send();
  expect(azure.nudge).toHaveBeenCalledTimes(1);
});
