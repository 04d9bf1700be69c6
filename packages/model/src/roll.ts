import { type Static, Type } from 'typebox';
import { Count, Id, nullable, oneOf, origin, Text, Time } from './common.ts';

const PoolIds = Type.Array(Type.String(), { minItems: 1, maxItems: 500, uniqueItems: true });

export const RollPlanRequest = Type.Object({ poolIds: PoolIds });
export type RollPlanRequest = Static<typeof RollPlanRequest>;

export const RollRequest = Type.Object({
  poolIds: PoolIds,
  reason: Type.String({ pattern: '\\S', maxLength: 1000 }),
  acknowledge: Type.Optional(
    Type.Array(Type.String(), { description: 'The code of every warning in the plan.' }),
  ),
});
export type RollRequest = Static<typeof RollRequest>;

export const RollCheck = Type.Object({
  poolId: nullable(Id),
  code: Type.String(),
  level: oneOf(['ok', 'warn', 'refuse']),
  message: Type.String(),
});
export type RollCheck = Static<typeof RollCheck>;

export const PoolPlan = Type.Object({
  poolId: Id,
  name: Type.String(),
  clusterName: Type.String(),
  instances: Count,
  batch: nullable(Type.Integer(), 'How many are replaced at a time.'),
  lowestCapacity: Count,
  highestCapacity: Count,
  steps: Type.Array(Type.String()),
  pause: nullable(Type.String(), 'What pausing really does here.'),
  cancel: nullable(Type.String(), 'What cancelling really does here.'),
});
export type PoolPlan = Static<typeof PoolPlan>;

export const RollPlan = Type.Object({
  pools: Type.Array(PoolPlan, { description: 'Rolled one after another, in this order.' }),
  checks: Type.Array(RollCheck),
  confirmName: nullable(Type.String(), 'What the page asks the user to type first.'),
});
export type RollPlan = Static<typeof RollPlan>;

export const RollState = oneOf([
  'pending',
  'running',
  'paused',
  'blocked',
  'succeeded',
  'failed',
  'cancelled',
]);
export type RollState = Static<typeof RollState>;

export const RollInstance = Type.Object({
  name: Type.String(),
  stage: oneOf(
    ['old', 'draining', 'gone', 'replacing', 'new'],
    'An original is old, draining, then gone. A replacement is replacing, then new.',
  ),
});
export type RollInstance = Static<typeof RollInstance>;

export const RollEvent = Type.Object({
  at: Time,
  level: oneOf(['info', 'success', 'warning', 'error']),
  message: Type.String(),
});
export type RollEvent = Static<typeof RollEvent>;

const progress = {
  state: RollState,
  message: Text,
  total: Type.Integer(),
  replaced: Type.Integer({ description: 'Originals that are gone and have a Ready replacement.' }),
};

export const PoolProgress = Type.Object({
  poolId: Id,
  ...origin,
  name: Type.String(),
  clusterId: Id,
  clusterName: Type.String(),
  ...progress,
});
export type PoolProgress = Static<typeof PoolProgress>;

export const RollSummary = Type.Object({
  id: Id,
  reason: Type.String(),
  user: Type.String(),
  createdAt: Time,
  finishedAt: nullable(Time),
  ...progress,
  pools: Type.Array(PoolProgress),
});
export type RollSummary = Static<typeof RollSummary>;

export const Roll = Type.Object({
  ...RollSummary.properties,
  acknowledged: Type.Array(Type.String()),
  wish: oneOf(['run', 'pause', 'cancel'], 'What people last asked for. The state follows it.'),
  pools: Type.Array(
    Type.Object({
      ...PoolProgress.properties,
      pause: Text,
      cancel: Text,
      instances: Type.Array(RollInstance),
    }),
  ),
  events: Type.Array(RollEvent, { description: 'Oldest first.' }),
});
export type Roll = Static<typeof Roll>;
