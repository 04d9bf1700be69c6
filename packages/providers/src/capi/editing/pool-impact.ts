import { at, count, present } from '@rollcall/model/json';
import { versionOf } from '../../core/object.ts';
import { under } from '../../core/patterns.ts';
import { minorsAhead } from '../../core/versions.ts';
import { plural } from '@rollcall/model/words';
import { type Edit, type EditedPool, instancesOf, ownPools } from '../../editing/edit.ts';
import type { ImpactRule } from '../../editing/impact.ts';
import { kubernetesVersionOf, replacesOnlyOnDelete } from '../fields.ts';
import {
  CLUSTER_FIELDS,
  configOf,
  isEquivalent,
  NODE_FIELDS,
  REGISTRATION_FIELDS,
  roleOf,
} from './kubeadm-digests.ts';
import { awaiting, METADATA } from './metadata.ts';
import { rollTimeRules } from './roll-time.ts';

export function scalingReason(before: unknown, after: unknown): string {
  if (typeof before !== 'number' || typeof after !== 'number')
    return 'Nodes are added or removed. The others stay.';
  const change = after - before;
  if (change === 0) return 'The replica count stays as it is.';
  return `${plural(Math.abs(change), 'node')} will be ${change > 0 ? 'added' : 'removed'}. The others stay.`;
}

const SCALING: ImpactRule = {
  paths: ['spec.replicas'],
  verdict: 'in-place',
  reason: (_edit, { before, after }) => scalingReason(before, after),
};

const CLUSTER_NAME: ImpactRule = {
  paths: ['spec.clusterName'],
  verdict: 'rejected',
  reason: 'A pool cannot move to another cluster.',
};

const ROLL_TIME = ['spec.rollout.after', 'spec.rolloutAfter', 'spec.upgradeAfter'];

export const ON_DELETE: Omit<ImpactRule, 'paths'> = {
  verdict: 'needs-roll',
  reason: 'The strategy is OnDelete, so each Machine keeps the old setting until it is deleted.',
};

export const EVICTING_TAINT: Omit<ImpactRule, 'paths'> = {
  when: (_edit, { after }) => JSON.stringify(after ?? null).includes('"NoExecute"'),
  verdict: 'unknown',
  reason:
    'No node is replaced, but a NoExecute taint evicts each pod that does not tolerate it, whatever its PodDisruptionBudget.',
};

const LATER_MACHINES: ImpactRule = {
  paths: [
    'spec.machineNaming',
    'spec.machineNamingStrategy',
    'spec.deletion.order',
    'spec.remediation',
    'spec.remediationStrategy',
  ],
  verdict: 'in-place',
  reason: 'It applies when a Machine is next created or removed, and replaces none.',
};

const STRATEGY: ImpactRule = {
  paths: ['spec.strategy', 'spec.rolloutStrategy', 'spec.rollout.strategy'],
  verdict: 'in-place',
  reason: 'It sets how many nodes a rollout replaces at once, and starts no rollout.',
};

export const LEAVING_ON_DELETE: Omit<ImpactRule, 'paths'> = {
  verdict: 'replaces',
  reason: 'Without OnDelete, Cluster API replaces the Machines that are already outdated.',
  replaces: ({ draft }) => awaiting(draft),
};

const PASSED_ON = {
  verdict: 'in-place',
  reason: 'It is passed on to the existing Machines.',
} as const;
const IN_PLACE = [
  'taints',
  'readinessGates',
  'deletion',
  'nodeDrainTimeout',
  'nodeVolumeDetachTimeout',
  'nodeDeletionTimeout',
  'minReadySeconds',
];

const TEMPLATE = under('spec.template.spec', [
  'version',
  'infrastructureRef.name',
  'infrastructureRef.kind',
  'bootstrap.configRef.name',
  'bootstrap.configRef.kind',
  'bootstrap.dataSecretName',
  'failureDomain',
]);

