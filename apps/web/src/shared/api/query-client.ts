import { QueryClient } from '@tanstack/react-query';

// The stream says when to fetch again. A browser that is offline can still reach loopback.
export const queryClient = new QueryClient({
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
