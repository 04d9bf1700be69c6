import type { EditRequest, Preview } from '@rollcall/model';
import { useQuery } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { send } from '../../shared/api/request.ts';
import type { DryRun } from './review.ts';

const DEBOUNCE_MS = 500;

export function dryRunKey(id: string): string[] {
  return ['dry-run', id];
}

/** The text is in the query's key, so an answer can never be taken for another text's. */
export function useDryRun(id: string, { base, yaml }: EditRequest): DryRun {
  const [settled, setSettled] = useState(yaml);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(yaml), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [yaml]);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: [...dryRunKey(id), base, yaml],
    queryFn: ({ signal }) =>
      send<Preview>('POST', ['objects', id, 'preview'], { base, yaml }, { signal }),
    enabled: yaml !== base && yaml === settled,
  });
  if (yaml === base) return { state: 'unchanged' };
  if (isFetching) return { state: 'checking' };
  if (error) return { state: 'unanswered', error, retry: () => void refetch() };
  return data ? { state: 'answered', preview: data } : { state: 'checking' };
}
