import { conditionOf } from '../../core/conditions.ts';
import type { MemberDraft, PoolDraft } from '../../core/draft.ts';
import {
  count,
  flag,
  type JsonRecord,
  list,
  present,
  record,
  text,
  textMap,
  time,
} from '@rollcall/model/json';
import type { FleetObject } from '../../core/object.ts';
import { annotationPattern } from '../../core/patterns.ts';
import { earliest, latest } from '../../core/time.ts';
import { versionsDiffer } from '../../core/versions.ts';
import { plural } from '@rollcall/model/words';
import { type Edit, type EditedPool, instancesOf, ownPools } from '../../editing/edit.ts';
import type { ImpactRule } from '../../editing/impact.ts';
import type { Pace } from '../../core/pace.ts';
import { imagesDiffer, sizesDiffer } from '../../rollcall/sides.ts';
import {
  followsCloud,
  isPaused,
  kubernetesVersionOf,
  replacesOnlyOnDelete,
  topologyEntryOf,
} from '../fields.ts';
import type { CapiMember } from '../infrastructure.ts';
import { ANNOTATIONS, LABELS } from '../names.ts';
import {
  classEntryOf,
  desiredByEntry,
  isAppliedByTopology,
  isHeldBack,
  paceByEntry,
} from './entries.ts';
import { configOf, isConfigOutdated } from './kubeadm-digests.ts';
import { lagsVariables } from './patches.ts';
import { predating } from './roll-time.ts';
import { classOf } from './variables.ts';

// Statuses stand still during a pause, UpToDate among them. So what a resume sets off is found by
// comparing each spec with what was made from it.

const PAUSE = ['spec.paused', annotationPattern(ANNOTATIONS.paused)];

const NEW_VERSION = 'a new Kubernetes version';

/** One reason that a pool's nodes are behind. */
interface Lag {
  cause: string;
  /** The Machines that it affects. Null if that cannot be told. */
  nodes: readonly MemberDraft[] | 'all' | null;
  /** Its controller leaves some of them as they are. */
  needsRoll?: boolean;
}

/** What built up for one pool. */
interface Backlog {
  replaces: number | null;
  needsRoll: boolean;
  desired: number | null;
  pace: Pace | null;
  causes: string[];
}

/** A Cluster's edit reaches all of its pools, and any other object's only those that it configures. */
export function reachedPools(edit: Edit): EditedPool[] {
  return edit.before.kind === 'Cluster' ? edit.pools : ownPools(edit);
}

