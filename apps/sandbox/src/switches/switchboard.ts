import type { Faults } from '../engine/faults.ts';
import type { FaultTarget } from './fault-targets.ts';

export interface SwitchState {
  fault: string;
  /** Absent for a fault of a whole cloud. */
  pool?: string;
  enabled: boolean;
}

interface Switch extends Omit<SwitchState, 'enabled'> {
  isOn(): boolean;
  turn(enabled: boolean): void;
}

/** The request's own mistake, in words for whoever sent it. */
export class SwitchError extends Error {}

const MOST_LISTED = 100;

/** Every fault that can be switched by name. */
export class Switchboard {
  readonly #switches: Switch[];

  constructor(faults: Faults, targets: FaultTarget[], clouds: Record<string, { hang: boolean }>) {
    const ofPools = targets.flatMap(({ pool, faults: names }) =>
      names.map((fault): Switch => ({
        fault,
        pool: pool.name,
        isOn: () => faults.has(fault, pool),
        turn: (enabled) => faults[enabled ? 'enable' : 'disable'](fault, pool),
      })),
    );
    const ofClouds = Object.entries(clouds).map(([name, cloud]): Switch => ({
      fault: `${name}-down`,
      isOn: () => cloud.hang,
      turn: (enabled) => void (cloud.hang = enabled),
    }));
    this.#switches = [...ofPools, ...ofClouds];
  }

  list(): SwitchState[] {
    return this.#switches.map(stateOf);
  }

  set(request: unknown): SwitchState {
    const { fault, pool, enabled, ...others } = Object(request) as Record<string, unknown>;
    const [stray] = Object.keys(others);
    if (stray !== undefined || typeof fault !== 'string' || typeof enabled !== 'boolean') {
      throw new SwitchError(
        'Send {"fault": NAME, "pool": NAME, "enabled": true or false}, and no other field.',
      );
    }
    const chosen = this.#find(fault, pool);
    chosen.turn(enabled);
    return stateOf(chosen);
  }

  #find(fault: string, pool: unknown): Switch {
    const candidates = this.#switches.filter((one) => one.fault === fault);
    const chosen = candidates.find((one) => one.pool === pool);
    if (chosen) return chosen;
    if (candidates.length === 0) {
      const names = this.#switches.map((one) => one.fault);
      throw new SwitchError(`There is no fault "${fault}". There are: ${listed(names)}.`);
    }
    const pools = candidates.flatMap((one) => one.pool ?? []);
    if (pools.length === 0) throw new SwitchError(`"${fault}" takes no pool.`);
    const mistake = pool === undefined ? 'needs a pool' : `has no pool ${JSON.stringify(pool)}`;
    throw new SwitchError(`"${fault}" ${mistake}. It works on: ${listed(pools)}.`);
  }
}

function stateOf(one: Switch): SwitchState {
  return { fault: one.fault, ...(one.pool && { pool: one.pool }), enabled: one.isOn() };
}

function listed(names: string[]): string {
  const sorted = [...new Set(names)].toSorted();
  const more = sorted.length - MOST_LISTED;
  return `${sorted.slice(0, MOST_LISTED).join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}
