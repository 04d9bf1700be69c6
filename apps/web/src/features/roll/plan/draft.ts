import type { Pool, RollChange, RollPacing, RollPlanRequest } from '@rollcall/model';

export type Revise = (revision: Partial<RollPlanRequest>) => void;

export const CHANGE_LABELS: Record<RollChange['field'], string> = {
  image: 'Image version',
  size: 'VM size',
  version: 'Kubernetes version',
};

const MOST_POOLS = 500;

const PACING_LIMITS: [Exclude<keyof RollPacing, 'stopOnFailure'>, number, number, string][] = [
  ['canary', 0, MOST_POOLS, `The canary is 0 to ${MOST_POOLS} pools`],
  ['waveSize', 1, MOST_POOLS, `A wave is 1 to ${MOST_POOLS} pools`],
  ['concurrency', 1, 20, 'Roll 1 to 20 pools at once'],
  ['soakSeconds', 0, 7 * 24 * 3600, 'A soak is from 0 minutes to a week'],
];

/** Why the draft cannot be planned as it stands, or null if it can. */
export function flawIn({
  poolIds = [],
  clusters,
  goal,
  pacing,
  change,
  options = {},
}: RollPlanRequest): string | null {
  if (goal?.version === '') return 'Choose a version';
  if (goal?.version && !/^v?1\.\d+(\.\d.*)?$/.test(goal.version))
    return 'Give a version such as 1.35.3';
  if (goal?.size === '') return 'Give a VM size';
  if (poolIds.length === 0 && clusters === undefined) return 'No pool is left';
  if (poolIds.length > MOST_POOLS) return `A roll takes at most ${MOST_POOLS} pools`;
  for (const [name, least, most, flaw] of PACING_LIMITS) {
    const value = pacing?.[name] ?? least;
    if (!Number.isInteger(value) || value < least || value > most) return flaw;
  }
  if (Object.values(options).some(Number.isNaN)) return 'An option needs a number';
  if (!change || /^[\w.+-]{1,100}$/.test(change.value)) return null;
  const label = CHANGE_LABELS[change.field];
  return change.value ? `${label}: use letters, digits and . _ + -` : `${label}: give the new one`;
}

/** The first pools are the canary, which a control plane must not be by accident. */
export function workersFirst(ids: Iterable<string>, pools: Pick<Pool, 'id' | 'role'>[]): string[] {
  const last = new Set(pools.filter(({ role }) => role === 'control-plane').map(({ id }) => id));
  return [...ids].toSorted((a, b) => Number(last.has(a)) - Number(last.has(b)));
}

export function moveTo(ids: string[], id: string, place: number): string[] {
  return ids.filter((other) => other !== id).toSpliced(Math.max(place, 0), 0, id);
}
