import type { RollEvent, RollInstance } from '@rollcall/model';
import type { OwnProgress, ProjectedPool } from '@rollcall/providers';
import { keyOf, memberKey, type Roster } from './order.ts';

/** Why the pool's machines cannot be judged now, or null. */
export function blindness({ row, draft: { machineWitness } }: ProjectedPool): string | null {
  if (row.staleSince) return `The API server of ${row.clusterName} is not answering.`;
  return machineWitness.state === 'unread'
    ? `Its Machines cannot be read. ${machineWitness.message}`
    : null;
}

/**
 * Judges by the machines themselves. A controller's counters can say "done" before it has begun.
 * After a change, a replacement that `mustBeCurrent` counts only if it differs from the spec in nothing.
 */
export function measure(
  { originals, spared }: Roster,
  { draft, instances: rows }: ProjectedPool,
  mustBeCurrent = false,
): OwnProgress {
  const byName = new Map(rows.map((instance) => [instance.name, instance]));
  const members = new Map(draft.members.map((member) => [memberKey(member), member]));
  const old = originals.map((original): RollInstance => {
    const { name } = original;
    const member = members.get(keyOf(original));
    members.delete(keyOf(original));
    if (!member) return { name, stage: 'gone' };
    return { name, stage: member.deletingSince ? 'draining' : 'old' };
  });
  let staying = 0;
  for (const key of spared.map(keyOf)) {
    if (members.get(key)?.deletingSince === null) staying++;
    members.delete(key);
  }
  const fresh = [...members.values()].map(({ name, differences, deletingSince }): RollInstance => {
    const row = byName.get(name);
    const isOutdated = mustBeCurrent ? row?.outdated : differences?.includes('template');
    return { name, stage: row?.ready && !deletingSince && !isOutdated ? 'new' : 'replacing' };
  });
  const gone = old.filter(({ stage }) => stage === 'gone').length;
  const ready = fresh.filter(({ stage }) => stage === 'new').length;
  const isComplete =
    gone === old.length && ready === fresh.length && ready + staying >= (draft.desired ?? Infinity);
  return {
    instances: [...old, ...fresh],
    replaced: isComplete ? old.length : Math.min(gone, ready),
    isComplete,
  };
}

const NEWS: Record<RollInstance['stage'], Pick<RollEvent, 'level' | 'message'> | null> = {
  old: null,
  draining: { level: 'info', message: 'Draining' },
  gone: { level: 'info', message: 'Removed' },
  replacing: { level: 'info', message: 'Waiting for' },
  new: { level: 'success', message: 'Ready:' },
};

export function eventsBetween(
  before: RollInstance[],
  after: RollInstance[],
  at: string,
): RollEvent[] {
  const known = new Set(before.map(({ name, stage }) => `${stage} ${name}`));
  return after.flatMap(({ name, stage }) => {
    const news = NEWS[stage];
    return news && !known.has(`${stage} ${name}`)
      ? [{ at, level: news.level, message: `${news.message} ${name}`, minor: true }]
      : [];
  });
}
