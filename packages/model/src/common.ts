import { type Static, type TSchema, type TUnsafe, Type } from 'typebox';
import { HEALTHS, SEVERITIES } from './health.ts';

/** Written as a list of types, which serialises far faster than a union. */
export function nullable<Schema extends TSchema>(
  schema: Schema,
  description?: string,
): TUnsafe<Static<Schema> | null> {
  const { type, enum: values } = schema as { type?: string; enum?: unknown[] };
  return Type.Unsafe<Static<Schema> | null>({
    ...schema,
    type: [type, 'null'],
    ...(values && { enum: [...values, null] }),
    ...(description && { description }),
  });
}

export function oneOf<const Values extends readonly string[]>(
  values: Values,
  description?: string,
): TUnsafe<Values[number]> {
  return Type.Unsafe<Values[number]>({
    type: 'string',
    enum: values,
    ...(description && { description }),
  });
}

export const Id = Type.String({ description: 'Opaque, URL-safe and stable across restarts.' });
export const Time = Type.String({ description: 'An RFC 3339 time.' });
export const Text = nullable(Type.String());
export const Count = nullable(Type.Integer(), 'Null when it is not known.');
export const Flag = nullable(Type.Boolean(), 'Null when it is not known.');
export const HealthSchema = oneOf(HEALTHS);
export const SeveritySchema = oneOf(SEVERITIES);

/** The object that a row stands for, which decides who may see the row. */
export const origin = {
  sourceId: Id,
  namespace: nullable(Type.String(), 'Null for cluster-scoped kinds.'),
  kind: Type.String(),
};

export const Problem = Type.Object(
  {
    type: Type.String(),
    title: Type.String(),
    status: Type.Integer(),
    detail: Type.String(),
  },
  { additionalProperties: true, description: 'An RFC 9457 problem document.' },
);
export type Problem = Static<typeof Problem>;
