import type { FleetObject } from '../core/object.ts';
import { type FleetView, isListed } from '../core/view.ts';
import { type Claim, claimKey, claimOf, isFree } from './host-fields.ts';
import { BYO_HOST } from './names.ts';
import { selectorOf } from './selector.ts';

/** One API server's hosts, in every namespace, which is where a ByoMachine looks. */
export interface Hosts {
  /** Null when hosts cannot be listed. */
  free: FleetObject[] | null;
  /** Why not. */
  message: string | null;
  claimedBy(byoMachine: Claim): FleetObject | undefined;
}

export function hostsOf(server: string, view: FleetView): Hosts {
  const coverage = view.coverage(server, BYO_HOST);
  const all = view.list(server, BYO_HOST);
  const byClaim = Map.groupBy(all, (host) => {
    const claim = claimOf(host);
    return claim && claimKey(claim);
  });
  return {
    free: isListed(coverage) ? all.filter(isFree) : null,
    message: coverage.message,
    claimedBy: (byoMachine) => byClaim.get(claimKey(byoMachine))?.[0],
  };
}

/** The free hosts that a machine made from this template could take. Null when that is not known. */
export function sparesFor(template: FleetObject, { free }: Hosts): FleetObject[] | null {
  const { matches } = selectorOf(template);
  return free && matches && free.filter(({ labels }) => matches(labels));
}
