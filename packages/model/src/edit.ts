import { type Static, Type } from 'typebox';
import { Count, nullable, oneOf, Text } from './common.ts';

export const EditRequest = Type.Object(
  {
    base: Type.String({ description: 'The text that the edit began from.' }),
    yaml: Type.String({ description: 'The edited text.' }),
  },
  { additionalProperties: true },
);
export type EditRequest = Static<typeof EditRequest>;

export const EditProblem = Type.Object({
  stage: oneOf(['syntax', 'conflict', 'dry-run']),
  message: Type.String(),
  path: Text,
  line: nullable(Type.Integer(), 'From 1, in the edited text.'),
});
export type EditProblem = Static<typeof EditProblem>;

export const Conflict = Type.Object({
  path: Type.String(),
  base: Type.Unknown(),
  yours: Type.Unknown(),
  theirs: Type.Unknown(),
});
export type Conflict = Static<typeof Conflict>;

/** Most serious first. */
export const VERDICTS = [
  'rejected',
  'reverted',
  'replaces',
  'needs-roll',
  'unknown',
  'in-place',
] as const;
export type Verdict = (typeof VERDICTS)[number];

export const FieldImpact = Type.Object({
  path: Type.String(),
  verdict: oneOf(VERDICTS),
  reason: Type.String(),
});
export type FieldImpact = Static<typeof FieldImpact>;

export const Impact = Type.Object({
  verdict: oneOf(VERDICTS),
  replaces: Count,
  fields: Type.Array(FieldImpact),
});
export type Impact = Static<typeof Impact>;

export const Preview = Type.Object({
  valid: Type.Boolean(),
  problems: Type.Array(EditProblem),
  warnings: Type.Array(Type.String(), { description: 'From admission.' }),
  conflicts: Type.Array(Conflict),
  patch: Type.Record(Type.String(), Type.Unknown(), {
    description: 'The JSON merge patch that a save sends, with secrets masked.',
  }),
  impact: Impact,
});
export type Preview = Static<typeof Preview>;
