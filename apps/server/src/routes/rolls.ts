import { Roll, RollPlan, RollPlanRequest, RollRequest } from '@rollcall/model';
import { Type } from 'typebox';
import { found } from '../problem.ts';
import { answers, ById, lists, PROBLEMS, type Routes } from './shapes.ts';

const Idempotency = Type.Object({
  'idempotency-key': Type.Optional(Type.String({ minLength: 1, maxLength: 255 })),
});

const COMMANDS = [
  ['pause', 'Pause a roll'],
  ['resume', 'Resume a paused roll'],
  ['cancel', 'Cancel a roll. Nothing is rolled back'],
] as const;

export const rollRoutes: Routes = async (app, { services: { rolls } }) => {
  app.post(
    '/rolls/plan',
    {
      schema: {
        summary: 'What a roll would do, and its checks',
        body: RollPlanRequest,
        response: answers(RollPlan),
      },
    },
    async ({ body }) => rolls.plan(body.poolIds),
  );

  app.post(
    '/rolls',
    {
      schema: {
        summary: 'Start a roll: 409 with `checks` if refused, 422 if a warning is not acknowledged',
        headers: Idempotency,
        body: RollRequest,
        response: { 201: Roll, ...PROBLEMS },
      },
    },
    async ({ body, headers }, reply) =>
      reply.code(201).send(await rolls.start(body, headers['idempotency-key'])),
  );

  app.get(
    '/rolls',
    { schema: { summary: 'Every roll, newest first', response: lists(Roll) } },
    async () => ({ items: rolls.list() }),
  );

  app.get(
    '/rolls/:id',
    { schema: { summary: 'One roll', params: ById, response: answers(Roll) } },
    async ({ params }) =>
      found(
        rolls.list().find(({ id }) => id === params.id),
        'roll',
      ),
  );

  for (const [command, summary] of COMMANDS) {
    app.post(
      `/rolls/:id/${command}`,
      { schema: { summary, params: ById, response: answers(Roll) } },
      async ({ params }) => rolls.command(params.id, command),
    );
  }
};
