export const INFRASTRUCTURE = 'infrastructure.cluster.x-k8s.io';
export const EXPERIMENTAL = `exp.${INFRASTRUCTURE}`;

export const POOL_MACHINE = `${INFRASTRUCTURE}/AzureMachinePoolMachine`;

/** Azure limits Windows host names, so CAPZ shortens long ones. */
export function scaleSetName(poolName: string, isWindows: boolean): string {
  return isWindows && poolName.length > 9 ? `win-${poolName.slice(-5)}` : poolName;
}

export function vmName(machineName: string, isWindows: boolean): string {
  if (!isWindows || machineName.length <= 15) return machineName;
  return `${machineName.slice(0, 9).replace(/-$/, '')}-${machineName.slice(-5)}`;
}

/** The AKS node pool that a scale set's tags name. */
export function agentPoolOf(tags: Record<string, string>): string | undefined {
  return tags['aks-managed-poolName'] ?? tags.poolName;
}

export function isOwnedBy(tags: Record<string, string>, clusterName: string): boolean {
  const tag = `sigs.k8s.io_cluster-api-provider-azure_cluster_${clusterName}`.toLowerCase();
  return Object.entries(tags).some(
    ([key, value]) => key.toLowerCase() === tag && value === 'owned',
  );
}
