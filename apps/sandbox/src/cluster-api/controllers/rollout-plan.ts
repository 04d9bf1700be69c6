export interface SetState {
  /** What its spec asks for. */
  replicas: number;
  /** How many Machines exist, with those being deleted. */
  machines: number;
  deleting: number;
  available: number;
}

export interface Limits {
  desired: number;
  maxSurge: number;
  maxUnavailable: number;
}

export interface Plan {
  current: number;
  old: number[];
}

function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

function footprint({ replicas, machines }: SetState): number {
  return Math.max(replicas, machines);
}

// Machines beyond the spec are about to be deleted.
function dependable({ replicas, available }: SetState): number {
  return Math.min(replicas, available);
}

/** Takes up to `total` from the amounts, first come first served. */
function take(amounts: number[], total: number): number[] {
  let left = Math.max(total, 0);
  return amounts.map((amount) => {
    const taken = Math.min(amount, left);
    left -= taken;
    return taken;
  });
}

/** The next size of each MachineSet, never above the surge nor below the least availability. */
export function planRollingUpdate(current: SetState, old: SetState[], limits: Limits): Plan {
  const { desired, maxSurge, maxUnavailable } = limits;
  const all = [current, ...old];
  const room = desired + maxSurge - sum(all.map(footprint));
  const least = desired - maxUnavailable;
  const removable = dependable(current) + sum(old.map(({ replicas }) => replicas)) - least;
  const unhealthy = take(
    old.map((set) => set.replicas - dependable(set)),
    removable,
  );
  const healthy = take(old.map(dependable), sum(all.map(dependable)) - least);
  return {
    current: Math.min(desired, current.replicas + Math.max(room, 0)),
    old: old.map(
      ({ replicas }, index) => replicas - (unhealthy[index] ?? 0) - (healthy[index] ?? 0),
    ),
  };
}

/** Old sets shrink only as someone deletes their Machines, or when the deployment scales down. */
export function planOnDelete(current: SetState, old: SetState[], { desired }: Limits): Plan {
  const kept = old.map(({ replicas, machines, deleting }) =>
    Math.min(replicas, machines - deleting),
  );
  const excess = take(kept, current.replicas + sum(kept) - desired);
  return {
    current: Math.min(desired, Math.max(current.replicas, desired - sum(old.map(footprint)))),
    old: kept.map((replicas, index) => replicas - (excess[index] ?? 0)),
  };
}

/** While a deployment is paused it still scales, but moves nothing from set to set. Newest set last. */
export function planPaused(sizes: number[], { desired, maxSurge }: Limits): number[] {
  const active = sizes.filter((size) => size > 0).length;
  const growing = active > 0 ? sizes.findLastIndex((size) => size > 0) : sizes.length - 1;
  const missing = Math.max(desired - sum(sizes), 0);
  const excess = take(sizes, sum(sizes) - desired - (active > 1 && desired > 0 ? maxSurge : 0));
  return sizes.map(
    (size, index) => size - (excess[index] ?? 0) + (index === growing ? missing : 0),
  );
}
