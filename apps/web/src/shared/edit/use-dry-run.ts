import type { Draft, Preview } from '@rollcall/model';
import { useQuery } from '@tanstack/react-query';
import { send } from '../api/request.ts';
import { useSettled } from '../state/use-settled.ts';
import { connection } from '../stream/tab-connection.ts';
import type { DryRun } from './review.ts';

export function dryRunKey(id: string): string[] {
  return ['dry-run', id];
}

/** The text is in the query's key, so an answer can never be taken for another text's. */
export function useDryRun({ objectId, base, yaml }: Draft, clone: boolean): DryRun {
  const settled = useSettled(yaml);
  const { data, error, isFetching, refetch } = useQuery({
    queryKey: [...dryRunKey(objectId), base, yaml, clone],
    queryFn: async ({ signal }) => ({
      preview: await send<Preview>(
        'POST',
        ['objects', objectId, 'preview'],
        { base, yaml, clone },
        { signal },
      ),
      at: new Date(connection.serverNow()).toISOString(),
    }),
    enabled: yaml !== base && settled,
  });
  if (yaml === base) return { state: 'unchanged' };
  if (isFetching) return { state: 'checking' };
  if (error) return { state: 'unanswered', error, retry: () => void refetch() };
  return data ? { state: 'answered', ...data } : { state: 'checking' };
}
