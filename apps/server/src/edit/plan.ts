import type { EditProblem, EditRequest, Impact, Preview } from '@rollcall/model';
import { formatPath, maskSecrets, present } from '@rollcall/providers';
import type { Documents, Opened } from '../objects/documents.ts';
import { cloneName, cloneWrites, isCloneable } from './clone.ts';
import { kubectlPatch } from './kubectl.ts';
import { type MergedEdit, mergeEdit } from './merge-edit.ts';
import type { Review, Reviewer } from './reviewer.ts';
import { toWrite, type Write } from './write.ts';

export interface Plan {
  opened: Opened;
  preview: Preview;
  /** Empty unless the preview is valid so far. */
  writes: Write[];
  review: Review | null;
  locate: MergedEdit['locate'];
}

const REJECTED: Impact = { verdict: 'rejected', replaces: 0, fields: [], pools: [], checks: [] };
const NOTHING: Preview = {
  valid: false,
  problems: [],
  notices: [],
  warnings: [],
  conflicts: [],
  patch: {},
  command: null,
  impact: REJECTED,
  owners: [],
  clone: null,
  confirmName: null,
};

/** Everything about an edit that can be known without sending it. */
export async function planEdit(
  id: string,
  request: EditRequest,
  documents: Documents,
  reviewer: Reviewer,
): Promise<Plan> {
  const opened = await documents.open(documents.writable(id));
  const { next, problems, conflicts, locate } = mergeEdit(request, opened);
  const stop = (found: Partial<Preview>): Plan => ({
    opened,
    preview: { ...NOTHING, ...found },
    writes: [],
    review: null,
    locate,
  });
  if (!next) return stop({ problems, conflicts });
  const edit = toWrite(opened, 'patch', next);
  if (edit.faults.length > 0)
    return stop({ problems: edit.faults.map((fault) => locate('syntax', fault)) });

  const violations = edit.changes.length > 0 ? await reviewer.violations(edit) : [];
  const at = (level: string): EditProblem[] =>
    violations.filter((one) => one.level === level).map((one) => locate('schema', one));
  const users = isCloneable(edit) ? reviewer.usersOf(edit) : [];
  const clone =
    users.length > 0 ? { name: cloneName(edit), pools: users.map(({ name }) => name) } : null;
  if (request.clone && !clone) {
    return stop({
      problems: [
        locate('schema', {
          message: 'Only a change to a template that a pool uses can be saved as a copy.',
          path: null,
        }),
      ],
    });
  }
  const cloning = request.clone ? await cloneWrites(edit, users, documents) : null;
  const review = await reviewer.review(cloning ? [cloning.copy, ...cloning.repoints] : [edit]);
  // For a copy, the user's fields do what pointing the pools at it does.
  const fields = cloning
    ? edit.changes.map(({ path }) => ({
        path,
        verdict: review.verdict,
        reason: review.fields[0]?.reason ?? 'The pools already use the copy.',
      }))
    : review.fields;
  const refusals = fields
    .filter(({ verdict }) => verdict === 'rejected')
    .map(({ path, reason }) =>
      locate('schema', { path, message: `${formatPath(path)}: ${reason}` }),
    );
  const errors = [
    ...at('error'),
    ...refusals.filter(({ path }) => !at('error').some((error) => error.path === path)),
  ];
  const patch = maskSecrets(opened.kind, edit.body);
  const impact: Impact = {
    verdict: review.verdict,
    replaces: review.replaces,
    fields: fields.map(({ path, verdict, reason }) => ({
      path: formatPath(path),
      line: locate('schema', { path, message: reason }).line,
      verdict,
      reason,
    })),
    pools: review.pools.map(({ pool: _pool, ...pool }) => pool),
    checks: review.checks,
  };
  const preview: Preview = {
    ...NOTHING,
    notices: at('warning'),
    patch,
    command: cloning ? null : kubectlPatch(opened.object, patch),
    owners: review.owners,
    clone,
    confirmName: review.confirmName,
    valid: true,
    impact,
  };
  if (errors.length > 0) return stop(refused(preview, errors));
  const writes = cloning ? present([!cloning.exists && cloning.copy, ...cloning.repoints]) : [edit];
  return {
    opened,
    preview,
    writes: writes.filter(({ changes }) => changes.length > 0),
    review,
    locate,
  };
}

export function refused(preview: Preview, problems: EditProblem[]): Preview {
  const fields = preview.impact.fields.map((field) => {
    const problem = problems.find(({ path }) => path === field.path);
    return problem && field.verdict !== 'rejected'
      ? { ...field, verdict: 'rejected' as const, reason: problem.message }
      : field;
  });
  return { ...preview, valid: false, problems, impact: { ...REJECTED, fields }, confirmName: null };
}
