import type { InfrastructureProvider } from '../cluster-api/infrastructure.ts';

export const byoh: InfrastructureProvider = { crds: [], versions: [], controllers: [], nodes: {} };
