import type { Provider } from '../core/provider.ts';

export const gardener: Provider = { name: 'gardener', kinds: [], project: () => null };
