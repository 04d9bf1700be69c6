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
          A roll replaces the nodes of one pool or of many, and keeps a record here.
          <Link to="/pools" className="link">
            Choose pools to roll
          </Link>
        </Nothing>
      )}
    </Page>
  );
}
