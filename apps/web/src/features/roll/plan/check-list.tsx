import type { Remedy, RollCheck, RollPlan } from '@rollcall/model';
import { type ReactNode, useState } from 'react';
import { distinct, plural, poolLabel, someOf } from '../../../shared/format/words.ts';
import { passedTitle, problemTitle } from '../check-words.ts';
import {
  type CheckGroup,
  checkKey,
  groupChecks,
  isRefused,
  poolIdsOf,
  remediesOf,
} from './checks.ts';
import { CheckFrame } from './check-line.tsx';
import { Remedies } from './remedies.tsx';

const MOST_SAYINGS = 2;
const MOST_NAMES = 2;

/** `labels` is null in a plan of one pool, which needs no naming. */
function Sayings(props: { group: CheckGroup; labels: Map<string, string> | null }): ReactNode {
  const { group, labels } = props;
  const [open, setOpen] = useState(false);
  if (!labels) return group.sayings.map(({ message }) => <p key={message}>{message}</p>);

  const shown = open ? group.sayings : group.sayings.slice(0, MOST_SAYINGS);
  const unseen = group.sayings.length - MOST_SAYINGS;
  const cut = unseen > 0 || shown.some(({ poolIds }) => poolIds.length > MOST_NAMES);
  const pools = poolIdsOf(group.checks).length;
  const more = unseen > 0 ? plural(unseen, 'more message') : `all ${plural(pools, 'pool')}`;
  return (
    <div className="space-y-1">
      <p className="font-semibold">
        {group.level === 'ok' ? passedTitle(group.code) : problemTitle(group.code)}{' '}
        <span className="caption ml-1 font-normal whitespace-nowrap">
          {pools > 0 ? plural(pools, 'pool') : 'The whole roll'}
        </span>
      </p>
      {shown.map(({ message, poolIds }) => (
        <p key={message}>
          {message}{' '}
          <span className="caption block">
            {someOf(distinct(poolIds.map((id) => labels.get(id))), open ? Infinity : MOST_NAMES)}
          </span>
        </p>
      ))}
      {cut && (
        <button
          type="button"
          aria-expanded={open}
          className="link text-caption"
          onClick={() => setOpen(!open)}
        >
          {open ? 'Show fewer' : `Show ${more}`}
        </button>
      )}
    </div>
  );
}

interface Props {
  plan: RollPlan;
  accepted: ReadonlySet<string>;
  onAccept: (accepted: ReadonlySet<string>) => void;
  onRemedy: (remedy: Remedy) => void;
}

export function CheckList({ plan, accepted, onAccept, onRemedy }: Props): ReactNode {
  const several = plan.pools.length > 1;
  const labels = several ? new Map(plan.pools.map((pool) => [pool.poolId, poolLabel(pool)])) : null;
  const { listed = [], folded = [] } = Object.groupBy(groupChecks(plan.checks), ({ level }) =>
    several && level === 'ok' ? 'folded' : 'listed',
  );
  const acceptBox = (checks: RollCheck[]): ReactNode => {
    const keys = new Set(checks.map(checkKey));
    const checked = keys.isSubsetOf(accepted);
    return (
      <label className="flex h-5 shrink-0 cursor-pointer items-center gap-1.5 font-medium">
        <input
          type="checkbox"
          aria-label={`Accept: ${checks[0]?.message}`}
          checked={checked}
          onChange={() => onAccept(checked ? accepted.difference(keys) : accepted.union(keys))}
          className="accent-accent"
        />
        Accept
      </label>
    );
  };
  const line = (group: CheckGroup): ReactNode => (
    <CheckFrame
      key={`${group.level} ${group.code}`}
      level={group.level}
      aside={group.level === 'warn' && !isRefused(plan) && acceptBox(group.checks)}
    >
      <Sayings group={group} labels={labels} />
      {/* Those of the other pools show as these are resolved. */}
      <Remedies
        remedies={remediesOf(group.checks.slice(0, MOST_SAYINGS), plan)}
        onPlan={onRemedy}
      />
    </CheckFrame>
  );
  return (
    <>
      <ul aria-label="Checks" className="flex flex-col gap-1.5 empty:hidden">
        {listed.map(line)}
      </ul>
      {folded.length > 0 && (
        <details>
          <summary className="w-fit rounded-xs text-muted">
            {plural(folded.flatMap(({ checks }) => checks).length, 'check')} passed
          </summary>
          <ul aria-label="Passed checks" className="mt-2 flex flex-col gap-2">
            {folded.map(line)}
          </ul>
        </details>
      )}
    </>
  );
}
