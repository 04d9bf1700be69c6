import type { ServerInfo } from '@rollcall/model';
import { useQuery } from '@tanstack/react-query';
import { get } from './request.ts';

export function useServerInfo(): ServerInfo | undefined {
  return useQuery({
    queryKey: ['info'],
    queryFn: ({ signal }) => get<ServerInfo>(['info'], signal),
    staleTime: Infinity,
    gcTime: Infinity,
  }).data;
}

export function useCanWrite(): boolean {
  return useServerInfo()?.readOnly === false;
}
