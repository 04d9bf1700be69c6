import { formatTime, withSpec } from '../../engine/objects.ts';
import type { World } from '../../engine/world.ts';
import { DEPLOYMENT, type Rollout, type Shoot } from '../kinds.ts';
import { technicalIdOf } from './common.ts';
import { isSettled, POOL_LABEL, WORKER_LABEL } from './worker.ts';

/** Stands in for the release of the gardenlet that runs a shoot. */
export const VERSION_ANNOTATION = 'sandbox.rollcall/gardener-version';
const LATEST = 'v1.135.2';
const STAMP = 'rollout-workers';
/** By minor version, the patch before which a rollout passed over pools with several zones. */
const ZONES_FIXED_IN: Record<number, number> = { 132: 5, 133: 4, 134: 3 };

export function versionOf({ metadata }: Shoot): string {
  return metadata.annotations?.[VERSION_ANNOTATION] ?? LATEST;
}

/** The rollouts that are pending once this operation is taken up. Asking again starts one again. */
export function rolloutsAfter(
  world: World,
  shoot: Shoot,
  operation: string | undefined,
): Rollout[] {
  const pending = shoot.status?.manualWorkerPoolRollout?.pendingWorkersRollouts ?? [];
  const names = /^rollout-workers=(.+)$/.exec(operation ?? '')?.[1]?.split(',') ?? [];
  const [, minor = 0, patch = 0] = versionOf(shoot).split('.').map(Number);
  const rollsZones = patch >= (ZONES_FIXED_IN[minor] ?? 0);
  const asked = (shoot.spec.provider.workers ?? [])
    .filter(({ name }) => minor >= 132 && (names.includes(name) || names.includes('*')))
    .filter(({ zones = [] }) => rollsZones || zones.length < 2)
    .filter(({ updateStrategy }) => !updateStrategy?.includes('InPlace'))
    .map(({ name }) => ({ name, lastInitiationTime: formatTime(world.now) }));
  return [...pending.filter(({ name }) => !asked.some((one) => one.name === name)), ...asked];
}

/** Annotates the pools' templates, which keep their class. Says whether every machine has followed. */
export function driveRollouts(world: World, shoot: Shoot, rollouts: Rollout[]): boolean {
  const namespace = technicalIdOf(shoot);
  const deployments = world.labelled(DEPLOYMENT, namespace, WORKER_LABEL, shoot.metadata.name);
  const results = deployments.map((deployment) => {
    const { template } = deployment.spec;
    const pool = template.spec.nodeTemplate.metadata.labels[POOL_LABEL];
    const stamp = rollouts.find(({ name }) => name === pool)?.lastInitiationTime;
    if (!stamp) return true;
    if (template.metadata.annotations?.[STAMP] === stamp) return isSettled(deployment);
    const metadata = { ...template.metadata, annotations: { [STAMP]: stamp } };
    world.update(withSpec(deployment, { template: { ...template, metadata } }));
    return false;
  });
  return !results.includes(false);
}
