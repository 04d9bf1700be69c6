import { type FieldImpact, type Impact, sumKnown, type Verdict, VERDICTS } from '@rollcall/model';
import type { PoolDraft } from './draft.ts';
import type { FleetObject } from './object.ts';
import { type FieldPath, formatPath, pathMatcher } from './paths.ts';
import type { KindSpec } from './provider.ts';

export interface EditContext {
  before: FleetObject;
  after: FleetObject;
  /** The pools that the object configures. */
  pools: { draft: PoolDraft; instances: number | null }[];
}

export interface ImpactRule {
  /** Patterns, each covering everything beneath it. See `pathMatcher`. */
  paths: readonly string[];
  when?(context: EditContext): boolean;
  verdict: Verdict;
  reason: string;
}

const NO_RULE = {
  verdict: 'unknown',
  reason: 'Rollcall does not know what changing this field does.',
} as const;

export function assessImpact(kind: KindSpec, changed: FieldPath[], context: EditContext): Impact {
  const rules = (kind.impact ?? [])
    .filter((rule) => rule.when?.(context) ?? true)
    .map((rule) => ({ ...rule, matches: pathMatcher(rule.paths.map((path) => `${path}.**`)) }));
  const fields = changed.map((path): FieldImpact => {
    const { verdict, reason } = rules.find(({ matches }) => matches(path)) ?? NO_RULE;
    return { path: formatPath(path), verdict, reason };
  });
  const has = (verdict: Verdict): boolean => fields.some((field) => field.verdict === verdict);
  const verdict = VERDICTS.find(has) ?? 'in-place';
  const everyInstance = sumKnown(context.pools.map(({ instances }) => instances));
  if (verdict === 'rejected') return { verdict, replaces: 0, fields };
  if (has('replaces')) {
    return { verdict, replaces: context.pools.length > 0 ? everyInstance : null, fields };
  }
  return { verdict, replaces: verdict === 'in-place' ? 0 : null, fields };
}
