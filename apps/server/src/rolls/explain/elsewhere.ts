import type { Roll, RollInstance } from '@rollcall/model';
import { controllerOf, present, type ProjectedPool, stableId } from '@rollcall/providers';
import { DEFAULT_PACING } from '../records/waves.ts';
import { diagnose } from './diagnose.ts';
import { blindness, stillMoving } from './progress.ts';
import { blocked, PAUSED, RUNNING } from './status.ts';

/**
 * The roll that the pool's controller is carrying out, if any. It is told from the pool as it is
 * now, so every server shows the same, and one that starts half-way through misses nothing.
 */
export function rollSeenIn(pool: ProjectedPool, now: number): Roll | null {
  const { row, draft } = pool;
  if (!draft.changing) return null;
  const rows = new Map(pool.instances.map((instance) => [instance.name, instance]));
  const instances = draft.members.map(({ name, deletingSince }): RollInstance => {
    const { outdated, ready } = rows.get(name) ?? {};
    if (outdated) return { name, stage: deletingSince ? 'draining' : 'old' };
    return { name, stage: ready ? 'new' : 'replacing' };
  });
  const old = instances.filter(({ stage }) => stage === 'old' || stage === 'draining').length;
  if (old === 0) return null;
  const total = Math.max(draft.desired ?? 0, old);
  const replaced = Math.min(total - old, instances.filter(({ stage }) => stage === 'new').length);
  const blind = blindness(pool);
  const {
    state,
    message,
    blocker = null,
  } = blind
    ? blocked(blind)
    : draft.paused
      ? { ...PAUSED, message: stillMoving(pool, instances) }
      : (diagnose(pool, instances, now) ?? RUNNING);
  const startedAt = startOf(pool) ?? new Date(now).toISOString();
  const progress = { state, message, total, replaced, finishedAt: null };
  const {
    id: poolId,
    sourceId,
    namespace,
    kind,
    name,
    clusterId,
    clusterName,
    providerLabel,
  } = row;
  const named = { poolId, sourceId, namespace, kind, name, clusterId, clusterName, providerLabel };
  return {
    id: `seen-${stableId('roll', poolId).slice(0, 12)}`,
    begunElsewhere: true,
    action: 'replace',
    reason: `${name} is being rolled by ${controllerOf(row)}`,
    user: '',
    acknowledged: [],
    wish: draft.paused ? 'pause' : 'run',
    scope: 'outdated',
    pacing: DEFAULT_PACING,
    change: null,
    createdAt: startedAt,
    ...progress,
    wave: 1,
    waveCount: 1,
    waves: [
      {
        name: 'Wave 1',
        poolIds: [poolId],
        state: 'running',
        startedAt,
        finishedAt: null,
        soakUntil: null,
      },
    ],
    pools: [
      { ...named, ...progress, wave: 0, pause: null, cancel: null, startedAt, blocker, instances },
    ],
    events: [],
  };
}

/** The first sign of it: a replacement, a removal, or else the last edit. */
function startOf({ draft, instances }: ProjectedPool): string | null {
  const newestOld = Math.max(
    ...instances
      .filter(({ outdated }) => outdated)
      .map(({ createdAt }) => Date.parse(createdAt ?? '') || 0),
  );
  const signs = present([
    ...instances.map(({ createdAt }) => Date.parse(createdAt ?? '') > newestOld && createdAt),
    ...draft.members.map(({ deletingSince }) => deletingSince),
  ]);
  return signs.toSorted((a, b) => Date.parse(a) - Date.parse(b))[0] ?? draft.object.editedAt;
}
