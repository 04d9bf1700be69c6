import type { PoolDraft } from '../../core/draft.ts';
import { annotationPattern } from '../../core/patterns.ts';
import { type Edit, type EditedPool, ownPools } from '../../editing/edit.ts';
import type { ImpactRule } from '../../editing/impact.ts';
import { isPaused } from '../fields.ts';
import { ANNOTATIONS, CAPI } from '../names.ts';

/** A Cluster's edit reaches all of its pools, and any other object's only those that it configures. */
function reachedPools(edit: Edit): EditedPool[] {
  return edit.before.kind === 'Cluster' ? edit.pools : ownPools(edit);
}

/** How many Machines its controller already means to replace. */
export function awaiting({ members }: PoolDraft): number {
  return members.filter(({ differences }) =>
    differences?.some((one) => one === 'template' || one === 'image'),
  ).length;
}

export const PAUSE = ['spec.paused', annotationPattern(ANNOTATIONS.paused)];

/** For every kind under Cluster API. */
export const METADATA: ImpactRule[] = [
  {
    paths: PAUSE,
    when: (edit) =>
      !isPaused(edit.after) && reachedPools(edit).some(({ draft }) => awaiting(draft) > 0),
    verdict: 'replaces',
    reason: 'Resuming lets the controller replace the Machines that are already outdated.',
    pools: reachedPools,
    replaces: ({ draft, next }) => (next?.paused ? 0 : awaiting(draft)),
  },
  {
    paths: PAUSE,
    when: (edit) =>
      isPaused(edit.before) &&
      !isPaused(edit.after) &&
      reachedPools(edit).some(({ draft }) => draft.members.some((one) => one.differences === null)),
    verdict: 'unknown',
    reason:
      'Resuming applies whatever was changed during the pause, and Rollcall cannot tell which nodes are outdated.',
    pools: reachedPools,
  },
  {
    paths: PAUSE,
    verdict: 'in-place',
    reason: ({ after }) =>
      isPaused(after)
        ? 'Nothing is replaced while it is paused, not even a broken Machine.'
        : 'Its controller goes back to work.',
    pools: reachedPools,
  },
  {
    paths: [ANNOTATIONS.autoscalerMin, ANNOTATIONS.autoscalerMax].map(annotationPattern),
    verdict: 'in-place',
    reason: 'The autoscaler works within the new bounds.',
  },
  {
    paths: ['metadata.annotations', 'metadata.labels'],
    when: (_edit, { path }) =>
      String(path[2]).includes(CAPI) || String(path[2]).includes('clusters.x-k8s.io'),
    verdict: 'unknown',
    reason:
      "Cluster API's own labels and annotations steer its controllers, and may make them replace machines.",
  },
  {
    paths: ['metadata.annotations', 'metadata.labels'],
    verdict: 'in-place',
    reason: 'Only metadata changes.',
    pools: reachedPools,
  },
];

function poolsOfMachine({ before, pools }: Edit): EditedPool[] {
  return pools.filter(({ draft }) =>
    draft.members.some(({ machine }) => machine?.id === before.id),
  );
}

const inMachinePool = ({ before }: Edit): boolean =>
  before.owners.some(({ kind }) => kind === 'MachinePool');
const oneMachine = {
  verdict: 'replaces',
  pools: poolsOfMachine,
  replaces: () => 1,
  pace: () => ({ surge: 0, unavailable: 1 }),
} as const;

export const MACHINE_IMPACT: ImpactRule[] = [
  {
    ...oneMachine,
    paths: [annotationPattern(`${CAPI}/delete-machine`)],
    when: (edit, { after }) => after !== undefined && inMachinePool(edit),
    reason:
      "In a MachinePool this deletes the Machine at once, whatever the pool's maxUnavailable.",
  },
  {
    paths: [annotationPattern(`${CAPI}/delete-machine`)],
    verdict: 'in-place',
    reason: 'It only decides which Machine goes first in a scale-down.',
    pools: poolsOfMachine,
  },
  ...METADATA,
];
