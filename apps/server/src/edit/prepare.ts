import { isDeepStrictEqual as isEqual } from 'node:util';
import type { Conflict, EditProblem, EditRequest } from '@rollcall/model';
import { at, type FieldPath, formatPath, type JsonRecord, text } from '@rollcall/providers';
import { editableFields } from './editable.ts';
import type { Masks } from './masks.ts';
import { changedPaths, mergePatch, mergeThreeWays, withoutNulls } from './merge.ts';
import type { Rejection } from './rejection.ts';
import { parseYaml, type YamlText } from './yaml-text.ts';

export interface PreparedEdit {
  problems: EditProblem[];
  conflicts: Conflict[];
  /** With real secrets, for the API server only. */
  patch: JsonRecord;
  changed: FieldPath[];
  /** Places a later objection on its line. */
  locate(stage: EditProblem['stage'], rejection: Rejection): EditProblem;
}

const IDENTITY = ['apiVersion', 'kind', 'metadata.name', 'metadata.namespace'];

/** Works out the patch that holds only what the user changed, against the object as it is now. */
export function prepareEdit(request: EditRequest, live: JsonRecord, masks: Masks): PreparedEdit {
  const [base, yours] = [parseYaml(request.base), parseYaml(request.yaml)];
  const locate: PreparedEdit['locate'] = (stage, { message, path }) => ({
    stage,
    message,
    path: path && formatPath(path),
    line: path && !Array.isArray(yours) ? yours.lineOf(path) : null,
  });
  const refused = (problems: EditProblem[], conflicts: Conflict[] = []): PreparedEdit => ({
    problems,
    conflicts,
    patch: {},
    changed: [],
    locate,
  });
  if (Array.isArray(yours)) return refused(yours);
  if (Array.isArray(base)) {
    return refused([
      locate('syntax', {
        message: `"base" must be the text that the edit began from. ${base[0]?.message}`,
        path: null,
      }),
    ]);
  }
  const moved = outgrown(base, live);
  if (moved) return refused([locate('conflict', { message: moved, path: null })]);
  const forbidden = forbiddenChanges(base, yours, live);
  if (forbidden.length > 0)
    return refused(forbidden.map((rejection) => locate('syntax', rejection)));

  const current = withoutNulls(masks.hide(editableFields(live)));
  const { value, conflicts } = mergeThreeWays(
    comparable(base, live),
    comparable(yours, live),
    current,
  );
  if (conflicts.length > 0) {
    const message = ({ path }: Conflict): string =>
      `${path} was also changed by someone else since you began.`;
    return refused(
      conflicts.map((conflict) => ({
        stage: 'conflict',
        message: message(conflict),
        path: conflict.path,
        line: null,
      })),
      conflicts,
    );
  }
  const { value: patch, faults } = masks.restore(mergePatch(current, value as JsonRecord));
  if (faults.length > 0) return refused(faults.map((fault) => locate('syntax', fault)));
  return { problems: [], conflicts, patch, changed: changedPaths(current, value), locate };
}

// Text pasted from a manifest has no UID, which is not a request to remove it.
function comparable({ value }: YamlText, live: JsonRecord): JsonRecord {
  const fields = editableFields(value);
  return withoutNulls({
    ...fields,
    metadata: { ...(fields.metadata as JsonRecord), uid: at(live, 'metadata.uid') },
  });
}

/** Why the object is no longer the one that the edit began from. */
function outgrown({ value: base }: YamlText, live: JsonRecord): string | null {
  const uid = text(base, 'metadata.uid');
  if (uid && uid !== text(live, 'metadata.uid')) {
    return 'The object was deleted and created again since this edit began. Open it again, and carry your change over.';
  }
  const differing = IDENTITY.find((field) => text(base, field) !== text(live, field));
  return differing
    ? `This edit began from ${differing} ${text(base, differing)}, and the object now has ${text(live, differing)}. Open it again.`
    : null;
}

function forbiddenChanges(base: YamlText, yours: YamlText, live: JsonRecord): Rejection[] {
  const fixed = [...IDENTITY, ...(at(yours.value, 'metadata.uid') ? ['metadata.uid'] : [])];
  const rejections = fixed
    .filter((field) => at(yours.value, field) !== at(live, field))
    .map((field): Rejection => ({
      message: `${field} cannot be changed. It must be ${text(live, field) ?? 'left out'}.`,
      path: field.split('.'),
    }));
  if (yours.value.status && !isEqual(yours.value.status, base.value.status)) {
    rejections.push({
      message: 'The status is written by controllers, and cannot be edited. Remove it.',
      path: ['status'],
    });
  }
  return rejections;
}
