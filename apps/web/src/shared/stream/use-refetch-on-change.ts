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
      // A browser wraps a delay to 32 bits, which can turn a very negative one into days.
      Math.max(last.current.at + THROTTLE_MS - Date.now(), 0),
    );
    return () => clearTimeout(timer);
  }, [version, refetch, isFetching]);
}
