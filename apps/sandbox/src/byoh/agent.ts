import { oldCondition, type Problem } from '../cluster-api/conditions.ts';
import { LABEL } from '../cluster-api/kinds.ts';
import { hasAnnotation } from '../cluster-api/relations.ts';
import { controller } from '../engine/controller.ts';
import { stamp, withMetadata, withSpec } from '../engine/objects.ts';
import type { World } from '../engine/world.ts';
import { AGENT_STOPPED, BYO_HOST, type ByoHost, PREFIX, UNREGISTERING } from './kinds.ts';

const BOOTSTRAPPED = 'K8sNodeBootstrapSucceeded';
const INSTALLED = 'K8sComponentsInstallationSucceeded';
const UNINSTALL = 'apt-get purge -y kubelet kubeadm kubectl\nrm -rf /var/lib/byoh/bundles\n';

export function hasJoined({ status }: ByoHost): boolean {
  return (
    status?.conditions?.some((one) => one.type === BOOTSTRAPPED && one.status === 'True') ?? false
  );
}

/** What runs on each host. */
export const agentController = controller(BYO_HOST, (world, host) => {
  if (hasAnnotation(host, AGENT_STOPPED)) return;
  if (hasAnnotation(host, UNREGISTERING)) {
    if (world.hasWaited('reset')) release(world, host);
  } else if (!host.status?.machineRef) {
    report(world, host, { reason: 'WaitingForMachineRefToBeAssigned' });
  } else if (hasJoined(host) || world.hasWaited('install')) {
    world.update(withSpec(host, { uninstallationScript: UNINSTALL }));
    report(world, host, undefined);
  }
});

function release(world: World, host: ByoHost): void {
  const { machineRef, ...status } = host.status ?? {};
  if (machineRef) return report(world, host, { reason: 'K8sNodeAbsent' }, status);
  const withoutClaim = (entries: Record<string, string> = {}): Record<string, string> =>
    Object.fromEntries(
      Object.entries(entries).filter(([key]) => key !== LABEL.cluster && !key.startsWith(PREFIX)),
    );
  const { labels, annotations } = host.metadata;
  const metadata = { labels: withoutClaim(labels), annotations: withoutClaim(annotations) };
  world.update({ ...withMetadata(host, metadata), spec: {} });
}

function report(
  world: World,
  host: ByoHost,
  problem: Problem | undefined,
  status: ByoHost['status'] = host.status,
): void {
  const wasUsed = !problem || status?.conditions?.some(({ type }) => type === INSTALLED);
  const conditions = [
    oldCondition(BOOTSTRAPPED, problem),
    ...(wasUsed ? [oldCondition(INSTALLED, problem && { reason: 'K8sNodeAbsent' })] : []),
  ];
  world.setStatus(host, {
    ...status,
    conditions: stamp(conditions, status?.conditions, world.now),
  });
}
