import type { Roll, RollGoal } from '@rollcall/model';
import { ACTION_WORDS } from '@rollcall/model/action-words';
import type { ReactNode } from 'react';
import { between, utcMoment } from '../../../shared/format/time.ts';
import { capitalise, dotted, plural } from '../../../shared/format/words.ts';
import { Badge, Tag } from '../../../shared/ui/health.tsx';
import { describeAccepted } from '../check-words.ts';
import { CHANGE_LABELS } from '../plan/draft.ts';
import { isUnderWay, ROLL_TONES, stateWord } from '../roll-state.ts';
import { describePacing, titleOf } from './wording.ts';

function describeState(roll: Roll): string {
  const { state, wish, wave, waveCount } = roll;
  if (!isUnderWay(roll)) return capitalise(state);
  if (wish === 'cancel') return 'Cancelling';
  if (wish === 'pause' && state !== 'paused') return 'Pausing';
  const doing =
    roll.waves[wave - 1]?.state === 'soaking' ? 'Soaking' : ACTION_WORDS[roll.action].doing;
  const word = state === 'running' && !roll.waitingFor ? doing : stateWord(roll);
  return waveCount > 1
    ? `${word}, ${roll.waves[0]?.gates ? 'stage' : 'wave'} ${wave} of ${waveCount}`
    : word;
}

function describeGoal({ version, size, olderThanDays }: RollGoal): string {
  if (olderThanDays !== undefined) return `nodes older than ${plural(olderThanDays, 'day')}`;
  if (version) return `to Kubernetes ${version}`;
  return size ? `to ${size}` : 'to the newest image';
}

function describeOrder(roll: Roll): string {
  const { pools, createdAt, finishedAt, change, scope } = roll;
  if (roll.begunElsewhere) {
    return `Since ${utcMoment(createdAt)}. Rollcall follows it, but keeps no record and cannot pause or cancel it.`;
  }
  return dotted(
    roll.action === 'replace'
      ? dotted(plural(pools.length, 'pool'), scope !== 'all' && `${scope} nodes`)
      : `${ACTION_WORDS[roll.action].verb} ${plural(roll.total, 'node')}`,
    roll.goal && describeGoal(roll.goal),
    change && `${CHANGE_LABELS[change.field]} to ${change.value}`,
    `started ${utcMoment(createdAt)} by ${roll.user}`,
    finishedAt && `took ${between(createdAt, finishedAt)}`,
    pools.length > 1 && !roll.waves[0]?.gates && describePacing(roll.pacing),
    `roll\u00a0${roll.id}`,
  );
}

export function RollHeading({ roll, children }: { roll: Roll; children: ReactNode }): ReactNode {
  const title = titleOf(roll);
  const troubles = (['blocked', 'failed'] as const).map((state) => ({
    state,
    pools: roll.pools.filter((pool) => pool.state === state).length,
  }));
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-2 border-b px-4 py-3 md:px-6">
      <div className="min-w-0 grow basis-120">
        <div className="flex min-h-8 flex-wrap items-center gap-x-1.5 gap-y-1">
          <h1 className="mr-1.5 text-title font-semibold tracking-tight wrap-anywhere">{title}</h1>
          <output aria-label="State" className="flex">
            <Badge health={ROLL_TONES[roll.state]}>{describeState(roll)}</Badge>
          </output>
          {troubles.map(
            ({ state, pools }) =>
              roll.pools.length > 1 &&
              pools > 0 && (
                <Badge key={state} health={ROLL_TONES[state]}>
                  {plural(pools, 'pool')} {state}
                </Badge>
              ),
          )}
          {roll.begunElsewhere && <Tag>Begun elsewhere</Tag>}
        </div>
        <p className="wrap-anywhere text-muted">{describeOrder(roll)}</p>
        <p className="text-muted empty:hidden">{describeAccepted(roll.acknowledged)}</p>
        {title !== roll.reason && (
          <details>
            <summary className="w-fit rounded-xs text-muted">The whole reason</summary>
            <p className="max-w-200 wrap-anywhere">{roll.reason}</p>
          </details>
        )}
      </div>
      {children}
    </div>
  );
}
