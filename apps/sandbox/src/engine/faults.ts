/**
 * - `never-ready`: new machines get a VM, but no Node joins.
 * - `drain-blocked`: a disruption budget holds up every drain.
 * - `quota-exceeded`: Azure refuses to create standalone VMs.
 */
export type Fault = 'never-ready' | 'drain-blocked' | 'quota-exceeded';

/** A MachineDeployment, MachinePool or control plane. */
export interface PoolName {
  namespace: string;
  name: string;
}

function keyOf(fault: Fault, { namespace, name }: PoolName): string {
  return `${fault}/${namespace}/${name}`;
}

/** What is going wrong, pool by pool. Whatever a fault held up carries on once it is disabled. */
export class Faults {
  readonly #enabled = new Set<string>();
  readonly #listeners = new Set<() => void>();

  enable(fault: Fault, pool: PoolName): void {
    this.#enabled.add(keyOf(fault, pool));
    for (const listener of this.#listeners) listener();
  }

  disable(fault: Fault, pool: PoolName): void {
    this.#enabled.delete(keyOf(fault, pool));
    for (const listener of this.#listeners) listener();
  }

  has(fault: Fault, pool: PoolName): boolean {
    return this.#enabled.has(keyOf(fault, pool));
  }

  onChange(listener: () => void): void {
    this.#listeners.add(listener);
  }
}
