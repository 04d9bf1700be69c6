import type { Session } from '@rollcall/model';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { SESSION_KEY } from './query-client.ts';
import { get, statusOf } from './request.ts';

const PATIENCE_MS = 8000;
const RETRY_MS = 5000;

// A proxy that signs users in answers in Rollcall's place once their time is up.
const TURNED_AWAY: Session = {
  mode: 'proxy',
  user: null,
  display: null,
  expiresAt: null,
  loginUrl: null,
  logoutUrl: null,
};

async function readSession(signal: AbortSignal): Promise<Session> {
  try {
    const patience = AbortSignal.timeout(PATIENCE_MS);
    return await get<Session>(['session'], AbortSignal.any([signal, patience]));
  } catch (error) {
    if (statusOf(error) === 401) return TURNED_AWAY;
    throw error;
  }
}

export function isSignedOut({ mode, user }: Session): boolean {
  return mode !== 'local' && user === null;
}

export function mayReadWall(session: Session): boolean {
  return !isSignedOut(session) || session.display !== null;
}

/** The last answer stands while the server cannot be asked. */
export function useSession(): UseQueryResult<Session> {
  return useQuery({
    queryKey: SESSION_KEY,
    queryFn: ({ signal }) => readSession(signal),
    staleTime: Infinity,
    gcTime: Infinity,
    retryOnMount: false,
    refetchOnWindowFocus: 'always',
    refetchInterval: ({ state: { data, status } }) =>
      status === 'error' || (data && !mayReadWall(data)) ? RETRY_MS : false,
  });
}

/** `page` is under the base path, and comes without it. A proxy asks by itself on any page. */
export function signInUrl({ loginUrl }: Session, page: string): string {
  return loginUrl
    ? `${loginUrl}?${new URLSearchParams({ returnTo: page }).toString()}`
    : new URL(`.${page}`, document.baseURI).href;
}

/** This page's address, less the base path. */
export function currentPage(): string {
  const { pathname, search, hash } = location;
  return `/${pathname.slice(new URL(document.baseURI).pathname.length)}${search}${hash}`;
}
