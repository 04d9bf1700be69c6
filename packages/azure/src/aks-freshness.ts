import { type AzureAksCluster, resourceGroupKey } from '@rollcall/model';
import type { Group } from './group.ts';

const BUSY_INTERVAL_MS = 60_000;

function isBusy({ provisioning, pools }: AzureAksCluster): boolean {
  return [provisioning, ...pools.map((pool) => pool.provisioning)].some((state) =>
    state?.includes('ing'),
  );
}

/** How many instances each of the group's sets has, and how many are behind its model. */
function outline(nodeGroup: Group | undefined): string | null {
  const lists = nodeGroup?.uniformSets().map(({ name }) => nodeGroup.instancesOf(name).items) ?? [];
  if (lists.length === 0 || lists.includes(null)) return null;
  return lists.map((vms) => `${vms?.length} ${vms?.some((vm) => vm.latestModel === false)}`).join();
}

/** AKS clusters are listed every five minutes. This has one read sooner while it is changing. */
export class AksFreshness {
  #outlines = new Map<string, string | null>();

  hasten(groups: ReadonlyMap<string, Group>, now: number): void {
    const outlines = new Map<string, string | null>();
    for (const { ref, aksClusters: slot } of groups.values()) {
      for (const cluster of slot?.items ?? []) {
        const key = resourceGroupKey({ ...ref, resourceGroup: cluster.nodeResourceGroup ?? '' });
        const [before, after] = [this.#outlines.get(key), outline(groups.get(key))];
        outlines.set(key, after);
        const isDue = isBusy(cluster) && now - (slot?.asOf ?? now) > BUSY_INTERVAL_MS;
        if (isDue || (before && after !== before)) slot?.wantDirect(now, true);
      }
    }
    this.#outlines = outlines;
  }
}
