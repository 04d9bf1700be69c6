import { type Static, Type } from 'typebox';
import { HealthSchema, Id, nullable, origin, Text, Time } from './common.ts';

export const ObjectRow = Type.Object({
  id: Id,
  ...origin,
  apiVersion: Type.String(),
  name: Type.String(),
  createdAt: nullable(Time),
});
export type ObjectRow = Static<typeof ObjectRow>;

/** An object in its cluster's tree. Parents come before their children. */
export const TreeRow = Type.Object({
  ...ObjectRow.properties,
  parentId: nullable(Id),
  health: nullable(HealthSchema, 'Null for objects that report none, such as templates.'),
  message: Text,
});
export type TreeRow = Static<typeof TreeRow>;

export const ObjectDocument = Type.Object({
  ...ObjectRow.properties,
  resourceVersion: Text,
  yaml: Type.String({ description: 'What can be edited, with secrets masked.' }),
  statusYaml: nullable(Type.String(), 'The status, with secrets masked.'),
  readOnlyReason: Text,
  clusterId: nullable(Id),
  poolId: nullable(Id),
});
export type ObjectDocument = Static<typeof ObjectDocument>;
