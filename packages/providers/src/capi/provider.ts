import type { Provider } from '../core/provider.ts';
import { readCluster } from './cluster.ts';
import type { Infrastructure } from './infrastructure.ts';
import { CAPI_KINDS } from './kinds.ts';

export function clusterApi(infrastructures: readonly Infrastructure[]): Provider {
  return {
    name: 'capi',
    kinds: [...CAPI_KINDS, ...infrastructures.flatMap(({ kinds }) => kinds)],
    project: (view) =>
      infrastructures.reduce(
        (cluster, infrastructure) => infrastructure.refine(cluster, view),
        readCluster(view),
      ),
  };
}
