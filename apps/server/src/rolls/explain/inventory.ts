import type { Instance, Roll, RolledInstance } from '@rollcall/model';
import { type ProjectedPool, surelyReadAt } from '@rollcall/providers';
import type { PoolRecord } from '../records/record-shapes.ts';
import { blindness } from './progress.ts';

const UNKNOWN = {
  instance: null,
  node: null,
  vmId: null,
  image: null,
  imageVersion: null,
  size: null,
  version: null,
  ready: null,
  outdated: null,
  isNew: null,
};

export const INVENTORY_COLUMNS = [
  'cluster',
  'pool',
  ...Object.keys(UNKNOWN),
  'note',
  'poolId',
  'asOf',
  'stage',
  'startedBy',
  'approvedBy',
  'approvedAt',
];

export const UNLISTED = 'Azure had not listed this VM.';
export const REIMAGE_UNSEEN = 'It was reimaged, but Azure had not shown its new image.';

/** Its VMs were last read before its turn ended, so they may look as they did before the roll. */
export function isReadTooEarly(
  { draft }: ProjectedPool,
  { finishedAt }: Pick<Roll['pools'][number], 'finishedAt'>,
): boolean {
  return surelyReadAt(draft.vmSide) < Date.parse(finishedAt ?? '');
}

/** What each instance of one of a roll's pools runs now, which is `asOf`. */
export function inventoryOf(
  { action }: Pick<Roll, 'action'>,
  { poolId, name, clusterName, finishedAt, instances: stages }: Roll['pools'][number],
  pool: ProjectedPool | undefined,
  part: PoolRecord | undefined,
  asOf: string,
): RolledInstance[] {
  const place = { cluster: clusterName, pool: name, poolId, asOf };
  if (!pool) return [{ ...place, ...UNKNOWN, note: 'The pool is gone, or cannot be seen.' }];
  if (poolId === pool.row.clusterId) {
    const { version, providerLabel } = pool.row;
    return [
      { ...place, ...UNKNOWN, version, note: blindness(pool) ?? `${providerLabel} runs it.` },
    ];
  }
  const azure = pool.draft.vmSide.witness;
  const isAzureSeen = azure.state === 'live' || azure.state === 'not-applicable';
  const note =
    blindness(pool) ?? (isAzureSeen ? null : (azure.message ?? 'Azure has not been read.'));
  if (pool.instances.length === 0)
    return [{ ...place, ...UNKNOWN, note: note ?? 'It has no nodes.' }];
  const earlier = new Set(part && [...part.originals, ...part.spared].map((one) => one.name));
  // Any other action calls a node new once it is done with it.
  const renewed = new Set(
    stages.filter(({ stage }) => action === 'replace' && stage === 'new').map((one) => one.name),
  );
  const managed = new Set(pool.draft.members.map((member) => member.name));
  const leaving = new Set(
    pool.draft.members.filter((one) => one.deletingSince).map((one) => one.name),
  );
  // A surge that was given back is no part of what the roll leaves.
  const rows = pool.instances.filter(
    (row) => !part || earlier.has(row.name) || !leaving.has(row.name),
  );
  const doubtAbout = (
    name: string,
    vm: Instance['vm'],
    outdated: boolean | null,
  ): string | null => {
    if (leaving.has(name)) return 'It is being deleted.';
    if (vm.presence === 'unknown') return UNLISTED;
    const isReimaged = earlier.has(name) && renewed.has(name);
    return isReimaged && (outdated || isReadTooEarly(pool, { finishedAt })) ? REIMAGE_UNSEEN : null;
  };
  return rows.map(({ name: instance, machine, vm, node, ready, outdated }) => ({
    ...place,
    instance,
    node: node.name,
    vmId: vm.vmId,
    image: vm.image,
    imageVersion: vm.imageVersion,
    size: vm.size,
    version: node.version ?? machine.version,
    ready,
    outdated,
    isNew: managed.has(instance)
      ? renewed.has(instance) || (part !== undefined && !earlier.has(instance))
      : null,
    note: note ?? doubtAbout(instance, vm, outdated),
  }));
}
