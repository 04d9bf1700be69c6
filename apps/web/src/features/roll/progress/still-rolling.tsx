import type { Roll } from '@rollcall/model';
import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import { poolLabel } from '../../../shared/format/words.ts';
import { useTopic } from '../../../shared/stream/use-topic.ts';
import { Notice } from '../../../shared/ui/notice.tsx';
import { runningRolls } from '../roll-state.ts';

/** A roll that fails or is cancelled cannot always call off what it asked of a controller. */
export function StillRolling({ roll }: { roll: Roll }): ReactNode {
  const running = runningRolls(useTopic('fleet', (fleet) => fleet.rolls) ?? []);
  const pools = roll.pools
    .filter(({ state, startedAt }) => startedAt && state !== 'succeeded')
    .flatMap(({ poolId }) => running.get(poolId) ?? [])
    .filter(({ begunElsewhere }) => begunElsewhere);
  const isAtRest = pools.every(({ state, message }) => state === 'paused' && !message);
  return (
    pools.length > 0 && (
      <Notice
        tone={isAtRest ? 'paused' : 'rolling'}
        title={`This roll has ended, but ${isAtRest ? 'its rollout stays paused part-way' : 'nodes are still being replaced'}`}
      >
        {pools.map((pool) => (
          <Link
            key={pool.poolId}
            to="/rolls/$id"
            params={{ id: pool.rollId }}
            className="link mr-3"
          >
            {poolLabel(pool)}
          </Link>
        ))}
      </Notice>
    )
  );
}
