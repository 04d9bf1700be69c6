import type { Roll } from '@rollcall/model';
import { ACTION_WORDS } from '@rollcall/model/action-words';
import { present } from '@rollcall/model/json';
import { plural, someOf } from '@rollcall/model/words';
import type { ActivityRecord } from '../activity/record.ts';
import type { Sources } from '../fleet/sources.ts';
import type { Audiences } from './audiences.ts';
import type { NewEvent } from './observation.ts';
import { namesOf } from './observer.ts';

// Rolls and edits are copied from their records, so that history still has them while the API
// server that holds those is down.

export function rollEvents(roll: Roll, audiences: Audiences): NewEvent[] {
  const { verb, done } = ACTION_WORDS[roll.action];
  const what = roll.action === 'replace' ? 'Roll' : verb;
  return roll.pools.flatMap((pool) => {
    const { poolId, clusterId, startedAt, finishedAt, state, message, replaced, total } = pool;
    const common = {
      clusterId,
      poolId,
      instanceId: null,
      cluster: pool.clusterName,
      pool: pool.name,
      instance: null,
      rollId: roll.id,
      // Its reason speaks of all its pools.
      audience: audiences.own(null, roll.pools),
    };
    return present<NewEvent>([
      startedAt && {
        ...common,
        key: `${roll.id} ${poolId} started`,
        at: Date.parse(startedAt),
        type: 'roll-started',
        title: roll.action === 'replace' ? 'Roll started' : `${what} begun`,
        message: sentence(roll.reason),
        user: roll.user,
      },
      startedAt &&
        finishedAt && {
          ...common,
          key: `${roll.id} ${poolId} ended`,
          at: Date.parse(finishedAt),
          type: 'roll-ended',
          title: `${what} ${state}`,
          message: sentence(message ?? `${replaced} of ${plural(total, 'node')} ${done}`),
          ...(state === 'failed' && { severity: 'critical' }),
        },
    ]);
  });
}

/** One for each pool that it reached, or else for each cluster. It holds no field's value. */
export function editEvents(
  edit: ActivityRecord,
  sources: Sources,
  audiences: Audiences,
): NewEvent[] {
  const { id, kind, name, objectId, outcome, changes, reason, user } = edit;
  if (outcome !== 'succeeded' || !objectId) return [];
  const pools = present(edit.poolIds.map((poolId) => sources.fleet.poolRow(poolId)));
  const fields = someOf(
    changes.map(({ path }) => path),
    3,
  );
  const said = present([`${kind} ${name}${fields && `: ${fields}`}`, reason])
    .map(sentence)
    .join(' ');
  return (edit.clusterIds.length > 0 ? edit.clusterIds : [null]).flatMap((clusterId) => {
    const own = pools.filter((pool) => pool.clusterId === clusterId);
    return (own.length > 0 ? own : [null]).map((pool, place): NewEvent => ({
      ...namesOf(sources, { clusterId, poolId: pool?.id ?? null }),
      // It is copied again at each start, when its pools may have gone.
      key: `${id} ${place > 0 ? pool?.id : clusterId}`,
      isRepeat: place > 0,
      at: Date.parse(edit.at),
      type: 'edit',
      title: pool ? 'Pool edited' : clusterId ? 'Cluster edited' : 'Object edited',
      message: said,
      user,
      objectId,
      audience: audiences.own(clusterId, present([edit, pool])),
    }));
  });
}

function sentence(text: string): string {
  const said = text.trimEnd();
  return /[.!?]$/.test(said) ? said : `${said}.`;
}
