import { present } from '@rollcall/model/json';
import { areVersionsSeen } from '@rollcall/model/running';
import { minorOf } from '@rollcall/model/support';
import { bareVersion } from '@rollcall/model/words';
import { type Check, type PoolChange, refuse } from '../core/roll.ts';
import type { UpgradeStep } from '../core/draft.ts';
import { isBelow, minorsAhead, parseVersion } from '../core/versions.ts';
import type { ProjectedCluster, ProjectedPool } from '../rollcall/assemble.ts';
import { controlPlaneOf } from './control-plane.ts';
import { offersTo } from './versions.ts';

type PoolInCluster = ProjectedPool & { cluster: ProjectedCluster };

/** Null unless the change is part of an upgrade. Text says why the pool can have no part in one. */
export function upgradeStepOf(
  { draft, cluster }: PoolInCluster,
  change: PoolChange | null | undefined,
): UpgradeStep | string | null {
  if (!change?.isUpgrade) return null;
  if (typeof draft.roll === 'string' && draft.id !== cluster.row.id) return draft.roll;
  const step = cluster.draft.upgrader?.().stepOf(draft, change.value);
  return step ?? `Rollcall does not upgrade clusters of ${cluster.row.providerLabel}.`;
}

/** In its spec, and on every node as far as that is known. */
export function hasVersion({ row, draft }: ProjectedPool, version: string): boolean {
  const all = present([draft.version, ...row.running.versions]);
  return (
    all.length > 0 &&
    all.every((one) => isBelow(one, version) === false) &&
    (areVersionsSeen(row) || !(draft.changing || draft.isVersionInDoubt))
  );
}

export interface Detour {
  check: Check;
  /** The version to go to in its place, if any is known. */
  instead: string | null;
}

/** Why the control plane cannot go straight to this version. */
export function detourTo(
  version: string,
  { row, draft }: ProjectedCluster,
  known: readonly string[] = [],
): Detour | null {
  const from = bareVersion(row.version);
  if (!isBelow(from, version) && minorOf(version) !== version) return null;
  const unfinished = draft.upgrader?.().unfinished;
  if (unfinished && isBelow(unfinished, version)) {
    const message = `Its upgrade to ${unfinished} has not reached every pool, and Cluster API takes no new version until it has. Go to ${unfinished} first.`;
    return { check: refuse('upgrade-unfinished', message), instead: unfinished };
  }
  const offers = offersTo(row, known);
  if ((minorsAhead(version, from) ?? 0) > 1) {
    const next = `1.${(parseVersion(from)?.minor ?? 0) + 1}`;
    const instead = offers.findLast((one) => minorOf(one) === next) ?? null;
    const message = `It runs ${from}, and Kubernetes upgrades one minor version at a time. Go to ${instead ?? next} first.`;
    return { check: refuse('skips-minor', message), instead };
  }
  if (row.upgrades ? offers.includes(version) : minorOf(version) !== version) return null;
  const message = row.upgrades
    ? `${row.providerLabel} does not offer ${version}. From ${from} it offers ${offers.join(', ') || 'nothing'}.`
    : `Rollcall knows no release of ${version}. Give a whole version, such as ${version}.0.`;
  const instead = offers.findLast((one) => minorsAhead(one, version) === 0) ?? null;
  return { check: refuse('version-not-offered', message), instead };
}

/**
 * What stands between a pool and its upgrade, before its edit is tried. Null for a pool whose control
 * plane is refused: that says it all, and the pool cannot be judged as it would be afterwards.
 */
export function upgradeChecks(pool: PoolInCluster, change: PoolChange): Check[] | null {
  const { row, cluster } = pool;
  const step = upgradeStepOf(pool, change);
  const own = step && typeof step === 'object' ? step.checks : [];
  const detour = detourTo(change.value, cluster);
  if (row.role === 'control-plane') return detour ? [detour.check] : own;
  if (change.followsControlPlane) return detour ? null : own;
  const plane = controlPlaneOf(cluster);
  // An operation on a managed cluster may be any pool's, and each procedure waits for those.
  const isAhead =
    plane?.row.id === cluster.row.id
      ? isBelow(cluster.row.version, change.value) === false
      : plane && hasVersion(plane, change.value);
  const message = `Its control plane does not run ${change.value}, and must be upgraded first.`;
  return isAhead ? own : [refuse('control-plane-behind', message)];
}
