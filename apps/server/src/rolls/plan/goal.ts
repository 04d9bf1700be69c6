import { setImmediate } from 'node:timers/promises';
import {
  type Cluster,
  type LeftOutPool,
  MOST_POOLS,
  type Remedy,
  type ResolvedPool,
  type RollCheck,
  type RollGoal,
  type RollPlanRequest,
  type RollRequest,
  type VersionOffers,
} from '@rollcall/model';
import { CLUSTER_VOCABULARY, filterRows } from '@rollcall/model/filter';
import { naturally, poolLabel } from '@rollcall/model/words';
import { plural, present, refuse, someOf, warn } from '@rollcall/providers';
import {
  type GoalTarget,
  knownVersions,
  type Resolution,
  resolveGoal,
  versionOffers,
} from '@rollcall/providers/goals';
import type { FleetReader } from '../../fleet/fleet.ts';
import { rolledRow } from '../../fleet/rolled-pool.ts';
import { found, ProblemError } from '../../lib/problem.ts';
import { mapInTurns } from '../../lib/turns.ts';
import type { PlannedRoll } from './schedule.ts';

/** As many as `instanceIds` takes, since the roll's record names each. */
const MOST_CHOSEN = 2500;

function clustersMatching(fleet: FleetReader, filter: string): Cluster[] {
  const { rows, mistake } = filterRows(fleet.clusters(), filter, CLUSTER_VOCABULARY);
  if (mistake) throw new ProblemError(400, `The filter in "clusters" cannot be used. ${mistake}`);
  return rows.toSorted((a, b) => naturally(a.name, b.name) || naturally(a.id, b.id));
}

export function offersIn(fleet: FleetReader, filter: string): VersionOffers {
  return versionOffers(clustersMatching(fleet, filter), knownVersions(fleet.clusters()));
}

/** Throws unless the request says either what to do to which pools, or a goal and where. */
export function assertCoherent(request: RollPlanRequest & Pick<RollRequest, 'resolved'>): void {
  const { goal, poolIds, clusters, action = 'replace', options } = request;
  const given = (...fields: (keyof typeof request)[]): string | undefined =>
    fields.find((field) => request[field] !== undefined);
  const needsGoal = given('clusters', 'excludePoolIds', 'resolved');
  const step = given('change', 'scope', 'instanceIds') ?? (action !== 'replace' && 'action');
  const isSteered = goal?.image ?? goal?.olderThanDays;
  const [mistake] = present(
    goal
      ? [
          Object.keys(goal).length !== 1 &&
            '"goal" takes exactly one of "version", "image", "size" and "olderThanDays".',
          (poolIds === undefined) === (clusters === undefined) &&
            'A goal takes either "clusters" or "poolIds".',
          step && `A goal decides what is done to each pool, so leave "${step}" out.`,
          isSteered !== undefined &&
            options?.aksMethod !== undefined &&
            'This goal decides how AKS pools are rolled, so leave "aksMethod" out.',
        ]
      : [needsGoal && `"${needsGoal}" goes with a "goal".`],
  );
  if (mistake) throw new ProblemError(422, mistake);
  if (!goal && !poolIds) throw new ProblemError(400, 'Give "poolIds", or a "goal".');
}

/** What the goal asks of each pool, as far as `fleet` shows them. */
export async function resolve(
  fleet: FleetReader,
  goal: RollGoal,
  { clusters = '', poolIds, excludePoolIds }: RollPlanRequest,
  now: number,
): Promise<Resolution> {
  const clusterIds = poolIds
    ? await mapInTurns(poolIds, (id) => found(rolledRow(fleet, id), `pool as "${id}"`).clusterId)
    : clustersMatching(fleet, clusters).map(({ id }) => id);
  const context = {
    named: poolIds ? new Set(poolIds) : null,
    excluded: new Set(excludePoolIds),
    versions: knownVersions(fleet.clusters()),
    pools: fleet.pools(),
    now,
  };
  const whole: Resolution = { targets: [], leftOut: [] };
  for (const id of new Set(clusterIds)) {
    const cluster = fleet.cluster(id);
    if (!cluster) continue;
    const { targets, leftOut } = resolveGoal(goal, cluster, context);
    whole.targets.push(...targets);
    whole.leftOut.push(...leftOut);
    if (whole.targets.length > MOST_POOLS) throw tooLarge(`${MOST_POOLS} pools`);
    // Each cluster may have had to be projected, and others are waiting for this thread.
    await setImmediate();
  }
  if (whole.targets.flatMap(({ chosen }) => chosen).length > MOST_CHOSEN)
    throw tooLarge(`${MOST_CHOSEN} single nodes`);
  return whole;
}

