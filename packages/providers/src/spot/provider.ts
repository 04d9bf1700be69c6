import type { Provider } from '../core/provider.ts';

export const spot: Provider = { name: 'spot', kinds: [], project: () => null };
