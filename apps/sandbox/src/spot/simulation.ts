import type { Simulation } from '../simulation.ts';

export const spot: Simulation = { crds: [], versions: [], controllers: [] };
