import type { Blocker, Roll } from '@rollcall/model';
import { Link } from '@tanstack/react-router';
import { type ReactNode, useState } from 'react';
import { utcClock, utcMoment } from '../../../shared/format/time.ts';
import { capitalise, count, poolLabel } from '../../../shared/format/words.ts';
import { Age } from '../../../shared/ui/age.tsx';
import { CopyTextButton } from '../../../shared/ui/copy-button.tsx';
import { HealthIcon } from '../../../shared/ui/health.tsx';
import { HelpLink } from '../../../shared/ui/help-link.tsx';
import { Notice } from '../../../shared/ui/notice.tsx';
import { Quote } from '../../../shared/ui/quote.tsx';
import { awaitsApproval, ROLL_TONES } from '../roll-state.ts';
import { helpFor } from './blocker-help.ts';
import { ApproveButton } from './stage-commands.tsx';
import { causeOf } from './wording.ts';
import type { RollPool } from './stages.ts';

const MOST_CARDS = 3;

export function standsStill({ state }: Pick<Roll, 'state'>): boolean {
  return state === 'blocked' || state === 'failed';
}

/** The fragment that asks the roll call to bring its open row into view. */
export const OPEN_ROW = 'open-row';

function Facts({ pool, blocker }: { pool: RollPool; blocker: Blocker }): ReactNode {
  const { node, instance } = blocker;
  const facts = [
    { label: 'Node', value: node ?? instance },
    { label: 'State', value: pool.instances.find(({ name }) => name === instance)?.stage },
    ...blocker.facts,
  ];
  return (
    <dl className="flex flex-wrap gap-x-8 gap-y-2 empty:hidden">
      {facts.map(
        ({ label, value }, place) =>
          value && (
            <div key={place} className="min-w-0">
              <dt className="caption">{label}</dt>
              <dd className="quote">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Card({ pool }: { pool: RollPool }): ReactNode {
  const { blocker, state } = pool;
  const tone = ROLL_TONES[state];
  const since = state === 'failed' ? pool.finishedAt : blocker?.since;
  const instance = blocker?.instance ?? undefined;
  return (
    <div
      role="alert"
      data-tone={tone}
      className="flex gap-2.5 rounded-lg border border-tone/45 bg-tint px-4 py-3"
    >
      <span className="pt-1 max-sm:hidden">
        <HealthIcon health={tone} label={null} />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-2.5 wrap-anywhere">
        <div className="flex flex-wrap items-baseline gap-x-2.5">
          <strong className="text-verdict font-semibold text-tone">
            {capitalise(state)}{' '}
            {since && state === 'blocked' && (
              // An alert that ticks would be read out again every second.
              <span aria-live="off">
                for <Age since={since} />
              </span>
            )}
          </strong>{' '}
          <span className="mr-auto font-medium">
            {blocker?.title} in {poolLabel(pool)}
          </span>{' '}
          {since && (
            <time dateTime={since} title={utcMoment(since)} className="caption">
              {state === 'failed' ? 'At' : 'Since'} {utcClock(since)} UTC
            </time>
          )}
        </div>
        <p className="whitespace-pre-line">{causeOf(pool.message, blocker)}</p>
        {blocker && <Facts pool={pool} blocker={blocker} />}
        {blocker?.evidence && (
          <div className="text-muted">
            <Quote text={blocker.evidence} />
          </div>
        )}
        <div className="flex flex-wrap items-center gap-2 border-t border-tone/25 pt-2.5">
          <p className="min-w-0 grow basis-72 font-semibold">
            {blocker?.nextStep && `Next step: ${blocker.nextStep} `}
            <HelpLink {...helpFor(blocker?.code)} />
          </p>
          {blocker?.command && (
            <CopyTextButton text={blocker.command} label="Copy kubectl command" />
          )}
          <Link
            to="/pools/$id"
            params={{ id: pool.poolId }}
            search={{ instance }}
            hash={instance && OPEN_ROW}
            className="button button-small"
          >
            {instance ? 'Open node' : 'Open pool'}
          </Link>
        </div>
      </div>
    </div>
  );
}

/** Why the roll stands still: a card for each pool that does, or else the roll's own word. */
export function Standstills({ roll }: { roll: Roll }): ReactNode {
  const [all, setAll] = useState(false);
  const pools = roll.pools.filter(standsStill);
  const { message } = roll;
  const isOwn =
    message && !roll.pools.some((pool) => pool.message && message.includes(pool.message));
  return (
    <>
      {standsStill(roll) && pools.length === 0 ? (
        <Notice tone={ROLL_TONES[roll.state]} title={capitalise(roll.state)}>
          {message}
        </Notice>
      ) : roll.waitingFor && roll.waitingFor !== 'git' && roll.state !== 'blocked' ? (
        <Notice tone="rolling" title={awaitsApproval(roll) ? 'Approval needed' : 'Waiting'}>
          {message}
          <div className="mt-1.5 empty:hidden">
            {awaitsApproval(roll) && <ApproveButton roll={roll} stage={roll.wave - 1} />}
          </div>
        </Notice>
      ) : (
        isOwn && <p className="wrap-anywhere text-muted">{message}</p>
      )}
      {(all ? pools : pools.slice(0, MOST_CARDS)).map((pool) => (
        <Card key={pool.poolId} pool={pool} />
      ))}
      {pools.length > MOST_CARDS && (
        <button
          type="button"
          aria-expanded={all}
          className="link self-start"
          onClick={() => setAll(!all)}
        >
          {all ? 'Show fewer' : `Show all ${count(pools.length)} that are blocked or failed`}
        </button>
      )}
    </>
  );
}
