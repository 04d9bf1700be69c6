import type { Infrastructure } from '../capi/infrastructure.ts';
import type { Provider } from '../core/provider.ts';

export const byoh: Infrastructure = { kinds: [], refine: (cluster) => cluster };
export const byohHosts: Provider = { name: 'byoh', kinds: [], project: () => null };
