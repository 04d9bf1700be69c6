import { useEffect, useRef } from 'react';

const THROTTLE_MS = 1000;

/** Fetches again when the stream shows a new `version`: at once, then at most once a second. */
export function useRefetchOnChange(
  version: unknown,
  { refetch, isFetching }: { refetch: () => Promise<unknown>; isFetching: boolean },
): void {
  const last = useRef({ version, at: 0 });
  useEffect(() => {
    if (isFetching || version === undefined || version === last.current.version) return undefined;
    const timer = setTimeout(
      () => {
        last.current = { version, at: Date.now() };
        void refetch();
      },
      last.current.at + THROTTLE_MS - Date.now(),
    );
    return () => clearTimeout(timer);
  }, [version, refetch, isFetching]);
}
