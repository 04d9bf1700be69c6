import type { Source } from '@rollcall/model';
import { type Cause, groupByCause } from '../../shared/fleet/causes.ts';
import { causeOfTrouble, type Trouble, troubleOf } from '../../shared/fleet/source-trouble.ts';
import { earliest } from '../../shared/format/time.ts';
import { distinct, someOf } from '../../shared/format/words.ts';
import type { Fleet } from '../../shared/stream/use-topic.ts';

const CAUSES_SHOWN = 6;

const TROUBLES: Record<Trouble, string> = {
  silent: 'Source not answering',
  forbidden: 'Access forbidden',
  partial: 'Source partly unreadable',
  connecting: 'Source connecting',
};

export interface Concern {
  id: string;
  title: string;
  message: string;
  where: string;
  since: string | null;
  /** Null for a source's trouble. */
  cause: Cause | null;
}

function fromSources(trouble: Trouble, sources: Source[]): Concern {
  return {
    id: trouble,
    title: TROUBLES[trouble],
    message: distinct(sources.map(causeOfTrouble)).join(' '),
    where: someOf(distinct(sources.map(({ name }) => name)), 2),
    since: trouble === 'silent' ? earliest(sources.map((source) => source.lastSuccessAt)) : null,
    cause: null,
  };
}

/** The worst causes. Sources come first and are never cut, since they may be hiding worse. */
export function concernsOf({ findings, sources, clusters }: Omit<Fleet, 'pools' | 'rolls'>): {
  concerns: Concern[];
  causes: Cause[];
} {
  const names = new Map(clusters.map(({ id, name }) => [id, name]));
  const causes = groupByCause(findings);
  const ofSources = [...Map.groupBy(sources, troubleOf)].flatMap(([trouble, group]) =>
    trouble ? [fromSources(trouble, group)] : [],
  );
  const ofCauses = causes.slice(0, CAUSES_SHOWN).map((cause): Concern => {
    const {
      id,
      title,
      since,
      clusterIds,
      findings: [first],
    } = cause;
    return {
      id,
      title,
      message: first.message,
      where: someOf(distinct(clusterIds.map((one) => names.get(one))), 2) || first.subject,
      since,
      cause,
    };
  });
  return { concerns: [...ofSources, ...ofCauses], causes };
}
