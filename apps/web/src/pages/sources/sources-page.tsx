import type { Source } from '@rollcall/model';
import type { ReactNode } from 'react';
import { AzureHint } from '../../features/sources/azure-hint.tsx';
import { Nothing } from '../../features/sources/pending.tsx';
import { troubleOf } from '../../features/sources/source-trouble.ts';
import { count, naturally } from '../../shared/format/words.ts';
import { useSteadyOrder } from '../../shared/state/steady-order.ts';
import { useTopic } from '../../shared/stream/use-topic.ts';
import { PageHeading } from '../../shared/ui/headings.tsx';
import { Page } from '../page.tsx';
import { SourceCard } from './source-card.tsx';

function troubledFirst(a: Source, b: Source): number {
  return (
    Number(!troubleOf(a)) - Number(!troubleOf(b)) ||
    b.kinds.length - a.kinds.length ||
    naturally(a.name, b.name)
  );
}

export function SourcesPage(): ReactNode {
  const [sources, hold] = useSteadyOrder(
    useTopic('fleet', (fleet) => fleet.sources)?.toSorted(troubledFirst) ?? [],
  );
  const live = sources.filter(({ state }) => state === 'live').length;
  return (
    <Page title="Connections">
      <PageHeading
        title="Connections"
        note={sources.length > 0 && `${live} of ${count(sources.length)} live`}
      >
        {sources.some(({ budgets }) => budgets.length > 0) && (
          <p className="caption">
            The bars show requests sent, against the limits that Rollcall keeps to.
          </p>
        )}
      </PageHeading>
      <div className="flex flex-col gap-3" {...hold}>
        {sources.map((source) => (
          <SourceCard key={source.id} source={source} />
        ))}
        {sources.length === 0 && (
          <Nothing what="the connections" title="No connections are configured" />
        )}
      </div>
      <AzureHint />
    </Page>
  );
}
