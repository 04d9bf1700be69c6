import { useNavigate, useSearch } from '@tanstack/react-router';
import { useCallback } from 'react';

/** Filters, tabs and selections. They stay text, so that version 1.30 never becomes 1.3. */
export type UrlState = Partial<Record<string, string>>;

export function parseUrlState(search: string): UrlState {
  return Object.fromEntries(new URLSearchParams(search));
}

export function stringifyUrlState(state: UrlState): string {
  const search = new URLSearchParams();
  for (const [key, value] of Object.entries(state)) if (value) search.set(key, value);
  return search.size > 0 ? `?${search.toString()}` : '';
}

export function useUrlState(): [UrlState, (change: UrlState) => void] {
  const navigate = useNavigate();
  const update = useCallback(
    (change: UrlState) =>
      void navigate({
        to: '.',
        search: (state: UrlState) => ({ ...state, ...change }),
        replace: true,
        resetScroll: false,
      }),
    [navigate],
  );
  return [useSearch({ from: '__root__' }), update];
}
