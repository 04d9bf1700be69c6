import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { statusOf } from './request.ts';

export const SESSION_KEY = ['session'];

export function recheckSession(): void {
  void queryClient.refetchQueries({ queryKey: SESSION_KEY }, { cancelRefetch: false });
}

function onError(error: Error): void {
  if (statusOf(error) === 401) recheckSession();
}

// The stream says when to fetch again. A browser that is offline can still reach loopback.
export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError }),
  mutationCache: new MutationCache({ onError }),
  defaultOptions: {
    queries: {
      retry: false,
      refetchOnWindowFocus: false,
      refetchOnReconnect: false,
      networkMode: 'always',
      gcTime: 0,
    },
    mutations: { networkMode: 'always' },
  },
});
