import type { KubeObject } from '@rollcall/kube';
import { oldCondition } from '../cluster-api/conditions.ts';
import type { FindNode } from '../cluster-api/infrastructure.ts';
import { type Cluster, LABEL, MACHINE, type Machine } from '../cluster-api/kinds.ts';
import { pausable } from '../cluster-api/pause.ts';
import {
  isDeleting,
  ownerReference,
  stamp,
  withFinalizer,
  withMetadata,
  withoutFinalizer,
  withSpec,
} from '../engine/objects.ts';
import type { World } from '../engine/world.ts';
import { hasJoined } from './agent.ts';
import {
  BYO_HOST,
  BYO_MACHINE,
  type ByoHost,
  type ByoMachine,
  group,
  INSTALLER,
  INSTALLER_TEMPLATE,
  MACHINE_LABEL,
  PREFIX,
  type Selector,
  UNREGISTERING,
} from './kinds.ts';

export const FINALIZER = `byomachine.${group}`;

export const findHostNode: FindNode = (world, byoMachine) => {
  const host = hostOf(world, byoMachine);
  return host && hasJoined(host) ? { name: host.metadata.name, ready: true } : undefined;
};

export const byoMachineController = pausable(BYO_MACHINE, (world, byoMachine, cluster) => {
  const host = hostOf(world, byoMachine);
  if (isDeleting(byoMachine)) return letGo(world, byoMachine, host);
  const machine = world.owner(MACHINE, byoMachine);
  if (!machine) return;
  if (!byoMachine.metadata.finalizers?.includes(FINALIZER))
    return world.update(withFinalizer(byoMachine, FINALIZER));
  if (machine.spec.bootstrap.dataSecretName === undefined)
    return report(world, byoMachine, 'WaitingForBootstrapDataSecret');
  requestInstaller(world, byoMachine, cluster);
  if (host) return observe(world, byoMachine, host);

  // Any namespace will do, and whether the host is alive is not asked.
  const free = world
    .all(BYO_HOST)
    .find(
      ({ metadata: { labels = {} } }) =>
        !(LABEL.cluster in labels) && selects(byoMachine.spec.selector, labels),
    );
  if (free) take(world, free, byoMachine, machine, cluster);
  else report(world, byoMachine, 'BYOHostsUnavailable');
});

function labelFor({ metadata }: KubeObject): string {
  return `${metadata.namespace}.${metadata.name}`;
}

// The narrow look comes first, so that a settled machine is not woken by every host.
function hostOf(world: World, byoMachine: KubeObject): ByoHost | undefined {
  const label = labelFor(byoMachine);
  return (
    world.labelled(BYO_HOST, byoMachine.metadata.namespace, MACHINE_LABEL, label)[0] ??
    world.all(BYO_HOST).find(({ metadata }) => metadata.labels?.[MACHINE_LABEL] === label)
  );
}

function selects(selector: Selector | undefined, labels: Record<string, string>): boolean {
  const { matchLabels = {}, matchExpressions = [] } = selector ?? {};
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values }) => {
      const has = key in labels && (values?.includes(labels[key] ?? '') ?? true);
      return has === (operator === 'In' || operator === 'Exists');
    })
  );
}

function requestInstaller(world: World, byoMachine: ByoMachine, cluster: Cluster): void {
  const { namespace, name } = byoMachine.metadata;
  const reference = byoMachine.spec.installerRef;
  if (!reference || world.get(INSTALLER, namespace, name)) return;
  const template = world.get(INSTALLER_TEMPLATE, reference.namespace ?? namespace, reference.name);
  const labels = { [LABEL.cluster]: cluster.metadata.name };
  const ownerReferences = [ownerReference(byoMachine, 'controller')];
  if (template)
    world.create(
      INSTALLER,
      { namespace, name, labels, ownerReferences },
      template.spec.template.spec,
    );
}

function take(
  world: World,
  host: ByoHost,
  byoMachine: ByoMachine,
  { spec }: Machine,
  cluster: Cluster,
): void {
  const { namespace, name } = byoMachine.metadata;
  const claimed = withMetadata(host, {
    labels: {
      ...host.metadata.labels,
      [LABEL.cluster]: cluster.metadata.name,
      [MACHINE_LABEL]: labelFor(byoMachine),
    },
    annotations: {
      ...host.metadata.annotations,
      [`${PREFIX}endpointip`]: cluster.spec.controlPlaneEndpoint?.host ?? '',
      [`${PREFIX}k8sversion`]: spec.version ?? '',
    },
  });
  world.update(
    withSpec(claimed, {
      bootstrapSecret: { kind: 'Secret', namespace, name: spec.bootstrap.dataSecretName ?? '' },
      installationSecret: byoMachine.spec.installerRef && { kind: 'Secret', namespace, name },
    }),
  );
}

function observe(world: World, byoMachine: ByoMachine, host: ByoHost): void {
  const { apiVersion, kind, metadata, spec } = byoMachine;
  const machineRef = { apiVersion, kind, namespace: metadata.namespace, name: metadata.name };
  world.setStatus(host, { ...host.status, machineRef });
  if (!hasJoined(host)) return report(world, byoMachine, 'InstallationSecretNotAvailable', host);
  const providerID = spec.providerID ?? `byoh://${host.metadata.name}/${world.random.letters(6)}`;
  world.update(withSpec(byoMachine, { providerID }));
  report(world, byoMachine, undefined, host);
}

/** It does not wait for the agent, which is how a host comes to stay claimed. */
function letGo(world: World, byoMachine: ByoMachine, host: ByoHost | undefined): void {
  const annotations = { ...host?.metadata.annotations, [UNREGISTERING]: '' };
  if (host) world.update(withMetadata(host, { annotations }));
  world.update(withoutFinalizer(byoMachine, FINALIZER));
}

function report(
  world: World,
  byoMachine: ByoMachine,
  reason: string | undefined,
  host?: ByoHost,
): void {
  const ready = oldCondition('BYOHostReady', reason !== undefined && { reason });
  world.setStatus(byoMachine, {
    ready: reason === undefined,
    hostinfo: host?.status?.hostinfo,
    conditions: stamp([ready], byoMachine.status?.conditions, world.now),
  });
}
