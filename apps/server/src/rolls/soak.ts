import type { ProjectedPool } from '@rollcall/providers';
import { toBlocker } from './diagnose.ts';
import { blindness } from './progress.ts';
import type { PoolRecord, RollRecord } from './record-shapes.ts';
import { isBetweenWaves, withNextWave, withPoolVerdict, withVerdict } from './settle.ts';
import { blocked, failed, PAUSED, RUNNING, type Verdict } from './verdict.ts';
import { wavesOf } from './waves.ts';

/**
 * How the replacements of a finished pool are holding up. A finding on one fails the pool, and one
 * that is not Ready holds the next wave until it recovers or earns a finding. Null means well.
 */
export function judgeSoak(
  name: string,
  pool: ProjectedPool | undefined,
  part: PoolRecord | undefined,
): Verdict | null {
  if (!pool || !part) return blocked(`${name} cannot be seen, so its soak cannot be judged.`);
  const blind = blindness(pool);
  if (blind) return blocked(`The soak of ${name} cannot be judged. ${blind}`);
  const fresh = new Set(
    part.instances.filter(({ stage }) => stage === 'new').map((one) => one.name),
  );
  // An autoscaler may take a healthy replacement away again.
  for (const member of pool.draft.members) if (member.deletingSince) fresh.delete(member.name);
  const rows = pool.instances.filter((row) => fresh.has(row.name));
  for (const row of rows) {
    const finding = pool.findings.find(
      ({ instanceId, severity }) => instanceId === row.id && severity !== 'info',
    );
    if (finding) {
      const blocker = toBlocker(pool, finding, row);
      return { ...failed(`A replacement failed during the soak. ${finding.message}`), blocker };
    }
  }
  const unready = rows.find(({ ready }) => ready === false);
  return unready
    ? blocked(
        `${unready.name}, a replacement in ${name}, is not Ready. The next wave waits for it.`,
      )
    : null;
}

/** Between two waves: fails the pools that did not hold up, and opens the next wave when it is due. */
export function afterSoak(
  roll: RollRecord,
  verdicts: [poolId: string, Verdict | null][],
  at: string,
): RollRecord {
  let next = roll;
  for (const [poolId, verdict] of verdicts)
    if (verdict?.state === 'failed') next = withPoolVerdict(next, poolId, verdict, at);
  if (!isBetweenWaves(next)) return next;
  if (next.wish === 'pause') return withVerdict(next, PAUSED, at);
  const hold = verdicts.find(([, verdict]) => verdict?.state === 'blocked')?.[1];
  const isOver = (wavesOf(next)[next.wave]?.soakUntil ?? at) <= at;
  return withVerdict(
    isOver && !hold ? withNextWave(next, next.wave, at) : next,
    hold ?? RUNNING,
    at,
  );
}
