import { at, count, present } from '../../core/json.ts';
import type { FleetObject } from '../../core/object.ts';
import { type FieldPath, formatPath } from '../../core/paths.ts';
import type { Edit } from '../../editing/edit.ts';
import { covering } from '../../editing/impact.ts';
import type { Claim } from '../../editing/owners.ts';
import { autoscalerBounds, followsCloud, topologyEntryOf, topologyPathOf } from '../fields.ts';
import { LABELS } from '../names.ts';

type Situation = Pick<Edit, 'before' | 'pools'>;

const VERSION = ['spec.version', 'spec.template.spec.version'];
const GENERATED = [
  'spec.template',
  'spec.selector',
  'spec.machineTemplate',
  'spec.kubeadmConfigSpec',
];

/** The topology controller applies what it generates with force. */
export function topologyClaims({ before: object, pools }: Situation): Claim[] {
  if (!(LABELS.topologyOwned in object.labels) || object.kind === 'Cluster') return [];
  const cluster = pools.map((pool) => pool.cluster.object).find(({ kind }) => kind === 'Cluster');
  const isPool = pools.some(({ draft }) => draft.object.id === object.id);
  const entryPath = isPool ? topologyPathOf(object, cluster) : null;
  const entry = isPool ? topologyEntryOf(object, cluster) : undefined;
  const claim = (covers: Claim['covers'], message: string, path: FieldPath): Claim => ({
    name: 'Cluster topology',
    message,
    reverts: true,
    covers,
    objectId: cluster?.id ?? null,
    path: formatPath(path),
  });
  const isVersion = covering(VERSION);
  const isGenerated = covering(GENERATED);
  return present([
    entryPath &&
      count(entry, 'replicas') !== null &&
      claim(
        covering(['spec.replicas']),
        "The Cluster's topology sets the replica count, and will put it back.",
        [...entryPath, 'replicas'],
      ),
    entryPath &&
      Boolean(at(entry, 'rollout.after')) &&
      claim(
        covering(['spec.rollout.after']),
        "The Cluster's topology sets the roll time, and will put it back.",
        [...entryPath, 'rollout', 'after'],
      ),
    isPool &&
      claim(isVersion, "The Cluster's topology sets the version, and will put it back.", [
        'spec',
        'topology',
        'version',
      ]),
    claim(
      (path) => isGenerated(path) && !isVersion(path),
      "The Cluster's class generates this from the topology's variables, and will put it back.",
      ['spec', 'topology', 'variables'],
    ),
  ]);
}

export function poolClaims(situation: Situation): Claim[] {
  return [...topologyClaims(situation), ...present([autoscalerClaim(situation.before, situation)])];
}

function autoscalerClaim(pool: FleetObject, { pools }: Situation): Claim | null {
  const covers = covering(['spec.replicas']);
  const edited = pools.find(({ draft }) => draft.object.id === pool.id);
  if (followsCloud(pool)) {
    const owner = edited?.draft.replicaOwner;
    const message =
      'The replica count follows the cloud, and will be overwritten from it. Change the bounds instead.';
    return {
      name: owner?.text ?? 'External autoscaler',
      message,
      reverts: true,
      covers,
      objectId: owner?.objectId ?? null,
      path: null,
    };
  }
  const bounds = autoscalerBounds(edited?.next?.object ?? pool);
  if (!bounds) return null;
  const message = `The autoscaler may change the replica count again, between ${bounds.min} and ${bounds.max}. Only the minimum keeps capacity.`;
  return {
    name: 'Cluster autoscaler',
    message,
    reverts: false,
    covers,
    objectId: pool.id,
    path: 'metadata.annotations',
  };
}
