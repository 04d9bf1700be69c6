import type { Roll } from '@rollcall/model';
import { useMutation } from '@tanstack/react-query';
import { Link, useParams } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { send } from '../../shared/api/request.ts';
import { useCanWrite } from '../../shared/api/server-info.ts';
import { RollBadge } from '../../shared/fleet/roll-progress.tsx';
import { isUnderWay, ROLL_TONES } from '../../shared/fleet/roll-state.ts';
import { StaleSourceNotice } from '../../shared/fleet/stale-source-notice.tsx';
import { duration, utcMoment } from '../../shared/format/time.ts';
import { capitalise, distinct, dotted, plural, shortPoolName } from '../../shared/format/words.ts';
import { useTopic } from '../../shared/stream/use-topic.ts';
import { HealthIcon } from '../../shared/ui/health.tsx';
import { Notice } from '../../shared/ui/notice.tsx';
import { type Crumb, Page, PageHeading } from '../../shared/ui/page.tsx';
import { NotFound, Pending } from '../../shared/ui/pending.tsx';
import { Quote } from '../../shared/ui/quote.tsx';
import { type RollAction, RollControls } from './roll-controls.tsx';
import { PoolProgress, Progress } from './roll-pools.tsx';
import { Timeline } from './timeline.tsx';

const TRAIL: Crumb[] = [{ label: 'Rolls', link: { to: '/rolls' } }];

function Standstill({ roll }: { roll: Roll }): ReactNode {
  const pool = roll.pools.find(({ state }) => state === roll.state);
  const message = pool?.message ?? roll.message;
  if (roll.state !== 'blocked' && roll.state !== 'failed') {
    return message && <p className="wrap-anywhere text-muted">{message}</p>;
  }
  const tone = ROLL_TONES[roll.state];
  const [cause = '', nextStep] = message?.split(/\nNext: (?=.*$)/) ?? [];
  return (
    <div
      role="alert"
      data-tone={tone}
      className="flex gap-2.5 rounded-lg border border-tone/45 bg-tint p-4"
    >
      <span className="pt-1">
        <HealthIcon health={tone} label={null} />
      </span>
      <div className="flex min-w-0 flex-1 flex-col gap-3">
        <p>
          <strong className="mr-2 text-verdict font-semibold text-tone">
            {capitalise(roll.state)}
          </strong>{' '}
          {pool && `in ${pool.clusterName} / ${shortPoolName(pool)}`}
        </p>
        <Quote text={cause} />
        {nextStep && (
          <p className="border-t border-tone/25 pt-3 font-medium">Next step: {nextStep}</p>
        )}
      </div>
      {pool && (
        <Link to="/pools/$id" params={{ id: pool.poolId }} className="button button-small">
          Open pool
        </Link>
      )}
    </div>
  );
}

function RollView({ roll }: { roll: Roll }): ReactNode {
  const control = useMutation({
    mutationFn: (action: RollAction) => send<Roll>('POST', ['rolls', roll.id, action], {}),
  });
  const underWay = isUnderWay(roll);
  const controllable = useCanWrite() && underWay;
  const stalePool = useTopic('fleet')?.pools.find(
    ({ id, staleSince }) => staleSince && roll.pools.some(({ poolId }) => poolId === id),
  );
  const { createdAt, finishedAt } = roll;
  return (
    <>
      <div className="border-b px-4 py-3 md:px-6">
        <PageHeading title={roll.reason} badge={<RollBadge state={roll.state} />}>
          {controllable && (
            <RollControls roll={roll} busy={control.isPending} act={control.mutate} />
          )}
        </PageHeading>
        <p className="text-muted max-md:mt-2">
          {dotted(
            plural(roll.pools.length, 'pool'),
            `started ${utcMoment(createdAt)} by ${roll.user}`,
            finishedAt && `took ${duration(Date.parse(finishedAt) - Date.parse(createdAt))}`,
            roll.acknowledged.length > 0 && `accepted ${roll.acknowledged.join(', ')}`,
          )}
        </p>
      </div>
      <div className="flex min-h-0 flex-1 max-lg:flex-col">
        <div className="flex min-w-0 flex-1 flex-col gap-4 overflow-y-auto p-4 md:px-6">
          {control.error && (
            <Notice tone="failed" title={`Could not ${control.variables} the roll`}>
              {control.error.message}
            </Notice>
          )}
          {underWay && <StaleSourceNotice since={stalePool?.staleSince ?? null} />}
          <Progress roll={roll} />
          <Standstill roll={roll} />
          {roll.pools.map((pool) => (
            <PoolProgress key={pool.poolId} pool={pool} />
          ))}
          {controllable &&
            distinct(roll.pools.map((pool) => pool.pause)).map((effect) => (
              <p key={effect} className="caption">
                {effect}
              </p>
            ))}
        </div>
        <Timeline events={roll.events} />
      </div>
    </>
  );
}

export function RollPage(): ReactNode {
  const { id } = useParams({ from: '/rolls/$id' });
  const topic = useTopic(`roll:${id}`);
  const roll = topic?.rolls[0];
  return (
    <Page title={id} trail={TRAIL} fill={Boolean(roll)}>
      {roll && <RollView roll={roll} />}
      {!roll && (topic ? <NotFound noun="roll" /> : <Pending what="this roll" />)}
    </Page>
  );
}
