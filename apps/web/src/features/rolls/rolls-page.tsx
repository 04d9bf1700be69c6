import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { isUnderWay } from '../../shared/fleet/roll-state.ts';
import { RollsTable } from '../../shared/fleet/rolls-table.tsx';
import { dotted } from '../../shared/format/words.ts';
import { useTopic } from '../../shared/stream/use-topic.ts';
import { Page, PageHeading } from '../../shared/ui/page.tsx';
import { IncompleteNotice, Nothing } from '../../shared/ui/pending.tsx';

export function RollsPage(): ReactNode {
  const rolls = useTopic('fleet')?.rolls ?? [];
  const underWay = rolls.filter(isUnderWay).length;
  return (
    <Page title="All rolls">
      <PageHeading
        title="Rolls"
        note={
          rolls.length > 0 &&
          dotted(`${underWay} under way`, `${rolls.length - underWay} recently ended`)
        }
      />
      {rolls.length > 0 ? (
        <>
          <IncompleteNotice />
          <RollsTable rolls={rolls} />
        </>
      ) : (
        <Nothing what="the rolls" title="No rolls yet">
          A roll replaces every node of a pool, and keeps a record here.
          <Link to="/pools" className="link">
            Choose a pool to roll
          </Link>
        </Nothing>
      )}
    </Page>
  );
}
