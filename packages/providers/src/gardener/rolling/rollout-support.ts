import { text } from '@rollcall/model/json';
import { isBelow, parseVersion } from '../../core/versions.ts';
import { isInPlace } from '../editing/shoot.ts';
import type { PoolSpec } from '../pool-spec.ts';

/** For each minor version of Gardener, the first patch that rolls all of a pool's zones. */
const ROLLS_ZONES_FROM = ['1.132.5', '1.133.4', '1.134.3'];

export function gardenerVersionOf(shoot: unknown): string | null {
  return text(shoot, 'status.gardener.version');
}

/** Why this version of Gardener cannot apply `rollout-workers` to the pool. An unknown one is no reason. */
export function rolloutObstacle(version: string | null, pool: PoolSpec): string | null {
  if (isBelow(version, '1.132'))
    return `Gardener can roll a whole pool by itself only from 1.132, and this shoot is run by ${version}.`;
  if (isInPlace(pool)) return `${pool.name} is updated in place, so it cannot be rolled.`;
  const fixed = ROLLS_ZONES_FROM.find(
    (one) => parseVersion(one)?.minor === parseVersion(version)?.minor && isBelow(version, one),
  );
  return fixed && pool.zones.length > 1
    ? `Gardener can roll ${pool.name}, which has several zones, by itself only from ${fixed}.`
    : null;
}
