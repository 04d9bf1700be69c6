import { capz } from './capz/simulation.ts';
import { withClusterApi } from './cluster-api/simulation.ts';
import type { Simulation } from './simulation.ts';

/** The first that has a fleet gets the first two clusters. */
export const SIMULATIONS: Simulation[] = [...withClusterApi(capz)];
