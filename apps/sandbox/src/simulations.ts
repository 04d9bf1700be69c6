import { aks } from './aks/simulation.ts';
import { byoh } from './byoh/simulation.ts';
import { capz } from './capz/simulation.ts';
import { withClusterApi } from './cluster-api/simulation.ts';
import { gardener } from './gardener/simulation.ts';
import type { Simulation } from './simulation.ts';
import { spot } from './spot/simulation.ts';

/** The first that has a fleet gets the first two clusters. */
export const SIMULATIONS: Simulation[] = [...withClusterApi(capz, aks, byoh), gardener, spot];
