import type { Simulation } from '../simulation.ts';

export const gardener: Simulation = { crds: [], versions: [], controllers: [] };
