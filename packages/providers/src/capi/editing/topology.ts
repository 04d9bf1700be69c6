import { count, list, record } from '../../core/json.ts';
import type { FleetObject } from '../../core/object.ts';
import { annotationPattern, under } from '../../core/patterns.ts';
import { compareVersions } from '../../core/versions.ts';
import type { Change } from '../../editing/changes.ts';
import { type Edit, type EditedPool, instancesOf, type Violation } from '../../editing/edit.ts';
import type { ImpactRule } from '../../editing/impact.ts';
import { isPaused, kubernetesVersionOf, replacesOnlyOnDelete, topologyPathOf } from '../fields.ts';
import { ANNOTATIONS, LABELS } from '../names.ts';
import { awaiting, METADATA, PAUSE } from './metadata.ts';
import { LEAVING_ON_DELETE, minorsMoved, scalingReason, upgradeRules } from './pool-impact.ts';

const ENTRIES = ['spec.topology.controlPlane', 'spec.topology.workers.*.*'];
const inEntries = (...fields: string[]): string[] =>
  ENTRIES.flatMap((entry) => under(entry, fields));

function poolsAt({ before, after, pools }: Edit, change: Change): EditedPool[] {
  const cluster = change.after === undefined && change.path.length === 5 ? before : after;
  return pools.filter(({ draft }) =>
    topologyPathOf(draft.object, cluster)?.every((step, index) => step === change.path[index]),
  );
}

/** A deferred entry waits, and a held one waits with every entry after it. */
function isWaiting(pool: FleetObject, cluster: FleetObject): boolean {
  const path = topologyPathOf(pool, cluster) ?? [];
  const position = path.at(-1);
  if (typeof position !== 'number') return false;
  const marks = list(cluster, path.slice(0, -1).join('.')).map(
    (entry) => record(entry, 'metadata.annotations') ?? {},
  );
  return (
    ANNOTATIONS.deferUpgrade in (marks[position] ?? {}) ||
    marks.slice(0, position + 1).some((one) => ANNOTATIONS.holdUpgrade in one)
  );
}

const generated = ({ pools }: Edit): EditedPool[] =>
  pools.filter(({ draft }) => LABELS.topologyOwned in draft.object.labels);

function upgrading(edit: Edit): EditedPool[] {
  const target = kubernetesVersionOf(edit.after);
  return generated(edit).filter(
    ({ draft }) => !isWaiting(draft.object, edit.after) && draft.version !== target,
  );
}

function waitingAside(edit: Edit): string {
  const names = generated(edit)
    .filter(({ draft }) => isWaiting(draft.object, edit.after))
    .map(({ draft }) => draft.name);
  return names.length > 0
    ? ` The upgrade of ${names.join(', ')} is deferred or held, and waits.`
    : '';
}

const HOLDS = [ANNOTATIONS.deferUpgrade, ANNOTATIONS.holdUpgrade].map(
  (key) => `spec.topology.workers.*.*.${annotationPattern(key)}`,
);
const released = (edit: Edit): EditedPool[] =>
  upgrading(edit).filter(({ draft }) => isWaiting(draft.object, edit.before));

/** A version that was set during a pause has not reached the pools yet. */
const resumed = (edit: Edit): EditedPool[] =>
  isPaused(edit.before) && !isPaused(edit.after) ? upgrading(edit) : [];

function removed({ before, after, pools }: Edit): EditedPool[] {
  return pools.filter(
    ({ draft }) => topologyPathOf(draft.object, before) && !topologyPathOf(draft.object, after),
  );
}

function upgradesOf(paths: string[], pools: (edit: Edit) => EditedPool[]): ImpactRule[] {
  return upgradeRules(paths, pools).map((rule) => ({
    ...rule,
    when: (edit, change) => pools(edit).length > 0 && (rule.when?.(edit, change) ?? true),
  }));
}

const POOL_REMOVAL = {
  verdict: 'replaces',
  reason: 'The pool is deleted with all of its nodes, and nothing takes their place.',
  desired: () => 0,
  pace: () => ({ surge: 0, unavailable: Infinity }),
} as const;

