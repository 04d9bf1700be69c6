import type { Crd } from '../../apps/sandbox/src/control-plane/install-crds.ts';
import { chooseCrds } from '../../apps/sandbox/src/crds/choose-crds.ts';
import { type Fleet, seedFleet } from '../../apps/sandbox/src/seed/fleet.ts';
import { SIMULATIONS } from '../../apps/sandbox/src/simulations.ts';

/** The sandbox's objects, CRDs and cloud, with no controller to change them. */
export function seededFleet(now: number, clusters?: number): Fleet & { crds: Crd[] } {
  const { install, resources } = chooseCrds(SIMULATIONS, []);
  const fleet = seedFleet({ clusters, resources, now });
  const used = new Set(fleet.objects.map((one) => `${one.apiVersion.split('/')[0]}/${one.kind}`));
  return {
    ...fleet,
    crds: install.filter(({ spec }) => used.has(`${spec.group}/${spec.names.kind}`)),
  };
}
