import type { Permissions } from '@rollcall/model';
import { useQuery } from '@tanstack/react-query';
import { get } from './request.ts';
import { useSession } from './session.ts';

const RECHECK_MS = 30_000;

/**
 * Why this user may not act on a pool, cluster, object or roll.
 * Until the answer comes nothing is refused here: the server decides each write anyway.
 */
export function usePermissions(id: string | null): Permissions | undefined {
  const isSignedIn = Boolean(useSession().data?.user);
  return useQuery({
    queryKey: ['permissions', id],
    queryFn: ({ signal }) => get<Permissions>(['permissions', id ?? ''], signal),
    enabled: isSignedIn && id !== null,
    staleTime: RECHECK_MS,
    refetchInterval: RECHECK_MS,
  }).data;
}

export function useRefusal(id: string | null): string | null {
  return usePermissions(id)?.refusal ?? null;
}

/** Spread on a button, after its own `disabled` and `title`. */
export function refusedBy(reason: string | null | undefined): { disabled?: true; title?: string } {
  return reason ? { disabled: true, title: reason } : {};
}