export const DEPLOYMENT_IMPACT: ImpactRule[] = [
  ...METADATA,
  SCALING,
  CLUSTER_NAME,
  {
    ...ON_DELETE,
    paths: [...TEMPLATE, ...ROLL_TIME],
    when: ({ after }) => replacesOnlyOnDelete(after),
  },
  { paths: TEMPLATE, verdict: 'replaces', reason: 'Machines are replaced to apply it.' },
  {
    paths: ['spec.template'],
    when: ({ before }) => versionOf(before).startsWith('v1alpha'),
    verdict: 'replaces',
    reason: 'Before v1beta1, any change to the template replaces the Machines.',
  },
  ...rollTimeRules(ROLL_TIME, ownPools),
  LATER_MACHINES,
  { ...EVICTING_TAINT, paths: ['spec.template.spec.taints'] },
  {
    ...LEAVING_ON_DELETE,
    paths: STRATEGY.paths,
    when: (edit) =>
      replacesOnlyOnDelete(edit.before) &&
      !replacesOnlyOnDelete(edit.after) &&
      ownPools(edit).some(({ draft }) => awaiting(draft) > 0),
  },
  STRATEGY,
  {
    ...PASSED_ON,
    paths: [
      'spec.template.metadata',
      'spec.minReadySeconds',
      ...under('spec.template.spec', IN_PLACE),
    ],
  },
];

const KUBEADM = 'spec.kubeadmConfigSpec';
const ETCD = `${KUBEADM}.clusterConfiguration.etcd`;

const INIT = `${KUBEADM}.initConfiguration`;
const JOIN = `${KUBEADM}.joinConfiguration`;

/** How many Machines were made with an init or join configuration that the edit changes. */
function reregistered({ draft }: EditedPool, { changes, view }: Edit): number | null {
  if (draft.members.length === 0) return instancesOf(draft);
  const changed = changes
    .filter(({ path }) => REGISTRATION_FIELDS.includes(String(path[3])))
    .map(({ path }) => path[2]);
  return draft.members.filter(({ machine }) => {
    const role = machine && roleOf(configOf(machine, view));
    return !role || changed.includes(`${role}Configuration`);
  }).length;
}

export function minorsMoved({ before, after }: Edit): number {
  return minorsAhead(kubernetesVersionOf(after), kubernetesVersionOf(before)) ?? 0;
}

const hasExternalEtcd = (object: unknown): boolean => at(object, `${ETCD}.external`) !== undefined;

export const CONTROL_PLANE_IMPACT: ImpactRule[] = [
  ...METADATA,
  {
    paths: ['spec.replicas'],
    when: ({ after }) => {
      const replicas = count(after, 'spec.replicas') ?? 1;
      return replicas < 1 || (replicas % 2 === 0 && !hasExternalEtcd(after));
    },
    verdict: 'rejected',
    reason:
      'A control plane needs at least one replica, and an odd number when it runs its own etcd.',
  },
  SCALING,
  {
    paths: ['spec.version'],
    when: (edit) => minorsMoved(edit) > 1,
    verdict: 'rejected',
    reason: 'A control plane cannot skip a minor version.',
  },
  {
    paths: [ETCD],
    when: ({ before, after }) => hasExternalEtcd(before) !== hasExternalEtcd(after),
    verdict: 'rejected',
    reason: 'A control plane cannot switch between its own etcd and an external one.',
  },
  {
    paths: under(`${KUBEADM}.clusterConfiguration`, [
      'controlPlaneEndpoint',
      'clusterName',
      'networking',
    ]),
    verdict: 'rejected',
    reason: 'This is fixed when the control plane is created.',
  },
  {
    paths: [KUBEADM],
    when: (_edit, change) => isEquivalent(change),
    verdict: 'in-place',
    reason: 'It means the same as before, so no Machine is replaced.',
  },
  {
    paths: [
      'spec.version',
      'spec.machineTemplate.**.infrastructureRef.name',
      'spec.infrastructureTemplate.name',
      ...under(KUBEADM, NODE_FIELDS),
      ...under(`${KUBEADM}.clusterConfiguration`, CLUSTER_FIELDS),
    ],
    verdict: 'replaces',
    reason: 'Machines are replaced, one at a time, to apply it.',
  },
  {
    paths: [...under(INIT, REGISTRATION_FIELDS), ...under(JOIN, REGISTRATION_FIELDS)],
    when: (edit) => ownPools(edit).some((pool) => reregistered(pool, edit) !== 0),
    verdict: 'replaces',
    reason:
      'The Machines that used it are replaced, one at a time: the first for initConfiguration, and the others for joinConfiguration.',
    replaces: reregistered,
  },
  {
    paths: [
      ...under(INIT, REGISTRATION_FIELDS),
      ...under(JOIN, [...REGISTRATION_FIELDS, 'discovery']),
    ],
    verdict: 'in-place',
    reason: 'Only Machines that are created later use it.',
  },
  {
    paths: [`${KUBEADM}.clusterConfiguration.dns`],
    verdict: 'in-place',
    reason: 'CoreDNS is updated in the cluster, and no Machine is replaced.',
  },
  ...rollTimeRules(ROLL_TIME, ownPools),
  LATER_MACHINES,
  { ...EVICTING_TAINT, paths: ['spec.machineTemplate.**.taints'] },
  STRATEGY,
  {
    ...PASSED_ON,
    paths: ['spec.machineTemplate.metadata', ...under('spec.machineTemplate.**', IN_PLACE)],
  },
];

