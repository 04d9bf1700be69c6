import type { Remedy, RollCheck, RollPlan } from '@rollcall/model';
import { distinct, poolLabel } from '../../../shared/format/words.ts';

interface Consent {
  /** The keys of the warnings that were ticked. */
  accepted: ReadonlySet<string>;
  reason: string;
  typedName: string;
}

/** A warning whose words have changed must be read again. */
export function checkKey({ poolId, code, message }: RollCheck): string {
  return `${poolId} ${code} ${message}`;
}

export function warningsOf({ checks }: Pick<RollPlan, 'checks'>): RollCheck[] {
  return checks.filter(({ level }) => level === 'warn');
}

export function isRefused({ checks }: Pick<RollPlan, 'checks'>): boolean {
  return checks.some(({ level }) => level === 'refuse');
}

/** What must still happen before the roll can start, or null if nothing. */
export function obstacleTo(
  plan: Pick<RollPlan, 'checks' | 'confirmName'>,
  { accepted, reason, typedName }: Consent,
): string | null {
  if (isRefused(plan)) return 'This roll is refused';
  if (!warningsOf(plan).every((check) => accepted.has(checkKey(check))))
    return 'Accept each warning';
  if (!reason.trim()) return 'Give a reason';
  return plan.confirmName !== null && typedName.trim() !== plan.confirmName
    ? 'Type the confirmation'
    : null;
}

const WORST_FIRST: RollCheck['level'][] = ['refuse', 'warn', 'ok'];

/** One check with one outcome, across the pools. */
export interface CheckGroup {
  level: RollCheck['level'];
  code: string;
  checks: RollCheck[];
  /** Each wording once, with the pools that it was said of. */
  sayings: { message: string; poolIds: string[] }[];
}

export function poolIdsOf(checks: RollCheck[]): string[] {
  return distinct(checks.map(({ poolId }) => poolId));
}

export function groupChecks(all: RollCheck[]): CheckGroup[] {
  return WORST_FIRST.flatMap((level) => {
    const ofLevel = all.filter((check) => check.level === level);
    return [...Map.groupBy(ofLevel, ({ code }) => code)].map(([code, checks]) => ({
      level,
      code,
      checks,
      sayings: [...Map.groupBy(checks, ({ message }) => message)].map(([message, same]) => ({
        message,
        poolIds: poolIdsOf(same),
      })),
    }));
  });
}

export function refusedPoolIds({ checks }: Pick<RollPlan, 'checks'>): string[] {
  return poolIdsOf(checks.filter(({ level }) => level === 'refuse'));
}

/** Each once, though several pools share it. One that is not for all of them names its pool. */
export function remediesOf(checks: RollCheck[], { pools }: Pick<RollPlan, 'pools'>): Remedy[] {
  const all = checks.flatMap(({ poolId, remedies = [] }) =>
    remedies.map((remedy) => ({ remedy, pool: pools.find((one) => one.poolId === poolId) })),
  );
  return [...Map.groupBy(all, ({ remedy }) => JSON.stringify(remedy)).values()].flatMap((same) =>
    same
      .slice(0, 1)
      .map(({ remedy, pool }) =>
        pool && checks.length > same.length && !remedy.label.includes(pool.clusterName)
          ? { ...remedy, label: `${remedy.label} (${poolLabel(pool)})` }
          : remedy,
      ),
  );
}
