import type {
  Instance,
  LeftOutPool,
  Pool,
  PoolGoal,
  RollGoal,
  RollOptionValues,
  RollScope,
} from '@rollcall/model';
import { present } from '@rollcall/model/json';
import { newerImage, peersOf } from '@rollcall/model/running';
import { bareVersion, imageVersion, naturally, plural, someOf } from '@rollcall/model/words';
import { stableId } from '../core/ids.ts';
import { type Check, type PoolChange, warn } from '../core/roll.ts';
import { DAY } from '../core/time.ts';
import { compareVersions, isBelow, minorsAhead } from '../core/versions.ts';
import type { ProjectedCluster, ProjectedPool } from '../rollcall/assemble.ts';
import { controlPlaneOf } from './control-plane.ts';
import { type Detour, detourTo, hasVersion, upgradeStepOf } from './upgrade.ts';
import { versionFor } from './versions.ts';

/** What a goal asks of one pool. */
export interface GoalTarget {
  pool: ProjectedPool;
  goal: PoolGoal;
  /** Differs whenever what the pool gets does. */
  value: string;
  scope: RollScope;
  chosen: Instance[];
  change: PoolChange | null;
  options: RollOptionValues;
  checks: Check[];
  /** For a control plane that is refused the version. The ids are of all its cluster's pools. */
  detour?: (Detour & { poolIds: string[] }) | null;
}

export interface Resolution {
  /** In the order that they must be rolled in. */
  targets: GoalTarget[];
  leftOut: LeftOutPool[];
}

export interface GoalContext {
  /** The pools that were named, or null for all. */
  named: ReadonlySet<string> | null;
  excluded: ReadonlySet<string>;
  /** From `knownVersions`. */
  versions: readonly string[];
  /** Those that the user may see, whose images show which versions exist. */
  pools: readonly Pool[];
  now: number;
}

type Omission = Pick<LeftOutPool, 'why' | 'message'>;
type Outcome = Omit<GoalTarget, 'pool'> | Omission;

const WHOLE = { scope: 'all' as RollScope, chosen: [], change: null, options: {}, checks: [] };
const EXCLUDED: Omission = { why: 'excluded', message: 'It was left out.' };

const done = (message: string): Omission => ({ why: 'done', message });
const unknown = (message: string): Omission => ({ why: 'unknown', message });
const unsupported = (message: string): Omission => ({ why: 'unsupported', message });

function move(from: string | null, to: string, pinned = true): Pick<GoalTarget, 'goal' | 'value'> {
  const summary = from === to ? `Remaining nodes to ${to}` : `${from ?? 'Unknown'} to ${to}`;
  return { goal: { from, to, pinned, summary }, value: to };
}

export function resolveGoal(
  goal: RollGoal,
  cluster: ProjectedCluster,
  context: GoalContext,
): Resolution {
  const outcomes = goal.version
    ? resolveUpgrade(versionFor(goal.version, cluster.row, context.versions), cluster, context)
    : resolveRenewal(goal, cluster, context);
  const resolution: Resolution = { targets: [], leftOut: [] };
  for (const [pool, outcome] of outcomes) {
    const { id: poolId, name, clusterId, clusterName } = pool.row;
    if ('why' in outcome)
      resolution.leftOut.push({ poolId, name, clusterId, clusterName, ...outcome });
    else resolution.targets.push({ pool, ...outcome });
  }
  return resolution;
}

/** For a pool's turn, which may come days after its plan. `to` is what the plan resolved. */
export function isGoalMet(
  goal: RollGoal,
  pool: ProjectedPool,
  to: string | null,
  now: number,
): boolean {
  if (goal.olderThanDays !== undefined)
    return isDated(pool) && olderThan(goal.olderThanDays, pool, now).length === 0;
  if (to === null) return false;
  if (goal.version) return hasVersion(pool, to);
  if (goal.size) return isSize(pool.draft.size, to) && !differs(pool, 'size');
  return hasImage(pool, to) && !differs(pool, 'image');
}

function chosenPools({ pools }: ProjectedCluster, { named }: GoalContext): ProjectedPool[] {
  return pools.filter(({ row }) => named?.has(row.id) ?? true);
}

function unseen({ row }: ProjectedPool): Omission | null {
  return row.staleSince
    ? unknown(`The connection that it is read from has not answered since ${row.staleSince}.`)
    : null;
}

