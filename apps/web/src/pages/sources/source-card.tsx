import type { BudgetUsage, Health, Source, WatchedKind } from '@rollcall/model';
import { byHealth } from '@rollcall/model/health';
import type { ReactNode } from 'react';
import { utcClock } from '../../shared/format/time.ts';
import { capitalise, count, naturally, plural } from '../../shared/format/words.ts';
import { Age } from '../../shared/ui/age.tsx';
import { Bar } from '../../shared/ui/bar.tsx';
import { Badge, HealthIcon } from '../../shared/ui/health.tsx';
import { type Column, iconColumn, numbered, Table, textColumn } from '../../shared/ui/table.tsx';

const KINDS: Record<Source['kind'], string> = {
  kubernetes: 'Kubernetes API server',
  azure: 'Azure subscription',
  spot: 'Spot account',
  files: 'Saved files',
  records: 'Rolls, activity and sign-ins',
  alertmanager: 'Alertmanager',
  history: 'A file on this server',
};

const TONES: Record<WatchedKind['state'], Health> = {
  connecting: 'unknown',
  live: 'healthy',
  stale: 'unknown',
  failed: 'failed',
  forbidden: 'degraded',
};

const KIND_COLUMNS: Column<WatchedKind>[] = [
  iconColumn('Health', ({ state }) => <HealthIcon health={TONES[state]} size={15} label={null} />),
  { title: 'Kind', width: 280, className: 'font-medium', cell: ({ kind }) => kind },
  textColumn('Group', 270, ({ group }) => group || 'core'),
  { ...textColumn('Version', 90, ({ version }) => version), stacked: 'inline' },
  { ...textColumn('State', 100, ({ state }) => capitalise(state)), stacked: 'inline' },
  textColumn('Message', undefined, ({ message }) => message ?? ''),
];

function WatchedKinds({ kinds }: { kinds: WatchedKind[] }): ReactNode {
  const unread = kinds.filter(({ state }) => state !== 'live').length;
  const rows = numbered(kinds).toSorted(
    (a, b) => byHealth(TONES[a.state], TONES[b.state]) || naturally(a.kind, b.kind),
  );
  return (
    <details open={unread > 0 && unread < kinds.length} className="border-t px-4 py-2.5">
      <summary className="rounded-xs text-muted hover:text-ink">
        {plural(kinds.length, 'kind')} watched,{' '}
        {unread > 0 ? `${count(unread)} not live` : 'all live'}
      </summary>
      <div className="mt-2 mb-1.5">
        <Table wrap stack label="Watched kinds" columns={KIND_COLUMNS} rows={rows} />
      </div>
    </details>
  );
}

function BudgetLine({
  budget: { name, spent, limit, pausedUntil },
}: {
  budget: BudgetUsage;
}): ReactNode {
  return (
    <li className="flex flex-col gap-1.5">
      <p className="flex justify-between gap-2 text-caption">
        <span className="font-medium wrap-anywhere">{name}</span>
        <span className="shrink-0 text-muted">
          {count(spent)} of {count(limit)} a minute
        </span>
      </p>
      <Bar
        segments={[
          { tone: spent >= limit || pausedUntil ? 'degraded' : 'rolling', size: spent },
          { tone: 'remaining', size: limit - spent },
        ]}
      />
      {pausedUntil && (
        <p className="text-caption text-degraded">Throttled until {utcClock(pausedUntil)} UTC</p>
      )}
    </li>
  );
}

export function SourceCard({ source }: { source: Source }): ReactNode {
  const { name, state, lastSuccessAt, message, kinds, budgets } = source;
  return (
    <section aria-label={name} className="panel">
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1 bg-band px-4 py-2.5">
        <h2 className="text-section font-semibold wrap-anywhere">{name}</h2>
        <Badge health={TONES[state]}>{capitalise(state)}</Badge>
        <span className="text-muted">{KINDS[source.kind]}</span>
        <span className="caption ml-auto">
          {lastSuccessAt ? (
            <>
              Last answered <Age since={lastSuccessAt} ago />
            </>
          ) : (
            !['records', 'history'].includes(source.kind) && 'Has never answered'
          )}
        </span>
      </div>
      {message && <p className="quote border-t px-4 py-2.5">{message}</p>}
      {budgets.length > 0 && (
        <ul
          aria-label="Request budgets"
          className="grid gap-x-8 gap-y-4 border-t px-4 py-3.5 sm:grid-cols-2 xl:grid-cols-3"
        >
          {budgets.map((budget) => (
            <BudgetLine key={budget.name} budget={budget} />
          ))}
        </ul>
      )}
      {kinds.length > 0 && <WatchedKinds kinds={kinds} />}
    </section>
  );
}
