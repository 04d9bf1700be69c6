import { type Static, Type } from 'typebox';
import { HealthSchema, Id, nullable, oneOf, origin, Text, Time } from './common.ts';

/** A machine that was brought to the fleet, and exists whether or not a cluster uses it. */
export const Host = Type.Object({
  id: Id,
  ...origin,
  name: Type.String(),
  objectId: Id,
  state: oneOf(['free', 'attached', 'releasing', 'orphaned']),
  health: HealthSchema,
  message: Text,
  os: Text,
  architecture: Text,
  interfaces: Type.Array(
    Type.Object({
      name: Text,
      macAddress: Text,
      addresses: Type.Array(Type.String()),
      isDefault: Type.Boolean(),
    }),
  ),
  labels: Type.Record(Type.String(), Type.String()),
  clusterId: nullable(Id),
  machineName: Text,
  createdAt: nullable(Time),
});
export type Host = Static<typeof Host>;
