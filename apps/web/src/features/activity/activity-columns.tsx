import type { Activity, Health } from '@rollcall/model';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { refusedBy, useRefusal } from '../../shared/api/permissions.ts';
import { capitalise, dotted } from '../../shared/format/words.ts';
import { Badge } from '../../shared/ui/health.tsx';
import { LongText, Quote } from '../../shared/ui/quote.tsx';
import type { Column } from '../../shared/ui/table.tsx';
import { Changes } from './changes.tsx';
import { WhenAndWho } from '../../shared/ui/when-and-who.tsx';

const OUTCOME_TONES: Record<Activity['outcome'], Health> = {
  pending: 'rolling',
  succeeded: 'healthy',
  failed: 'failed',
  cancelled: 'paused',
  unknown: 'unknown',
};

function Subject({ entry: { objectId, name } }: { entry: Activity }): ReactNode {
  if (!objectId) return name;
  return (
    <Link to="/objects/$id" params={{ id: objectId }} className="hover:underline">
      {name}
    </Link>
  );
}

function RevertButton({
  entry,
  revert,
}: {
  entry: Activity;
  revert: (entry: Activity) => void;
}): ReactNode {
  // By object, so that its many entries share one question.
  const refusal = useRefusal(entry.objectId);
  return (
    <button
      type="button"
      className="button button-small"
      onClick={() => revert(entry)}
      {...refusedBy(refusal)}
    >
      Revert…
    </button>
  );
}

/** `revert` is missing where the user cannot write. */
export function activityColumns(
  revert: ((entry: Activity) => void) | undefined,
): Column<Activity>[] {
  return [
    {
      title: 'When and who',
      width: 240,
      cell: ({ at, user }) => <WhenAndWho at={at} who={user} />,
    },
    {
      title: 'What',
      width: 290,
      cell: (entry) => (
        <>
          <p>
            <span className="font-semibold">{capitalise(entry.action)}</span>{' '}
            <Subject entry={entry} />
          </p>
          <p className="caption">{dotted(entry.kind, entry.namespace)}</p>
        </>
      ),
    },
    {
      title: 'Why, and what changed',
      cell: ({ reason, changes, message }) => (
        <div className="flex flex-col gap-0.5">
          <p className={reason ? '' : 'text-muted'}>
            <LongText text={reason || 'No reason given'} />
          </p>
          <Changes changes={changes} />
          {message && <Quote text={message} />}
        </div>
      ),
    },
    {
      title: 'Outcome',
      width: 120,
      stacked: 'inline',
      cell: ({ outcome }) => <Badge health={OUTCOME_TONES[outcome]}>{capitalise(outcome)}</Badge>,
    },
    {
      title: 'Actions',
      untitled: true,
      width: 100,
      stacked: 'inline',
      align: 'right',
      cell: (entry) =>
        entry.rollId ? (
          <Link to="/rolls/$id" params={{ id: entry.rollId }} className="button button-small">
            View roll
          </Link>
        ) : (
          entry.revertible && revert && <RevertButton entry={entry} revert={revert} />
        ),
    },
  ];
}
