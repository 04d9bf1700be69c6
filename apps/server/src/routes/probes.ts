import { Type } from 'typebox';
import { ProblemError } from '../problem.ts';
import { answers, type Routes } from './shapes.ts';

const Ok = Type.Object({ status: Type.Literal('ok') });
const OK = { status: 'ok' } as const;

export const probeRoutes: Routes = async (app, { services }) => {
  app.get(
    '/healthz',
    { schema: { summary: 'The process is alive', response: answers(Ok) } },
    async () => OK,
  );

  app.get(
    '/readyz',
    { schema: { summary: 'The fleet has been listed', response: answers(Ok) } },
    async () => {
      const reason = services.unreadiness();
      if (reason) throw new ProblemError(503, reason);
      return OK;
    },
  );
};
