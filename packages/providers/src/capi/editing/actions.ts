import { at, count, flag, type JsonRecord, present, text } from '@rollcall/model/json';
import { type FleetObject, versionOf } from '../../core/object.ts';
import type { FieldPath } from '../../core/paths.ts';
import { boundsAction, input, type QuickAction, setField } from '../../core/actions.ts';
import {
  autoscalerBounds,
  followsCloud,
  isPaused,
  kubernetesVersionOf,
  topologyEntryOf,
  topologyPathOf,
} from '../fields.ts';
import { ANNOTATIONS } from '../names.ts';

const PAUSED = ['metadata', 'annotations', ANNOTATIONS.paused];

/** `infrastructure` is a MachinePool's, whose controller is the one that must be paused. */
export function poolActions(
  pool: FleetObject,
  infrastructure: FleetObject | undefined,
  cluster: FleetObject | undefined,
): QuickAction[] {
  const paused = [pool, infrastructure].find(isPaused);
  const pausable = pool.kind === 'MachinePool' ? infrastructure : pool;
  const ignoresPause = pool.kind === 'MachinePool' && versionOf(pool) === 'v1alpha3';
  const generated = cluster && topologyPathOf(pool, cluster);
  return present([
    scale(pool, cluster),
    paused ? resume(paused) : pausable && !ignoresPause && pause(pausable),
    pool.kind !== 'MachineSet' && version(generated ? cluster : pool),
  ]);
}

export function clusterActions(
  cluster: FleetObject,
  controlPlane: FleetObject | undefined,
): QuickAction[] {
  const versioned = [cluster, controlPlane].find(kubernetesVersionOf);
  return present([
    isPaused(cluster) ? resume(cluster) : pause(cluster),
    versioned && version(versioned),
  ]);
}

function scale(pool: FleetObject, cluster: FleetObject | undefined): QuickAction | null {
  if (followsCloud(pool)) return null;
  const entry = topologyEntryOf(pool, cluster);
  // The entry is found again in the live object, where it may have moved.
  const inEntry = (object: JsonRecord, field: FieldPath, value: unknown): string | void => {
    const path = topologyPathOf(pool, object);
    return path
      ? setField(object, [...path, ...field], value)
      : `The topology no longer has ${pool.name}.`;
  };
  const replicas = [
    input(
      'count',
      'replicas',
      'Replicas',
      count(entry, 'replicas') ?? count(pool, 'spec.replicas'),
    ),
  ];
  if (cluster && count(entry, 'replicas') !== null) {
    const description = "Sets the replica count in the Cluster's topology, which controls it.";
    return {
      name: 'scale',
      label: 'Scale',
      description,
      target: cluster,
      inputs: replicas,
      apply: (object, values) => inEntry(object, ['replicas'], Number(values.replicas)),
    };
  }
  const bounds = autoscalerBounds(pool);
  if (!bounds) {
    const apply: QuickAction['apply'] = (object, values) =>
      setField(object, ['spec', 'replicas'], Number(values.replicas));
    return {
      name: 'scale',
      label: 'Scale',
      description: `Sets the ${pool.kind}'s replicas.`,
      target: pool,
      inputs: replicas,
      apply,
    };
  }
  const annotations = (min: number, max: number): [FieldPath, string][] => [
    [['metadata', 'annotations', ANNOTATIONS.autoscalerMin], String(min)],
    [['metadata', 'annotations', ANNOTATIONS.autoscalerMax], String(max)],
  ];
  if (cluster && ANNOTATIONS.autoscalerMin in Object(at(entry, 'metadata.annotations'))) {
    return boundsAction(
      cluster,
      "The autoscaler controls the replica count, so this sets its minimum and maximum in the Cluster's topology.",
      bounds,
      (object, min, max) =>
        annotations(min, max)
          .map(([field, value]) => inEntry(object, field, value))
          .find(Boolean),
    );
  }
  return boundsAction(
    pool,
    'The autoscaler controls the replica count, so this sets its minimum and maximum, and brings the count within them.',
    bounds,
    (object, min, max) => {
      for (const [field, value] of annotations(min, max)) setField(object, field, value);
      // The autoscaler does not by itself grow a pool to its minimum.
      setField(
        object,
        ['spec', 'replicas'],
        Math.min(Math.max(count(object, 'spec.replicas') ?? min, min), max),
      );
    },
  );
}

const PAUSE_EFFECTS: Record<string, string> = {
  Cluster:
    'Stops every controller for this cluster. Nothing is scaled or repaired, and join tokens are not renewed.',
  MachineDeployment: 'Stops rollouts. The MachineDeployment still scales.',
};

function pause(target: FleetObject): QuickAction {
  const effect = PAUSE_EFFECTS[target.kind];
  return {
    name: 'pause',
    label: 'Pause',
    description:
      effect ??
      `Stops Cluster API from reconciling the ${target.kind}. Nothing is scaled or repaired.`,
    target,
    inputs: [],
    apply: (object) =>
      effect ? setField(object, ['spec', 'paused'], true) : setField(object, PAUSED, 'true'),
  };
}

function resume(target: FleetObject): QuickAction {
  const apply: QuickAction['apply'] = (object) => {
    if (flag(object, 'spec.paused')) setField(object, ['spec', 'paused'], undefined);
    setField(object, PAUSED, undefined);
  };
  return {
    name: 'resume',
    label: 'Resume',
    description: `Lifts the pause on the ${target.kind}.`,
    target,
    inputs: [],
    apply,
  };
}

function version(target: FleetObject): QuickAction {
  const field =
    ['spec.topology.version', 'spec.version'].find((path) => text(target, path)) ??
    'spec.template.spec.version';
  return {
    name: 'version',
    label: 'Change Kubernetes version',
    description:
      target.kind === 'Cluster'
        ? "Sets the version in the Cluster's topology, which upgrades the control plane and then every pool."
        : `Sets the version of the ${target.kind}.`,
    target,
    inputs: [input('text', 'version', 'Kubernetes version', kubernetesVersionOf(target))],
    apply: (object, { version: wanted = '' }) =>
      setField(object, field.split('.'), wanted.replace(/^(?=\d)/, 'v')),
  };
}