function resolveUpgrade(
  version: string,
  cluster: ProjectedCluster,
  context: GoalContext,
): Map<ProjectedPool, Outcome> {
  const { named, excluded } = context;
  const plane = controlPlaneOf(cluster);
  const judge = (pool: ProjectedPool, follows: boolean): Outcome => {
    if (excluded.has(pool.row.id)) return EXCLUDED;
    const from = bareVersion(lowestVersionOf(pool));
    const settled = unseen(pool) ?? (hasVersion(pool, version) ? done(`It runs ${from}.`) : null);
    if (settled) return settled;
    const change: PoolChange = {
      field: 'version',
      value: version,
      isUpgrade: true,
      ...(follows && { followsControlPlane: true }),
    };
    const step = upgradeStepOf({ ...pool, cluster }, change);
    if (typeof step === 'string') return unsupported(step);
    const scope = step?.keepsNodes ? 'chosen' : 'all';
    return { ...WHOLE, ...move(from, version), scope, change };
  };
  const first = plane ? judge(plane, false) : unsupported('');
  const workers = new Map(
    chosenPools(cluster, context)
      .filter((pool) => pool !== plane)
      .map((pool): [ProjectedPool, Outcome] => {
        const outcome = judge(pool, !('why' in first));
        return [pool, 'why' in outcome ? outcome : (heldBy(first, version, cluster) ?? outcome)];
      }),
  );
  if (!plane) return workers;
  const isNeeded = [...workers.values()].some((outcome) => !('why' in outcome));
  const isNamed = named?.has(plane.row.id) ?? true;
  if ('why' in first) return isNamed ? new Map([[plane, first], ...workers]) : workers;
  if (!isNeeded && !isNamed) return workers;
  // A managed cluster that has the version is unsettled by any operation, however routine.
  if (!isNeeded && plane.row.id === cluster.row.id && !isBelow(plane.row.version, version))
    return new Map([[plane, done(`It runs ${first.goal.from}.`)], ...workers]);
  const staying = cluster.pools.filter(
    (pool) =>
      pool !== plane &&
      isBelow(pool.draft.version, version) &&
      'why' in (workers.get(pool) ?? EXCLUDED),
  );
  const checks = staying.length > 0 ? [leftBehind(staying)] : [];
  const detour = detourTo(version, cluster, context.versions);
  const poolIds = [...new Set([plane, ...cluster.pools])].map(({ row }) => row.id);
  return new Map([
    [plane, { ...first, checks, detour: detour && { ...detour, poolIds } }],
    ...workers,
  ]);
}

function lowestVersionOf({ row, draft }: ProjectedPool): string | null {
  // Of a Gardener pool's nodes, only the minor version may be known.
  const lower = row.running.versions.filter((one) => isBelow(one, draft.version) !== false);
  return lower.toSorted(compareVersions)[0] ?? draft.version;
}

/** Why a pool cannot have the version, given what becomes of its control plane. */
function heldBy(plane: Outcome, version: string, { row }: ProjectedCluster): Omission | null {
  if (!('why' in plane)) return null;
  const own = bareVersion(row.version);
  if ((minorsAhead(own, version) ?? 0) > 0)
    return unsupported(`Its control plane already runs ${own}. Upgrade it to that.`);
  if (isBelow(own, version) === false) return null;
  return plane.why === 'excluded'
    ? { why: 'excluded', message: 'Its control plane was left out.' }
    : unsupported(`Its control plane must go first, and Rollcall cannot upgrade that.`);
}

function leftBehind(pools: ProjectedPool[]): Check {
  const stalls = pools.some(({ draft }) => draft.object.kind === 'MachineDeployment');
  const effect = stalls
    ? ' Cluster API may make no new Machine for a pool that is behind its control plane, so that pool may be unable to replace a failed node or scale up.'
    : '';
  return warn(
    'pools-left-behind',
    `This roll leaves ${someOf(pools.map(({ row }) => row.name))} on the old version.${effect}`,
  );
}

/** Workers come first, so that a control plane is not the canary by accident. */
function resolveRenewal(
  { size, olderThanDays }: RollGoal,
  cluster: ProjectedCluster,
  context: GoalContext,
): Map<ProjectedPool, Outcome> {
  const judge = (pool: ProjectedPool): Outcome => {
    const { roll, members } = pool.draft;
    if (context.excluded.has(pool.row.id)) return EXCLUDED;
    const blind = unseen(pool);
    if (blind) return blind;
    const outcome =
      olderThanDays !== undefined
        ? byAge(olderThanDays, pool, cluster, context.now)
        : size
          ? bySize(size, pool)
          : byImage(pool, cluster, context.pools);
    if ('why' in outcome && outcome.why === 'done') return outcome;
    if (typeof roll === 'string') return unsupported(roll);
    return members.length > 0 || 'why' in outcome
      ? outcome
      : unsupported('It has no nodes to roll. Change it in the editor.');
  };
  const isLast = ({ row }: ProjectedPool): number => Number(row.role === 'control-plane');
  const pools = chosenPools(cluster, context).toSorted((a, b) => isLast(a) - isLast(b));
  return new Map(pools.map((pool) => [pool, judge(pool)]));
}

function isAks({ row }: ProjectedCluster): boolean {
  return row.provider === 'aks';
}

function ownedInstances({ draft, instances }: ProjectedPool): Instance[] {
  const owned = new Set(draft.members.filter((one) => !one.deletingSince).map((one) => one.name));
  return instances.filter(({ name }) => owned.has(name));
}

