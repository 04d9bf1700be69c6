import { type Static, Type } from 'typebox';
import { HealthSchema, Id, nullable, Text, Time } from './common.ts';

// Providers describe their own views with these shapes, so that pages need not know providers.

export const Cell = Type.Object({
  text: Type.String(),
  note: Type.Optional(Type.String()),
  health: Type.Optional(HealthSchema),
  objectId: Type.Optional(Id),
  clusterId: Type.Optional(Id),
  poolId: Type.Optional(Id),
  url: Type.Optional(Type.String({ description: 'An outside page, such as the Azure portal.' })),
});
export type Cell = Static<typeof Cell>;

export const Fact = Type.Object({
  label: Type.String(),
  ...Cell.properties,
  perishable: Type.Optional(Type.Boolean({ description: 'It holds only while the data is live.' })),
});
export type Fact = Static<typeof Fact>;

export const Section = Type.Object({
  title: Type.String(),
  facts: Type.Array(Fact),
  table: Type.Optional(
    Type.Object({ columns: Type.Array(Type.String()), rows: Type.Array(Type.Array(Cell)) }),
  ),
});
export type Section = Static<typeof Section>;

export const Condition = Type.Object({
  objectKind: Type.String(),
  objectName: Type.String(),
  type: Type.String(),
  status: Type.String(),
  health: HealthSchema,
  reason: Text,
  message: Text,
  since: nullable(Time),
});
export type Condition = Static<typeof Condition>;
