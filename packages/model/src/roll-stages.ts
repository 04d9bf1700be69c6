import { type Static, Type } from 'typebox';
import { nullable, oneOf, Text, Time } from './common.ts';
import { WEEKDAYS } from './stage-words.ts';

const ClockTime = Type.String({ pattern: '^([01]\\d|2[0-3]):[0-5]\\d$', description: 'As 22:30.' });

/** A weekly time in which pools may be rolled. */
export const RollWindow = Type.Object({
  days: Type.Array(oneOf(WEEKDAYS), {
    minItems: 1,
    uniqueItems: true,
    description: 'The days on which it opens.',
  }),
  start: ClockTime,
  end: { ...ClockTime, description: 'One that is not after `start` is on the next day.' },
  timeZone: Type.String({ maxLength: 60, description: 'Such as Europe/Amsterdam.' }),
});
export type RollWindow = Static<typeof RollWindow>;

export const schedule = {
  notBefore: Type.Optional(
    Type.String({ description: 'An RFC 3339 time, before which no pool begins.' }),
  ),
  windows: Type.Optional(
    Type.Array(RollWindow, { maxItems: 14, description: 'No pool begins outside them.' }),
  ),
};

export const StageRequest = Type.Object({
  name: Type.Optional(Type.String({ pattern: '\\S', maxLength: 60 })),
  filter: Type.Optional(
    Type.String({
      maxLength: 500,
      description: 'It takes the pools that match and that no earlier stage took. By default, all.',
    }),
  ),
  canary: Type.Optional(
    Type.Integer({
      minimum: 1,
      maximum: 500,
      description:
        'It takes only this many clusters, those least like production first. A failure here stops the roll.',
    }),
  ),
  concurrency: Type.Optional(Type.Integer({ minimum: 1, maximum: 20 })),
  soakSeconds: Type.Optional(
    Type.Integer({
      minimum: 0,
      maximum: 7 * 24 * 3600,
      description: 'After it, before the next stage.',
    }),
  ),
  ...schedule,
  ownWindows: Type.Optional(
    Type.Boolean({
      description:
        'A cluster that has a maintenance window of its own is rolled in that one instead.',
    }),
  ),
  approval: Type.Optional(Type.Boolean({ description: 'Another person must approve it.' })),
});
export type StageRequest = Static<typeof StageRequest>;

/** What must hold before a stage's pools begin, and after they end. */
export const Gates = Type.Object({
  isCanary: Type.Boolean(),
  concurrency: Type.Integer(),
  soakSeconds: Type.Integer(),
  notBefore: nullable(Time),
  windows: Type.Array(RollWindow),
  needsApproval: Type.Boolean(),
});
export type Gates = Static<typeof Gates>;

export const Approval = Type.Object({ user: Type.String(), at: Time, comment: Text });
export type Approval = Static<typeof Approval>;

export const WaitingFor = oneOf(['time', 'window', 'approval', 'git']);
export type WaitingFor = Static<typeof WaitingFor>;

export const waiting = {
  waitingFor: Type.Optional(
    nullable(WaitingFor, 'Why it is not moving, where that is as planned.'),
  ),
  waitingUntil: Type.Optional(nullable(Time, 'When that ends, if it is known.')),
};

const Span = Type.Object({ from: Time, to: Time });

const StageEstimate = Type.Object({
  ...Span.properties,
  soakUntil: Time,
  runs: Type.Array(Span, {
    description: 'When a pool is rolling, which it is not between windows.',
  }),
  windows: Type.Array(Span, { description: "When the stage's windows are open, until it ends." }),
});

export const Estimate = Type.Object({
  stages: Type.Array(StageEstimate, {
    description: 'One for each of `waves`.',
  }),
  basis: Type.Array(Type.String(), { description: 'What it rests on.' }),
});
export type Estimate = Static<typeof Estimate>;

export const ApproveRequest = Type.Object({
  stage: Type.Optional(
    Type.Integer({
      minimum: 0,
      description: 'An index into `waves`. By default, the stage that the roll has reached.',
    }),
  ),
  comment: Type.Optional(Type.String({ maxLength: 1000 })),
});
export type ApproveRequest = Static<typeof ApproveRequest>;

export const SkipRequest = Type.Object({
  poolId: Type.String(),
  reason: Type.String({ pattern: '\\S', maxLength: 1000 }),
});
export type SkipRequest = Static<typeof SkipRequest>;
