import type { AzureScaleSet, AzureVm, ScaleSetRef, WorkloadNode } from '@rollcall/model';
import { autoscalerBounds, followsCloud, isPaused } from '../../capi/fields.ts';
import { failureOf } from '../../core/conditions.ts';
import { count, present } from '@rollcall/model/json';
import type { FleetObject } from '../../core/object.ts';
import { type Check, refuse } from '../../core/roll.ts';
import { MINUTE } from '../../core/time.ts';
import { plural } from '@rollcall/model/words';
import { joinKey } from '../../rollcall/azure-ids.ts';

/** CAPZ v0.4 sets this to "true" each time that it has updated the scale set, and never reads it. */
export const RECONCILED = 'cluster-api-provider-azure';
/** Says which of a roll's requests CAPZ is answering. */
export const REQUEST = 'rollcall/reconcile';

/** Time to delete a VM and join another. A renewed token lasts 15 minutes, so this cannot be more. */
const TOKEN_MARGIN_MS = 10 * MINUTE;

const AUTOSCALER_TAG = /cluster-autoscaler[-_]enabled$/i;

/** Both clusters, as they were read for one step. */
export interface Sight {
  now: number;
  pool: FleetObject;
  azurePool: FleetObject;
  cluster: FleetObject;
  ref: ScaleSetRef;
  nodes: WorkloadNode[];
  /** The `vmId` of each original that serves nothing. */
  dead: readonly (string | null)[];
  tokenId: string;
  /** Null where the token's Secret is gone. */
  token: { expiresAt: string | null } | null;
}

export interface SetSight {
  scaleSet: AzureScaleSet | null;
  instances: AzureVm[];
}

export function replicasOf(pool: FleetObject): number {
  return count(pool, 'spec.replicas') ?? 0;
}

export function hostNameOf(vm: AzureVm): string {
  return (vm.computerName ?? vm.name).toLowerCase();
}

export function nodeOn(vm: AzureVm, nodes: WorkloadNode[]): WorkloadNode | undefined {
  const key = joinKey(vm.resourceId);
  return nodes.find(({ providerId, name }) =>
    providerId ? joinKey(providerId) === key : name === hostNameOf(vm),
  );
}

export function isServing(vm: AzureVm, nodes: WorkloadNode[]): boolean {
  const node = nodeOn(vm, nodes);
  // A Node stays Ready for a while after its VM has stopped.
  const isUp = vm.provisioning === 'Succeeded' && (vm.power ?? 'running') === 'running';
  return isUp && node?.ready === true && !node.unschedulable;
}

export function isDead(vm: AzureVm, { dead, nodes }: Sight): boolean {
  return dead.includes(vm.vmId) && !nodeOn(vm, nodes)?.ready;
}

/** Reasons to expect that a removed node would not be replaced. */
export function refillDangers(sight: Sight): Check[] {
  const { pool, azurePool, cluster } = sight;
  const objects = [pool, azurePool, cluster];
  const failure = failureOf(azurePool);
  return present([
    objects.some(({ deletingSince }) => deletingSince) &&
      refuse('deleting', 'The pool or its Cluster is being deleted.'),
    objects.some(isPaused) &&
      refuse(
        'paused',
        'The pool or its Cluster is paused. CAPZ v0.4 ignores that, so a roll would act on it all the same.',
      ),
    failure &&
      refuse(
        'failed',
        `CAPZ would not refill the pool, because it has recorded a failure: ${failure}`,
      ),
    (autoscalerBounds(pool) ?? followsCloud(pool)) && autoscaled(),
    tokenDanger(sight),
  ]);
}

function autoscaled(): Check {
  return refuse(
    'autoscaled',
    'An autoscaler sizes this scale set. CAPZ would put the count back, removing nodes without a drain.',
  );
}

function tokenDanger({ now, tokenId, token }: Sight): Check | null {
  const renew =
    "Cluster API renews it from v0.3.12. Otherwise extend or recreate the KubeadmConfig's token in the workload cluster.";
  const secret = `kube-system/bootstrap-token-${tokenId}`;
  if (!token) {
    return refuse('token-dead', `New nodes could not join: ${secret} does not exist. ${renew}`);
  }
  // Unlike a missing expiry, one that does not parse makes a token invalid.
  if (token.expiresAt === null || Date.parse(token.expiresAt) - now >= TOKEN_MARGIN_MS) return null;
  return refuse(
    'token-dead',
    `New nodes may be unable to join: ${secret} is good until ${token.expiresAt}, and a replacement needs ${TOKEN_MARGIN_MS / MINUTE} minutes. ${renew}`,
  );
}

/** Why CAPZ must not be woken. It acts on whatever state it finds the set in. */
export function setFailure({ scaleSet, instances }: SetSight): Check | null {
  if (!scaleSet) return refuse('scale-set-missing', 'Its scale set does not exist.');
  const failed = instances.find(({ provisioning }) => provisioning === 'Failed');
  if (!failed && scaleSet.provisioning !== 'Failed') return null;
  const what = failed ? `instance ${hostNameOf(failed)}` : `scale set ${scaleSet.name}`;
  return refuse(
    'scale-set-failed',
    `Azure reports ${what} Failed${failed?.error ? ` (${failed.error})` : ''}. CAPZ deletes the whole scale set if it finds the set Failed: repair it, or stop CAPZ, before its next reconcile.`,
  );
}

export function isBusy({ scaleSet, instances }: SetSight): boolean {
  return [scaleSet, ...instances].some((one) => one?.provisioning !== 'Succeeded');
}

/** Reasons not to take `leaving` out of the set as it is. */
export function removalDangers(sight: Sight, set: SetSight, leaving: AzureVm): Check[] {
  const size = replicasOf(sight.pool);
  return present([
    Object.entries(set.scaleSet?.tags ?? {}).some(
      ([name, value]) => AUTOSCALER_TAG.test(name) && value !== 'false',
    ) && autoscaled(),
    size < 2 &&
      !isDead(leaving, sight) &&
      refuse('single-node', 'This roll has no surge, so the pool would have no node.'),
    set.instances.length !== size &&
      refuse(
        'count-differs',
        `The scale set has ${plural(set.instances.length, 'VM')}, and the pool asks for ${size}. CAPZ would add or remove VMs to match, without draining any.`,
      ),
    survivorDanger(sight, set, leaving),
    protection([leaving]),
  ]);
}

export function survivorDanger(sight: Sight, set: SetSight, leaving: AzureVm): Check | null {
  const down = set.instances.filter((vm) => vm !== leaving && !isServing(vm, sight.nodes));
  if (down.length === 0 || isDead(leaving, sight)) return null;
  return refuse(
    'pool-health',
    `${hostNameOf(leaving)} can leave only while every other node is Ready and schedulable. These are not: ${down.map(hostNameOf).join(', ')}.`,
  );
}

/** Azure's protection does not stop a direct deletion. */
export function protection(leaving: AzureVm[]): Check | null {
  const guarded = leaving.find((vm) => vm.protection !== null);
  return guarded
    ? refuse(
        'instance-protected',
        `${hostNameOf(guarded)} has instance protection in Azure. Remove the protection first.`,
      )
    : null;
}
