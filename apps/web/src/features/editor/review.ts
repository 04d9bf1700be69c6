import type { Health, Impact, Preview, Verdict } from '@rollcall/model';
import { plural } from '../../shared/format/words.ts';

/** Where the server's dry run of the text now in the editor stands. */
export type DryRun =
  | { state: 'unchanged' | 'checking' }
  | { state: 'unanswered'; error: Error; retry: () => void }
  | { state: 'answered'; preview: Preview };

export const VERDICTS: Record<Verdict, { label: string; tone: Health }> = {
  rejected: { label: 'Rejected', tone: 'failed' },
  reverted: { label: 'Will be undone', tone: 'degraded' },
  replaces: { label: 'Replaces nodes', tone: 'rolling' },
  'needs-roll': { label: 'Needs a roll', tone: 'degraded' },
  unknown: { label: 'Effect not known', tone: 'degraded' },
  'in-place': { label: 'No replacement', tone: 'unknown' },
};

export function changesSomething({ patch }: Preview): boolean {
  return Object.keys(patch).length > 0;
}

export function canApply(dryRun: DryRun): boolean {
  if (dryRun.state !== 'answered') return false;
  const { preview } = dryRun;
  return preview.valid && preview.impact.verdict !== 'rejected' && changesSomething(preview);
}

function nodes(replaces: number | null): string {
  return replaces === null ? 'an unknown number of nodes' : plural(replaces, 'node');
}

export function describeImpact({ verdict, replaces }: Impact): string {
  const headlines: Record<Verdict, string> = {
    rejected: 'This change is not allowed',
    reverted: 'Its owner will undo this change',
    replaces: `Replaces ${nodes(replaces)}`,
    'needs-roll': 'Running nodes keep the old setting until they are rolled',
    unknown: 'The effect on nodes is not known',
    'in-place': 'No node is replaced',
  };
  return headlines[verdict];
}

export function applyLabel(dryRun: DryRun): string {
  if (dryRun.state !== 'answered' || !canApply(dryRun)) return 'Apply';
  const { verdict, replaces } = dryRun.preview.impact;
  if (replaces) return `Apply and replace ${nodes(replaces)}`;
  return verdict === 'replaces' && replaces === null ? 'Apply and replace nodes' : 'Apply';
}
