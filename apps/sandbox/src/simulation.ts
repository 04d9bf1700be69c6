import type { Crd } from './control-plane/install-crds.ts';
import type { Controller } from './engine/controller.ts';
import type { History } from './seed/history.ts';
import type { Site } from './seed/sites.ts';

/** All that the sandbox knows of one family of providers. */
export interface Simulation {
  /** Our CRDs. Each of these kinds is watched, and a real CRD of the same name takes its place. */
  crds: Crd[];
  /** The versions of those kinds that the controllers can read and write. */
  versions: string[];
  controllers: Controller[];
  fleet?: {
    name: string;
    /** Its part of the fleet's clusters, weighed against the other shares. */
    share: number;
    /** Tells the story of one cluster. `ordinal` counts this family's clusters from 0. */
    seed(history: History, site: Site, ordinal: number): void;
  };
}