function tooLarge(limit: string): ProblemError {
  return new ProblemError(422, `A roll takes at most ${limit}. Choose fewer clusters.`);
}

/** Adds what a goal has to say to the plan of its pools. `request` is as it was given. */
export function withGoal<Plan extends Pick<PlannedRoll, 'pools' | 'checks'>>(
  plan: Plan,
  request: RollPlanRequest,
  { targets, leftOut }: Resolution,
): Plan {
  const byId = new Map(targets.map((target) => [target.pool.row.id, target]));
  const own = targets.flatMap(({ pool, checks }) =>
    checks.map((check) => ({ ...check, poolId: pool.row.id })),
  );
  const remedied = plan.checks.map((check) => {
    const target = byId.get(check.poolId ?? '');
    return target && check.level === 'refuse' ? withWaysOut(check, target, request) : check;
  });
  return {
    ...plan,
    pools: plan.pools.map((pool) => ({ ...pool, goal: byId.get(pool.poolId)?.goal })),
    checks: [...remedied, ...own, ...overallChecks(targets, leftOut, request)],
    leftOut,
    resolved: targets.map(({ pool, value }) => ({ poolId: pool.row.id, value })),
  };
}

/** Without what belongs to a start, so that a remedy can be planned and started in its turn. */
function planOf(request: RollPlanRequest & Partial<RollRequest>): RollPlanRequest {
  const { reason: _reason, acknowledge: _acknowledge, resolved: _resolved, ...plan } = request;
  return plan;
}

function withWaysOut(
  check: RollCheck,
  { pool: { row }, change, detour }: GoalTarget,
  request: RollPlanRequest,
): RollCheck {
  const isWholeCluster = change?.isUpgrade && row.role === 'control-plane';
  const leaveOut: Remedy = {
    label: `Leave out ${isWholeCluster ? row.clusterName : poolLabel(row)}`,
    plan: { ...planOf(request), excludePoolIds: [...(request.excludePoolIds ?? []), row.id] },
  };
  if (detour?.check.code !== check.code)
    return { ...check, remedies: [...(check.remedies ?? []), leaveOut] };
  const { clusters: _clusters, excludePoolIds: _excluded, ...rest } = planOf(request);
  const step: Remedy | null =
    detour.instead === null
      ? null
      : {
          label: `Take ${row.clusterName} to ${detour.instead}${check.code === 'version-not-offered' ? '' : ' first'}`,
          plan: { ...rest, goal: { version: detour.instead }, poolIds: detour.poolIds },
        };
  return { ...check, message: detour.check.message, remedies: present([step, leaveOut]) };
}

function overallChecks(
  targets: GoalTarget[],
  leftOut: LeftOutPool[],
  request: RollPlanRequest,
): RollCheck[] {
  const unmet = leftOut.filter(({ why }) => why === 'unsupported' || why === 'unknown');
  const { poolIds: _poolIds, excludePoolIds: _excluded, ...rest } = planOf(request);
  return present([
    targets.length === 0 && {
      ...refuse(
        'nothing-to-roll',
        leftOut.length === 0 ? 'No pool matches.' : 'Every pool meets the goal, or is left out.',
      ),
      remedies: [{ label: 'Plan it for every cluster', plan: { ...rest, clusters: '' } }],
    },
    unmet.length > 0 &&
      warn(
        'goal-unmet',
        `${plural(unmet.length, 'pool')} will be left out, and may not reach the goal: ${someOf(unmet.map(poolLabel))}.`,
      ),
  ]).map((check) => ({ ...check, poolId: null }));
}

/** Throws unless the goal still comes to what was reviewed. */
export function assertResolvedAs(
  reviewed: ResolvedPool[] | undefined,
  { resolved = [], pools }: Pick<PlannedRoll, 'resolved' | 'pools'>,
): void {
  if (!reviewed) return;
  const before = new Map(reviewed.map(({ poolId, value }) => [poolId, value]));
  const changed = resolved.filter(({ poolId, value }) => before.get(poolId) !== value);
  const news = changed.map(({ poolId }) => {
    const { name, goal } = pools.find((one) => one.poolId === poolId) ?? {};
    return `${name} ${before.has(poolId) ? 'would now get' : 'has joined the plan, for'} ${goal?.to ?? goal?.summary}`;
  });
  const gone = before.size - resolved.filter(({ poolId }) => before.has(poolId)).length;
  if (gone > 0) news.push(`${plural(gone, 'pool')} left the plan`);
  if (news.length === 0) return;
  throw new ProblemError(
    409,
    `The plan has changed since it was reviewed, so nothing was started: ${someOf(news, 3)}. Plan it again.`,
  );
}