const said = (names: string[], sentence: string): string | false =>
  names.length > 0 && `${sentence}: ${names.join(', ')}.`;

/** Each pool says what a new Kubernetes version does to it, because that depends on its infrastructure. */
export function upgradeRules(
  paths: string[],
  pools: (edit: Edit) => Edit['pools'],
  aside: (edit: Edit) => string = () => '',
): ImpactRule[] {
  const having = (edit: Edit, upgrade: string | undefined): string[] =>
    pools(edit)
      .filter(({ draft }) => draft.upgrade === upgrade)
      .map(({ draft }) => draft.name);
  return [
    {
      paths,
      pools,
      when: (edit) => having(edit, undefined).length > 0,
      verdict: 'unknown',
      reason: (edit) =>
        `Rollcall does not know how the infrastructure of ${having(edit, undefined).join(', ')} upgrades.`,
    },
    {
      paths,
      pools,
      when: (edit) => having(edit, 'needs-roll').length + having(edit, 'pinned').length > 0,
      verdict: 'needs-roll',
      reason: (edit) =>
        present([
          said(having(edit, 'needs-roll'), 'Nodes may keep the old version until they are rolled'),
          said(
            having(edit, 'pinned'),
            'A pinned image keeps the old version, even through a roll. Roll with an image that was built for the new one',
          ),
        ]).join(' ') + aside(edit),
      replaces: ({ draft }) =>
        draft.upgrade === 'replaces' || (draft.upgrade === 'needs-roll' && draft.pace?.surge)
          ? instancesOf(draft)
          : 0,
      mayStopEarly: true,
      keepsOld: ({ draft }) => draft.upgrade !== 'replaces',
      rollDelivers: ({ draft }) => draft.upgrade !== 'pinned',
    },
    {
      paths,
      pools,
      verdict: 'replaces',
      reason: (edit) => `Nodes are replaced to upgrade them.${aside(edit)}`,
    },
  ];
}

export const MACHINE_POOL_IMPACT: ImpactRule[] = [
  ...METADATA,
  SCALING,
  CLUSTER_NAME,
  ...upgradeRules(['spec.template.spec.version'], ownPools),
  {
    paths: ['spec.template.spec.bootstrap'],
    verdict: 'needs-roll',
    reason: 'Existing nodes keep the bootstrap data that they started with.',
  },
  {
    paths: ['spec.providerIDList'],
    verdict: 'reverted',
    reason: 'The infrastructure provider writes this list from the cloud.',
  },
];

export const BOOTSTRAP_IMPACT: ImpactRule[] = [
  ...METADATA,
  {
    paths: ['spec'],
    when: (edit) => ownPools(edit).some(({ draft }) => draft.object.kind === 'MachinePool'),
    verdict: 'needs-roll',
    rollDelivers: () => false,
    reason:
      "The pool's bootstrap data is written again only when its join token is next rotated, so a roll now would not bring this. Point the MachinePool at a new KubeadmConfig that has it, and then roll.",
  },
  {
    paths: ['spec'],
    when: (edit) => ownPools(edit).length > 0,
    verdict: 'needs-roll',
    reason: 'Only nodes that are created later get it.',
  },
];