/** When a Cluster's variables and its pause were last written, or later: a writer has one time for all its fields. */
export function deriveWriteTimes(raw: unknown): JsonRecord {
  if (!flag(raw, 'spec.paused') && !(ANNOTATIONS.paused in textMap(raw, 'metadata.annotations')))
    return {};
  const writtenAt = (field: RegExp): string | null =>
    latest(
      list(raw, 'metadata.managedFields')
        .filter((write) => field.test(JSON.stringify(record(write, 'fieldsV1') ?? {})))
        .map((write) => time(write, 'time')),
    );
  return { variablesAt: writtenAt(/"f:variables"/), pausedAt: writtenAt(/[:/]paused"/) };
}

/** True too where it is not the Cluster that is paused, or that does not say since when. */
function isSincePause(at: string | null | undefined, cluster: FleetObject): boolean {
  const paused = conditionOf(cluster, 'Paused');
  const since = earliest([
    paused?.status === 'True' ? paused.since : null,
    time(cluster, 'pausedAt'),
  ]);
  return Boolean(at) && !(Date.parse(at ?? '') < Date.parse(since ?? ''));
}

function lag(cause: string, nodes: Lag['nodes']): Lag | false {
  return nodes?.length !== 0 && { cause, nodes };
}

function ofMachines({ draft }: EditedPool): (Lag | false)[] {
  const behind = draft.members.filter(({ differences }) =>
    differences?.some((one) => one === 'template' || one === 'image'),
  );
  return [
    lag('outdated Machines', behind),
    draft.object.kind !== 'MachinePool' &&
      draft.members.some(({ differences }) => differences === null) &&
      lag('Machines that may be outdated', null),
  ];
}

function ofControlPlane({ draft }: EditedPool, { view }: Edit): (Lag | false)[] {
  const { object: plane, members } = draft;
  const isUnseen = count(plane, 'status.observedGeneration') !== plane.generation;
  if (plane.kind !== 'KubeadmControlPlane' || !isUnseen) return [];
  const template = draft.objects.find(({ kind }) => kind.endsWith('MachineTemplate'))?.name;
  const byTemplate = (members as CapiMember[]).map(({ infrastructure }) => {
    const source = infrastructure?.target?.annotations[ANNOTATIONS.clonedFrom];
    return source && template ? source !== template : null;
  });
  const byConfig = members.map(
    ({ machine }) => machine && isConfigOutdated(configOf(machine, view), plane),
  );
  return [
    lag(
      'a new machine template',
      members.filter((_one, index) => byTemplate[index]),
    ),
    lag(
      'a new kubeadm configuration',
      members.filter((_one, index) => byConfig[index]),
    ),
    [...byTemplate, ...byConfig].includes(null) && lag('a change to its spec', null),
  ];
}

/** A MachinePool's Machines say nothing of its spec, so the cloud is asked. */
function ofMachinePool({ draft, cluster }: EditedPool): (Lag | false)[] {
  if (draft.object.kind !== 'MachinePool') return [];
  const vms = draft.vmSide.vms ?? [];
  const versions = draft.cloudVersions ?? draft.members.map(({ version }) => version);
  const running = [...versions, ...draft.members.map(({ node }) => text(node, 'version'))];
  const stays = draft.pace?.surge === 0 && draft.pace.unavailable === 0;
  return [
    vms.some(({ image }) => imagesDiffer(image, draft.image)) && {
      cause: 'a new image',
      nodes: stays ? [] : 'all',
      needsRoll: stays,
    },
    sizesDiffer(draft.vmSide.scaleSet?.size ?? null, draft.size) && {
      cause: 'a new VM size',
      nodes: stays ? [] : 'all',
      needsRoll: true,
    },
    draft.upgrade !== 'pinned' &&
      running.some((version) => versionsDiffer(version, draft.version)) &&
      upgrade(draft),
    draft.vmSide.vms === null &&
      draft.members.some(({ machine }) => machine) &&
      draft.objects.some(({ editedAt }) => isSincePause(editedAt, cluster.object)) &&
      lag('any change to its VMs, which are not read', null),
  ];
}

function upgrade({ upgrade: effect, pace }: PoolDraft): Lag {
  const cause = NEW_VERSION;
  if (effect === undefined) return { cause, nodes: null };
  const acts = effect === 'replaces' || (effect === 'needs-roll' && pace?.surge);
  return { cause, nodes: acts ? 'all' : [], needsRoll: effect !== 'replaces' };
}

function ofTopology(pool: EditedPool, edit: Edit): (Lag | false)[] {
  const { object, objects, version, role } = pool.draft;
  const entry = topologyEntryOf(object, edit.after);
  const clusterClass = classOf(edit.after, edit.view);
  const made = classEntryOf(object, edit.after, clusterClass);
  const sources = present(
    [
      role === 'worker' ? null : '',
      'machineInfrastructure.',
      ...['infrastructure.', 'bootstrap.'].flatMap((slot) => [slot, `template.${slot}`]),
    ].map((slot) => slot !== null && record(made, `${slot}templateRef`, `${slot}ref`)),
  );
  const isRebased = objects.some(({ kind, annotations }) => {
    const source = sources.find((one) => [kind, `${kind}Template`].includes(String(one.kind)));
    return source && (annotations[ANNOTATIONS.clonedFrom] ?? source.name) !== source.name;
  });
  const domain = text(entry, 'failureDomain') ?? text(made, 'failureDomain');
  const DOMAIN = 'spec.template.spec.failureDomain';
  const isMoved =
    domain !== text(object, DOMAIN) && (domain !== null || isAppliedByTopology(object, DOMAIN));
  const rotated = object.kind === 'MachinePool' ? null : 'all';
  const lagging = lagsVariables(pool, edit);
  const stored = pool.cluster.object;
  // The pause itself is one generation.
  const isEdited =
    (stored.generation ?? 0) - (count(stored, 'status.observedGeneration') ?? 0) > 1 ||
    isSincePause(time(stored, 'variablesAt'), stored);
  const templates = sources.map((source) => templateOf(source, clusterClass, edit));
  return [
    version !== kubernetesVersionOf(edit.after) && upgrade(pool.draft),
    isMoved && lag('a new failure domain', rotated),
    lag('a rollout time', predating(pool, time(entry, 'rollout.after'))),
    isRebased && lag('a new template in its class', rotated),
    lagging === true && lag('a changed variable', rotated),
    lagging === null && isEdited && lag('any variable that was changed', null),
    [clusterClass, ...templates].some((one) => isSincePause(one?.editedAt, stored)) &&
      lag('a change to its class', null),
  ];
}

function templateOf(
  reference: JsonRecord,
  clusterClass: FleetObject | undefined,
  { view, after }: Edit,
): FleetObject | undefined {
  const type = `${String(reference.apiVersion).split('/')[0]}/${String(reference.kind)}`;
  return view.get(after.server, type, clusterClass?.namespace ?? null, String(reference.name));
}

function backlogOf(pool: EditedPool, edit: Edit): Backlog {
  const { draft, next = draft } = pool;
  const instances = instancesOf(draft);
  const isFromTopology =
    edit.after.kind === 'Cluster' &&
    LABELS.topologyOwned in draft.object.labels &&
    record(edit.after, 'spec.topology') !== null &&
    !isHeldBack(draft.object, edit.after);
  if (isFromTopology && draft.role === 'worker' && !topologyEntryOf(draft.object, edit.after)) {
    const pace = { surge: 0, unavailable: Infinity };
    return { replaces: instances, needsRoll: false, desired: 0, pace, causes: ['its removal'] };
  }
  // A MachineDeployment's own `paused` holds back only its rollouts.
  const isStopped = next.objects.some(({ annotations }) => ANNOTATIONS.paused in annotations);
  const wanted = isFromTopology ? desiredByEntry(pool, edit) : next.desired;
  const desired = isStopped || followsCloud(draft.object) ? instances : wanted;
  const lags = next.paused
    ? []
    : present([
        ...ofMachines(pool),
        ...ofControlPlane(pool, edit),
        ...ofMachinePool(pool),
        ...(isFromTopology ? ofTopology(pool, edit) : []),
      ]);
  // Those that a lower count accounts for are removed, and not replaced.
  const marked = (draft.doomed ?? []).slice(Math.max((instances ?? 0) - (desired ?? Infinity), 0));
  const deleted = isStopped
    ? []
    : draft.members.filter(
        (one) => one.deletingSince || marked.some(({ name }) => name === one.name),
      );
  const onDelete = replacesOnlyOnDelete(draft.object);
  const acting = onDelete ? [] : lags.map(({ nodes }) => nodes);
  const named = new Set([
    ...deleted,
    ...acting.flatMap((nodes) => (typeof nodes === 'object' && nodes) || []),
  ]);
  const isTotal = acting.includes('all') || (named.size > 0 && named.size === instances);
  const pace = (isFromTopology ? paceByEntry(pool, edit) : next.pace) ?? null;
  return {
    replaces: isTotal ? instances : acting.includes(null) ? null : named.size,
    needsRoll: lags.some(({ needsRoll }) => needsRoll || onDelete),
    desired,
    pace: pace && { ...pace, unavailable: Math.max(pace.unavailable, deleted.length) },
    causes: present([
      ...lags.filter(({ nodes }) => !isTotal || nodes).map(({ cause }) => cause),
      deleted.length > 0 && plural(deleted.length, 'deleted Machine'),
      desired !== null && desired !== instances && `a count of ${desired}`,
    ]),
  };
}

const worked = new WeakMap<Edit, Map<EditedPool, Backlog>>();

/** Every rule asks, so each edit is worked out once. */
function backlogsOf(edit: Edit): Map<EditedPool, Backlog> {
  return (
    worked.get(edit) ??
    (worked
      .set(edit, new Map(reachedPools(edit).map((pool) => [pool, backlogOf(pool, edit)])))
      .get(edit) as Map<EditedPool, Backlog>)
  );
}

const MOST_NAMED = 10;

function describeResume(edit: Edit): string {
  const pools = [...backlogsOf(edit)]
    .filter(([, { causes }]) => causes.length > 0)
    .map(([{ draft }, { causes }]) => `For ${draft.name}: ${causes.join(', ')}.`);
  const entries = ['machineDeployments', 'machinePools'].flatMap((kind) =>
    list(edit.after, `spec.topology.workers.${kind}`),
  );
  const unmade = entries.filter(
    (entry) => !edit.pools.some(({ draft }) => topologyEntryOf(draft.object, edit.after) === entry),
  );
  const waiting = present([
    ...pools.slice(0, MOST_NAMED),
    pools.length > MOST_NAMED &&
      `And more, for ${plural(pools.length - MOST_NAMED, 'other pool')}.`,
    unmade.length > 0 && `New pools: ${unmade.map((entry) => text(entry, 'name')).join(', ')}.`,
  ]);
  return [
    waiting.length > 0
      ? 'Resuming applies the changes that were made during the pause.'
      : 'No change is waiting.',
    ...waiting,
    'A health check may also replace nodes that have failed meanwhile.',
  ].join(' ');
}

function resumeRule(
  verdict: ImpactRule['verdict'],
  fits: (backlog: Backlog) => boolean,
): ImpactRule {
  const of = (pool: EditedPool, edit: Edit): Backlog => backlogsOf(edit).get(pool) as Backlog;
  return {
    paths: PAUSE,
    when: (edit) =>
      isPaused(edit.before) && !isPaused(edit.after) && [...backlogsOf(edit).values()].some(fits),
    verdict,
    reason: describeResume,
    pools: reachedPools,
    resumes: true,
    mayStopEarly: true,
    rollDelivers: (pool, edit) =>
      pool.draft.upgrade !== 'pinned' || !of(pool, edit).causes.includes(NEW_VERSION),
    inTopologyOrder: (pool, edit) =>
      pool.draft.version !== (text(edit.after, 'spec.topology.version') ?? pool.draft.version),
    replaces: (pool, edit) => of(pool, edit).replaces,
    desired: (pool, edit) => of(pool, edit).desired,
    pace: (pool, edit) => of(pool, edit).pace,
    keepsOld: (pool, edit) => of(pool, edit).needsRoll,
  };
}

export const PAUSE_IMPACT: ImpactRule[] = [
  resumeRule('needs-roll', ({ needsRoll }) => needsRoll),
  resumeRule('replaces', ({ replaces }) => (replaces ?? 0) > 0),
  resumeRule('unknown', ({ replaces }) => replaces === null),
  resumeRule('in-place', () => true),
  {
    paths: PAUSE,
    verdict: 'in-place',
    reason: ({ after }) =>
      isPaused(after)
        ? 'Nothing is replaced while it is paused, not even a broken Machine.'
        : 'Cluster API reconciles it again.',
    pools: reachedPools,
  },
];
