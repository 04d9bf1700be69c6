import { at } from '../../core/json.ts';
import type { FleetObject } from '../../core/object.ts';
import { amountOf, type Pace } from '../../editing/pace.ts';
import { strategyOf } from '../fields.ts';

/** For a MachineDeployment, a control plane or an infrastructure pool, which share their defaults. */
export function paceOf(object: FleetObject, desired: number): Pace {
  const strategy = at(strategyOf(object), 'rollingUpdate');
  const surge = amountOf(at(strategy, 'maxSurge'), desired, Math.ceil) ?? 1;
  const unavailable = amountOf(at(strategy, 'maxUnavailable'), desired, Math.floor) ?? 0;
  return { surge, unavailable: surge === 0 && unavailable === 0 ? 1 : unavailable };
}