function isDated(pool: ProjectedPool): boolean {
  const owned = ownedInstances(pool);
  return owned.length > 0 ? owned.every(({ createdAt }) => createdAt) : pool.row.expected === 0;
}

function olderThan(days: number, pool: ProjectedPool, now: number): Instance[] {
  return ownedInstances(pool).filter(
    ({ createdAt }) => now - Date.parse(createdAt ?? '') > days * DAY,
  );
}

function byAge(days: number, pool: ProjectedPool, cluster: ProjectedCluster, now: number): Outcome {
  const old = olderThan(days, pool, now);
  const age = plural(days, 'day');
  if (old.length === 0)
    return isDated(pool)
      ? done(`No node is over ${age} old.`)
      : unknown('The age of its nodes is not known.');
  const isWhole = old.length === pool.draft.members.length;
  return {
    ...WHOLE,
    ...(!isWhole && { scope: 'chosen', chosen: old }),
    // A node that AKS reimages keeps its VM, and so its age.
    ...(isAks(cluster) && { options: { aksMethod: 'replace' } }),
    goal: {
      from: null,
      to: null,
      pinned: true,
      summary: `${plural(old.length, 'node')} over ${age}`,
    },
    value: stableId(...old.map(({ id, createdAt }) => `${id} ${createdAt}`).sort()),
  };
}

function differs({ instances }: ProjectedPool, field: 'size' | 'image'): boolean {
  return instances.some(({ differences }) => differences.includes(field));
}

/** The present value of a setting that a roll can change. Null if it has no such setting. */
function settingOf({ draft }: ProjectedPool, field: 'size' | 'image'): string | null {
  return draft.actions?.().find(({ name }) => name === field)?.inputs[0]?.value ?? null;
}

/** For a pool whose spec has the value already. */
function catchUp(pool: ProjectedPool, field: 'size' | 'image', value: string): Outcome {
  return differs(pool, field)
    ? { ...WHOLE, ...move(value, value), scope: 'outdated' }
    : done(`It already has ${value}.`);
}

function isSize(size: string | null, wanted: string): boolean {
  return size?.toLowerCase() === wanted.toLowerCase();
}

function bySize(size: string, pool: ProjectedPool): Outcome {
  const from = pool.draft.size;
  if (from && isSize(from, size)) return catchUp(pool, 'size', from);
  return settingOf(pool, 'size') === null
    ? unsupported('Rollcall cannot change its VM size.')
    : { ...WHOLE, ...move(from, size), change: { field: 'size', value: size } };
}

function imageVersionOf(pool: ProjectedPool): string | null {
  const { running, image } = pool.row;
  const stated = image && imageVersion(image);
  return settingOf(pool, 'image') ?? running.images.map(imageVersion).sort(naturally)[0] ?? stated;
}

function hasImage(pool: ProjectedPool, version: string): boolean {
  const own = imageVersionOf(pool) ?? '';
  return /^\d/.test(own) && naturally(own, version) >= 0;
}

function byImage(pool: ProjectedPool, cluster: ProjectedCluster, fleet: readonly Pool[]): Outcome {
  const { newestImage: offered } = pool.row;
  const from = imageVersionOf(pool);
  if (isAks(cluster)) {
    if (!offered) return unknown('AKS has not said which node image is its newest.');
    if (hasImage(pool, offered)) return done(`It already has ${from}.`);
    const checks = [
      notPinned('AKS gives a pool the node image that is newest when its turn comes'),
    ];
    return { ...WHOLE, ...move(from, offered, false), options: { aksMethod: 'image' }, checks };
  }
  if (settingOf(pool, 'image') === null || from === null)
    return unsupported(
      'Its spec names no image version for Rollcall to change. If new nodes get a newer image, roll the pool from its page.',
    );
  if (from.toLowerCase() === 'latest') {
    const goal = { from, to: null, pinned: false, summary: 'New nodes on the latest image' };
    const checks = [notPinned('Its image version is "latest", which Azure resolves for each VM')];
    return { ...WHOLE, goal, value: 'latest', checks };
  }
  const newest = offered ?? newestInUse(pool.row, fleet);
  if (newest && !hasImage(pool, newest))
    return { ...WHOLE, ...move(from, newest), change: { field: 'image', value: newest } };
  return offered || differs(pool, 'image')
    ? catchUp(pool, 'image', from)
    : unknown(
        `No healthy pool at its Kubernetes version runs a newer image than ${from}, and Rollcall does not read galleries. Roll one pool to the new version first.`,
      );
}

function newestInUse({ image, version }: Pool, fleet: readonly Pool[]): string | null {
  const peers = peersOf([{ version }], fleet).filter(({ health }) => health === 'healthy');
  return image && newerImage(image, present(peers.flatMap(({ running }) => running.images)));
}

function notPinned(cause: string): Check {
  return warn(
    'image-not-pinned',
    `${cause}, so it cannot be pinned. A later stage may get a newer image than the canary did.`,
  );
}
