import { isDeepStrictEqual } from 'node:util';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Clock } from '@rollcall/clock';
import type { Roll, RolledInstance } from '@rollcall/model';
import type { View } from '../../access/rights/view.ts';
import { rolledPool } from '../../fleet/rolled-pool.ts';
import type { Sources } from '../../fleet/sources.ts';
import { waitForChange } from '../../lib/waiting.ts';
import type { RecordStore } from '../../records/record-store.ts';
import { toRoll } from '../records/to-roll.ts';
import type { PoolRecord, ProofRecord, RollRecord } from '../records/record-shapes.ts';
import { poolRecordId, ROLL_POOL, ROLL_PROOF } from '../records/records.ts';
import { inventoryOf, isReadTooEarly, REIMAGE_UNSEEN, UNLISTED } from './inventory.ts';

// A roll's proof is what its pools' instances ran when it ended. Later rolls do not change it.

interface Keeper {
  records: RecordStore;
  sources: Sources;
  clock: Clock;
  signal: AbortSignal;
}

/** Azure can take minutes to list the last replacements. */
const AZURE_LAG_MS = 5 * 60_000;
const AZURE_LOOK_MS = 5000;

function pack(rows: RolledInstance[]): string {
  return gzipSync(JSON.stringify(rows)).toString('base64');
}

export function rowsOf({ rows }: ProofRecord): RolledInstance[] {
  return JSON.parse(gunzipSync(Buffer.from(rows, 'base64')).toString()) as RolledInstance[];
}

/** Comes before the roll is recorded as ended, so a crash between the two takes it again. */
export async function takeProof({ records, sources }: Keeper, roll: RollRecord): Promise<void> {
  const partOf = (poolId: string): PoolRecord | undefined =>
    records.get(ROLL_POOL, poolRecordId(roll.id, poolId));
  const takenAt = roll.finishedAt ?? '';
  sources.fleet.flush();
  // All are read before the first is stored, so that they show one moment.
  const ended = toRoll(roll, partOf);
  const proofs = ended.pools.map((planned): [string, ProofRecord] => {
    const pool = rolledPool(sources.fleet, planned.poolId);
    const objects = [...(pool?.draft.objects ?? []), pool?.draft.members[0]?.machine ?? []].flat();
    const rows = inventoryOf(ended, planned, pool, partOf(planned.poolId), takenAt);
    const places = objects.map(({ server, type, namespace }) => ({ server, type, namespace }));
    return [poolRecordId(roll.id, planned.poolId), { takenAt, places, rows: pack(rows) }];
  });
  for (const [id, proof] of proofs)
    if (!(await records.create(ROLL_PROOF, id, proof)))
      await records.update(ROLL_PROOF, id, () => proof);
}

/** Mends what Azure had not caught up with: VMs that were added, deleted or reimaged. Nothing else changes. */
export async function completeProof(keeper: Keeper, roll: RollRecord): Promise<void> {
  const { records, sources, clock, signal } = keeper;
  const deadline = clock.now() + AZURE_LAG_MS;
  const ended = toRoll(roll, () => undefined);
  const complete = async (planned: Roll['pools'][number]): Promise<void> => {
    const id = poolRecordId(roll.id, planned.poolId);
    const proof = records.get(ROLL_PROOF, id);
    let rows = proof && planned.startedAt ? rowsOf(proof) : [];
    if (!rows.some(mayLag)) return;
    const release = sources.focus.hold(planned.poolId);
    try {
      while (rows.some(mayLag) && clock.now() < deadline) {
        await waitForChange({ clock, signal, limitMs: AZURE_LOOK_MS, changes: [] });
        if (signal.aborted) return;
        const pool = rolledPool(sources.fleet, planned.poolId);
        const now = inventoryOf(ended, planned, pool, undefined, '');
        const filled = withListedVms(rows, now, pool && isReadTooEarly(pool, planned));
        if (!isDeepStrictEqual(filled, rows))
          await records.update(ROLL_PROOF, id, (stored) => ({ ...stored, rows: pack(filled) }));
        rows = filled;
      }
    } finally {
      release();
    }
  };
  await Promise.all(ended.pools.map(complete));
}

function isUnlisted({ note }: RolledInstance): boolean {
  return note === UNLISTED;
}

/** Nothing manages it. It is either a VM that has just been deleted, or one that was left behind. */
function isStray({ instance, isNew }: RolledInstance): boolean {
  return instance !== null && isNew === null;
}

/** AKS reimages a VM in place, so the last reading may be of the image that the roll has replaced. */
function isBehind({ note }: RolledInstance): boolean {
  return note === REIMAGE_UNSEEN;
}

function mayLag(row: RolledInstance): boolean {
  return isUnlisted(row) || isStray(row) || isBehind(row);
}

export function withListedVms(
  rows: RolledInstance[],
  now: RolledInstance[],
  isTooEarly: boolean = false,
): RolledInstance[] {
  const listed = new Map(now.filter(({ vmId }) => vmId).map((row) => [row.instance, row]));
  const isRead = now.some(({ vmId, note }) => vmId && note === null);
  const vmIds = new Set(now.map(({ vmId }) => vmId));
  const isGone = (row: RolledInstance): boolean => isRead && isStray(row) && !vmIds.has(row.vmId);
  return rows
    .filter((row) => !isGone(row))
    .map((row) => {
      const later = listed.get(row.instance);
      if (!later) return row;
      const { vmId, image, imageVersion, size, outdated } = later;
      if (isUnlisted(row)) return { ...row, vmId, image, imageVersion, size, note: null };
      if (!isBehind(row) || vmId !== row.vmId || imageVersion === null) return row;
      if (isTooEarly && imageVersion === row.imageVersion) return row;
      // A VM and its scale set are read apart, and either can be the last to show the new image.
      return { ...row, image, imageVersion, ...(outdated === false && { outdated, note: null }) };
    });
}

/** A proof was taken with the server's rights, so it shows only to those who may list all that it tells of. */
export function seesProof({ rights }: View, sources: Sources, { places }: ProofRecord): boolean {
  return places.every(({ server, ...place }) => {
    const source = sources.objectSources.find((one) => one.server === server);
    return rights.sees({ ...place, sourceId: source?.id ?? '' });
  });
}
