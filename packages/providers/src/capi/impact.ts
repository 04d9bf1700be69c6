import { count } from '../core/json.ts';
import { type Edit, ownPools } from '../editing/edit.ts';
import type { ImpactRule } from '../editing/impact.ts';
import { versionOf } from '../core/object.ts';
import { minorsAhead } from '../core/versions.ts';
import { kubernetesVersionOf, replacesOnlyOnDelete, rollTimeOf } from './fields.ts';
import { ANNOTATIONS, LABELS } from './names.ts';

function replicasOwnedBy(owner: string): (context: Edit) => boolean {
  return (edit) => ownPools(edit).some(({ draft }) => draft.replicaOwner?.text === owner);
}

const isGenerated = ({ before }: Edit): boolean => LABELS.topologyOwned in before.labels;

export const METADATA: ImpactRule[] = [
  {
    // These steer controllers, so they are not merely metadata.
    paths: ['metadata.annotations', 'metadata.labels'],
    when: ({ before, after }) =>
      [
        ANNOTATIONS.paused,
        `cluster.x-k8s.io/delete-machine`,
        `cluster.x-k8s.io/remediate-machine`,
      ].some((key) => before.annotations[key] !== after.annotations[key]),
    verdict: 'unknown',
    reason: 'This annotation starts or stops work by a controller, which may replace machines.',
  },
  {
    paths: ['metadata.annotations', 'metadata.labels'],
    verdict: 'in-place',
    reason: 'Only metadata changes.',
  },
];

export const SCALING: ImpactRule[] = [
  {
    paths: ['spec.replicas'],
    when: replicasOwnedBy('Cluster topology'),
    verdict: 'reverted',
    reason: "The Cluster's topology sets this count, and will put it back.",
  },
  {
    paths: ['spec.replicas'],
    when: replicasOwnedBy('External autoscaler'),
    verdict: 'reverted',
    reason: 'The count follows the cloud, and will be overwritten from it.',
  },
  {
    paths: ['spec.replicas'],
    when: ({ before, after }) =>
      (count(after, 'spec.replicas') ?? 0) < (count(before, 'spec.replicas') ?? 0),
    verdict: 'in-place',
    reason: 'The surplus Machines are removed. The others stay.',
  },
  { paths: ['spec.replicas'], verdict: 'in-place', reason: 'Machines are added. The others stay.' },
];

const CLUSTER_NAME: ImpactRule = {
  paths: ['spec.clusterName'],
  verdict: 'rejected',
  reason: 'A pool cannot move to another cluster.',
};

const ROLL_TIME: ImpactRule = {
  paths: ['spec.rollout.after', 'spec.rolloutAfter', 'spec.upgradeAfter'],
  when: (edit) =>
    ownPools(edit).some(({ draft }) =>
      draft.members.every(
        ({ machine }) =>
          Date.parse(machine?.createdAt ?? '') < Date.parse(rollTimeOf(edit.after) ?? ''),
      ),
    ),
  verdict: 'replaces',
  reason: 'Once this time has passed, every Machine is replaced.',
};

const STRATEGY: ImpactRule = {
  paths: ['spec.strategy', 'spec.rolloutStrategy', 'spec.rollout.strategy'],
  verdict: 'in-place',
  reason: 'It applies to later rolls.',
};

function generated(paths: string[]): ImpactRule {
  const reason = "The Cluster's topology generates this field, and will put it back.";
  return { paths, when: isGenerated, verdict: 'reverted', reason };
}

const TEMPLATE = [
  'version',
  'infrastructureRef.name',
  'infrastructureRef.kind',
  'bootstrap.configRef.name',
  'failureDomain',
].map((field) => `spec.template.spec.${field}`);
const TIMEOUTS = [
  'deletion',
  'nodeDrainTimeout',
  'nodeVolumeDetachTimeout',
  'nodeDeletionTimeout',
  'minReadySeconds',
];

export const DEPLOYMENT_IMPACT: ImpactRule[] = [
  ...METADATA,
  ...SCALING,
  CLUSTER_NAME,
  generated(['spec.template.spec']),
  {
    paths: TEMPLATE,
    when: ({ after }) => replacesOnlyOnDelete(after),
    verdict: 'needs-roll',
    reason: 'The strategy is OnDelete, so each Machine keeps the old setting until it is deleted.',
  },
  { paths: TEMPLATE, verdict: 'replaces', reason: 'Machines are replaced to apply it.' },
  {
    paths: ['spec.template'],
    when: ({ before }) => versionOf(before) === 'v1alpha3',
    verdict: 'replaces',
    reason: 'In v1alpha3, any change to the template replaces the Machines.',
  },
  ROLL_TIME,
  STRATEGY,
  {
    paths: [
      'spec.template.metadata',
      'spec.minReadySeconds',
      ...TIMEOUTS.map((field) => `spec.template.spec.${field}`),
    ],
    verdict: 'in-place',
    reason: 'It is passed on to the existing Machines.',
  },
];

const CONTROL_PLANE_TEMPLATE = [
  'spec.version',
  'spec.machineTemplate.**.infrastructureRef.name',
  'spec.infrastructureTemplate.name',
  ...['files', 'users', 'preKubeadmCommands', 'postKubeadmCommands', 'ntp'].map(
    (field) => `spec.kubeadmConfigSpec.${field}`,
  ),
  ...['apiServer', 'controllerManager', 'scheduler'].map(
    (part) => `spec.kubeadmConfigSpec.clusterConfiguration.${part}`,
  ),
];

export const CONTROL_PLANE_IMPACT: ImpactRule[] = [
  ...METADATA,
  ...SCALING,
  generated(CONTROL_PLANE_TEMPLATE),
  {
    paths: ['spec.version'],
    when: ({ before, after }) =>
      (minorsAhead(kubernetesVersionOf(after), kubernetesVersionOf(before)) ?? 0) > 1,
    verdict: 'rejected',
    reason: 'A control plane cannot skip a minor version.',
  },
  {
    paths: CONTROL_PLANE_TEMPLATE,
    verdict: 'replaces',
    reason: 'Machines are replaced, one at a time, to apply it.',
  },
  ROLL_TIME,
  STRATEGY,
  {
    paths: [
      'spec.machineTemplate.metadata',
      ...TIMEOUTS.map((field) => `spec.machineTemplate.**.${field}`),
    ],
    verdict: 'in-place',
    reason: 'It is passed on to the existing Machines.',
  },
];

export const MACHINE_POOL_IMPACT: ImpactRule[] = [...METADATA, ...SCALING, CLUSTER_NAME];

export const BOOTSTRAP_TEMPLATE_IMPACT: ImpactRule[] = [
  ...METADATA,
  generated(['spec.template']),
  {
    paths: ['spec.template'],
    verdict: 'needs-roll',
    reason: 'Only Machines created later get it.',
  },
];
