import type { RollEvent, RollInstance } from '@rollcall/model';
import type { ProjectedPool } from '@rollcall/providers';
import type { PoolRecord } from './records.ts';

export interface Progress {
  instances: RollInstance[];
  replaced: number;
  /** Every original is gone, and the pool is at strength with Ready replacements. */
  isComplete: boolean;
  /** What is holding it up, if a finding says. */
  obstacle: string | null;
}

export function originalsOf({ draft, instances }: ProjectedPool): PoolRecord['originals'] {
  return draft.members.map(({ name, machine }) => ({
    name,
    uid: machine?.uid ?? null,
    vmId: instances.find((instance) => instance.name === name)?.vm.vmId ?? null,
  }));
}

/** Why the pool's machines cannot be judged now, or null. */
export function blindness({ row, draft: { machineWitness } }: ProjectedPool): string | null {
  if (row.staleSince) return `The API server of ${row.clusterName} is not answering.`;
  return machineWitness.state === 'unread'
    ? `Its Machines cannot be read. ${machineWitness.message}`
    : null;
}

/** Judges by the machines themselves. A controller's counters can say "done" before it has begun. */
export function measure(originals: PoolRecord['originals'], pool: ProjectedPool): Progress {
  const { draft, findings } = pool;
  const rows = new Map(pool.instances.map((instance) => [instance.name, instance]));
  const members = new Map(
    draft.members.map((member) => [member.machine?.uid ?? member.name, member]),
  );
  const old = originals.map(({ name, uid }): RollInstance => {
    const member = members.get(uid ?? name);
    members.delete(uid ?? name);
    if (!member) return { name, stage: 'gone' };
    return { name, stage: member.deletingSince ? 'draining' : 'old' };
  });
  const newcomers = [...members.values()];
  const fresh = newcomers.map(({ name, differences, deletingSince }): RollInstance => {
    const isGood =
      rows.get(name)?.ready === true && !deletingSince && !differences?.includes('template');
    return { name, stage: isGood ? 'new' : 'replacing' };
  });
  const gone = old.filter(({ stage }) => stage === 'gone').length;
  const ready = fresh.filter(({ stage }) => stage === 'new').length;
  const isComplete =
    gone === old.length && ready === fresh.length && ready >= (draft.desired ?? Infinity);

  const instances = [...old, ...fresh];
  const moving = new Set(
    instances
      .filter(({ stage }) => stage === 'draining' || stage === 'replacing')
      .map(({ name }) => rows.get(name)?.id),
  );
  const finding = findings.find(({ instanceId, severity }) =>
    instanceId ? moving.has(instanceId) : severity === 'critical',
  );
  return {
    instances,
    replaced: isComplete ? old.length : Math.min(gone, ready),
    isComplete,
    obstacle: finding
      ? [finding.message, finding.evidence, `Next: ${finding.nextStep}`].filter(Boolean).join('\n')
      : null,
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
      ? [{ at, level: news.level, message: `${news.message} ${name}` }]
      : [];
  });
}
