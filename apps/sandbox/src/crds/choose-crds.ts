import type { Resource } from '@rollcall/kube';
import { type Crd, storedResource } from '../control-plane/install-crds.ts';
import { kindKey } from '../engine/objects.ts';
import type { Simulation } from '../simulation.ts';

export interface CrdChoice {
  install: Crd[];
  /** The simulated kinds as they will be stored, by `kindKey`. */
  resources: Map<string, Resource>;
}

/** Real CRDs replace ours name by name, since several providers can share one API group. */
export function chooseCrds(simulations: readonly Simulation[], real: readonly Crd[]): CrdChoice {
  const chosen = new Map<string, Crd>();
  for (const crd of real) {
    const { name } = crd.metadata;
    if (chosen.has(name))
      throw new Error(`The CRD ${name} is given twice. Use one generation at a time.`);
    chosen.set(name, crd);
  }
  const resources = new Map<string, Resource>();
  for (const { crds, versions } of simulations) {
    for (const ours of crds) {
      const { name } = ours.metadata;
      const crd = chosen.get(name) ?? ours;
      const resource = storedResource(crd);
      if (!versions.includes(resource.version)) {
        throw new Error(
          `The sandbox simulates ${name} in ${versions.join(' or ')}, not in ${resource.version}.`,
        );
      }
      chosen.set(name, crd);
      resources.set(kindKey(resource), resource);
    }
  }
  return { install: [...chosen.values()], resources };
}
