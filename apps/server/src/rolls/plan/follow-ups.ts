import type { FollowUps, RollPlanRequest, StageRequest } from '@rollcall/model';
import { DEFAULT_STAGES } from '@rollcall/model/stage-words';
import { minorsAhead, plural } from '@rollcall/providers';
import type { Fleet } from '../../fleet/fleet.ts';
import { keyOf, memberKey } from '../records/order.ts';
import type { PlannedPool, PoolRecord, RollRecord } from '../records/record-shapes.ts';
import { termsOf } from '../records/terms.ts';
import { byWave, DEFAULT_PACING } from '../records/waves.ts';
import { stageName } from './stages.ts';

type PartOf = (poolId: string) => PoolRecord | undefined;
type Pools = Pick<Fleet, 'pool'>;

/** The nodes that were to go, or were chosen, and are still there. */
function nodesLeft(planned: PlannedPool, part: PoolRecord | undefined, fleet: Pools): string[] {
  const pool = fleet.pool(planned.poolId);
  const done = new Set(part?.instances.flatMap(({ name, stage }) => (stage === 'new' ? name : [])));
  const keys = new Set(part ? part.originals.map(keyOf) : planned.chosen);
  const members = pool?.draft.members.filter(
    (one) => keys.has(memberKey(one)) && !one.deletingSince && !done.has(one.name),
  );
  const names = new Set(members?.map(({ name }) => name));
  return pool?.instances.flatMap(({ id, name }) => (names.has(name) ? id : [])) ?? [];
}

/**
 * A canary stage takes only as many clusters as it has left. It would otherwise make up its number
 * from later stages, and take those pools out from behind their approvals and windows.
 */
function stagesLeft(roll: RollRecord, asked: StageRequest[], left: PlannedPool[]): StageRequest[] {
  let next = 0;
  return asked.flatMap((one, place) => {
    const { canary, ...rest } = one;
    const { name, isCanary } = roll.stages?.[next] ?? {};
    // A stage that took no pool has no record.
    const wave = name === stageName(one, next) && isCanary === Boolean(canary) ? next++ : null;
    if (!canary) return one;
    const clusters = new Set(left.flatMap((pool) => (pool.wave === wave ? pool.clusterId : [])));
    if (clusters.size > 0) return { ...one, canary: clusters.size };
    // The pools that no stage takes wait behind the last stage's gates.
    return place === asked.length - 1 ? rest : [];
  });
}

/** What keeps some of a roll's pools behind the gates that they had. */
function gatesOf(roll: RollRecord, pools: PlannedPool[]): RollPlanRequest {
  const { asked, goal, pacing } = roll;
  const { canary, waveSize, ...pace } = pacing;
  const hasWaves = canary !== DEFAULT_PACING.canary || waveSize !== DEFAULT_PACING.waveSize;
  const stages = asked?.stages ?? (goal && asked && !hasWaves ? DEFAULT_STAGES : undefined);
  return stages
    ? { ...asked, stages: stagesLeft(roll, stages, pools), pacing: pace }
    : { ...asked, pacing };
}

function retryOf(roll: RollRecord, partOf: PartOf, fleet: Pools): RollPlanRequest | null {
  const { action, scope, change, goal, options, throughGit } = roll;
  const left = roll.pools.filter(({ turn }) => turn.state !== 'succeeded' && !turn.skipped);
  if (!roll.finishedAt || left.length === 0) return null;
  const common = { action, options, throughGit, ...gatesOf(roll, left) };
  const poolIds = left.map(({ poolId }) => poolId);
  if (goal) return { ...common, goal, poolIds };
  if (change) return { ...common, change, poolIds };
  // One roll has one scope, so a pool that was half done is rolled whole if others were not begun.
  const isPartly = left.every(({ poolId }) => (partOf(poolId)?.replaced ?? 0) > 0);
  if (scope !== 'chosen' && !isPartly) return { ...common, scope, poolIds };
  const nodes = left
    .map((pool) => ({ poolId: pool.poolId, ids: nodesLeft(pool, partOf(pool.poolId), fleet) }))
    .filter(({ ids }) => ids.length > 0);
  if (nodes.length === 0) return null;
  return {
    ...common,
    poolIds: nodes.map(({ poolId }) => poolId),
    instanceIds: nodes.flatMap(({ ids }) => ids),
  };
}

/** Cluster API can take these back a patch. AKS, Gardener and a Cluster's topology take no lower version. */
const DOWNGRADABLE = ['MachineDeployment', 'MachinePool', 'KubeadmControlPlane'];

function mayGoBack(roll: RollRecord, planned: PlannedPool, fleet: Pools): boolean {
  const { change } = termsOf(roll, planned);
  if (change?.field !== 'version') return true;
  const pool = fleet.pool(planned.poolId);
  const setting = pool?.draft.actions?.().find(({ name }) => name === 'version');
  return (
    minorsAhead(change.value, planned.changedFrom?.value ?? null) === 0 &&
    pool?.cluster.row.provider !== 'aks' &&
    DOWNGRADABLE.includes(setting?.target.kind ?? '')
  );
}

/** One for each value that pools had before. Each stage takes its pools from the last changed to the first. */
function rollbacksOf(roll: RollRecord, changed: PlannedPool[]): RollPlanRequest[] {
  const ordered = byWave(changed).flatMap((pools) => pools.toReversed());
  const alike = Map.groupBy(ordered, ({ changedFrom }) => JSON.stringify(changedFrom));
  return [...alike.values()].map((pools) => {
    // A start time was meant for the change itself.
    const { stages, windows, pacing } = gatesOf(roll, pools);
    return {
      poolIds: pools.map(({ poolId }) => poolId),
      change: pools[0]?.changedFrom,
      stages: stages?.map(({ notBefore: _notBefore, ...stage }) => stage),
      windows,
      pacing,
      ...(roll.pools.some(({ git }) => git) && { throughGit: true }),
    };
  });
}

/** Requests that carry on from a roll that has ended. Each is planned and checked as any other. */
export function followUpsOf(roll: RollRecord, partOf: PartOf, fleet: Pools): FollowUps {
  const changed = roll.pools.filter(
    ({ poolId }) => roll.finishedAt && partOf(poolId)?.change?.isSaved,
  );
  const { reversible = [], stuck = [] } = Object.groupBy(changed, (pool) =>
    mayGoBack(roll, pool, fleet) ? 'reversible' : 'stuck',
  );
  const unpinned = roll.pools.filter(
    ({ goal, turn }) => roll.finishedAt && roll.goal?.image && turn.startedAt && !goal?.pinned,
  );
  const note =
    stuck.length > 0
      ? `${plural(stuck.length, 'pool')} cannot be rolled back. Kubernetes cannot go back a minor version, and AKS, Gardener and ClusterClass clusters cannot go back a patch either.`
      : unpinned.length > 0 &&
        `${plural(unpinned.length, 'pool')} cannot be rolled back here, because Azure chose the new image.`;
  return {
    retry: retryOf(roll, partOf, fleet),
    rollbacks: rollbacksOf(
      roll,
      reversible.filter(({ changedFrom }) => changedFrom),
    ),
    ...(note && { note }),
  };
}