export const CLUSTER_IMPACT: ImpactRule[] = [
  ...upgradesOf(PAUSE, resumed).map((rule): ImpactRule => ({
    ...rule,
    pools: (edit) =>
      edit.pools.filter((pool) => resumed(edit).includes(pool) || awaiting(pool.draft) > 0),
    replaces: (pool, edit) =>
      resumed(edit).includes(pool)
        ? (rule.replaces?.(pool, edit) ?? instancesOf(pool.draft))
        : awaiting(pool.draft),
  })),
  ...METADATA,
  {
    paths: ['spec.topology.version'],
    when: ({ before, after }) =>
      compareVersions(kubernetesVersionOf(after), kubernetesVersionOf(before)) < 0,
    verdict: 'rejected',
    reason: "A topology's version cannot go down.",
  },
  {
    paths: ['spec.topology.version'],
    when: (edit) => minorsMoved(edit) > 1,
    verdict: 'unknown',
    reason:
      'Most releases refuse to skip a minor version. One that can will replace every node once for each minor.',
    pools: upgrading,
  },
  ...upgradeRules(['spec.topology.version'], upgrading, waitingAside),
  ...upgradesOf(HOLDS, released),
  {
    paths: ['spec.topology.rolloutAfter'],
    verdict: 'in-place',
    reason: 'Cluster API ignores this field, so nothing is rolled. Roll each pool instead.',
  },
  {
    paths: inEntries('replicas'),
    verdict: 'in-place',
    reason: (_edit, { before, after }) => scalingReason(before, after),
    pools: poolsAt,
    desired: (_pool, _edit, { after }) => count({ after }, 'after'),
  },
  {
    paths: inEntries('rollout.after'),
    when: (_edit, { after }) => after !== undefined,
    verdict: 'replaces',
    reason: 'Once this time has passed, every Machine created before it is replaced.',
    pools: poolsAt,
  },
  {
    paths: ['spec.topology.workers.machineDeployments.*.failureDomain'],
    verdict: 'replaces',
    reason: 'Machines are replaced to move them.',
    pools: poolsAt,
  },
  {
    ...LEAVING_ON_DELETE,
    paths: inEntries('strategy', 'rollout.strategy'),
    when: (edit, change) =>
      change.path.at(-1) === 'type' &&
      change.after !== 'OnDelete' &&
      poolsAt(edit, change).some(
        ({ draft }) => replacesOnlyOnDelete(draft.object) && awaiting(draft) > 0,
      ),
    pools: poolsAt,
  },
  {
    paths: inEntries(
      'metadata',
      'deletion',
      'strategy',
      'rollout.strategy',
      'nodeDrainTimeout',
      'nodeVolumeDetachTimeout',
      'nodeDeletionTimeout',
      'minReadySeconds',
    ),
    verdict: 'in-place',
    reason: 'It is passed on to the pool, and replaces nothing.',
    pools: poolsAt,
  },
  {
    paths: ['spec.topology.variables', ...inEntries('variables')],
    verdict: 'unknown',
    reason:
      "The class's patches decide. If one writes this variable into a machine template, that pool is replaced.",
    pools: (edit, change) =>
      change.path[2] === 'variables' ? generated(edit) : poolsAt(edit, change),
  },
  {
    paths: ['spec.topology.workers.*.*'],
    when: (_edit, { path, after }) => path.length === 5 && after === undefined,
    ...POOL_REMOVAL,
    pools: poolsAt,
  },
  {
    paths: ['spec.topology.workers.*'],
    when: (edit, { path }) => path.length === 4 && removed(edit).length > 0,
    ...POOL_REMOVAL,
    pools: removed,
  },
  {
    paths: ['spec.topology.workers.*.*'],
    when: (_edit, { path }) => path.length === 5,
    verdict: 'in-place',
    reason: 'A new pool is created.',
    pools: () => [],
  },
];

export function discardedStrategies({ after, changes }: Edit): Violation[] {
  return changes
    .filter(
      ({ path, after: time }) =>
        time && path[3] === 'machineDeployments' && path.slice(5).join('.') === 'rollout.after',
    )
    .filter(({ path }) => !record(after, [...path.slice(0, -1), 'strategy'].join('.')))
    .map(({ path }) => ({
      path,
      level: 'warning',
      message:
        "Setting only rollout.after discards the class's strategy. Set rollout.strategy here too.",
    }));
}
