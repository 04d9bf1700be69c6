import { PassThrough } from 'node:stream';
import { Type } from 'typebox';
import { parseTopics } from '../stream/topics.ts';
import { PROBLEMS, type Routes } from './shapes.ts';

const Topics = Type.Object({
  topics: Type.String({ default: 'fleet', description: 'Comma-separated, as in "fleet,pool:ID".' }),
});

const Events = {
  description:
    'Server-sent events: a `snapshot` per topic, then each `change`, and a `heartbeat` every five seconds.',
  content: { 'text/event-stream': { schema: Type.Unsafe<PassThrough>({ type: 'string' }) } },
};

export const streamRoutes: Routes = async (app, { services: { hub } }) => {
  app.get(
    '/stream',
    {
      exposeHeadRoute: false,
      schema: { summary: 'Live rows', querystring: Topics, response: { 200: Events, ...PROBLEMS } },
    },
    async ({ query }, reply) => {
      const viewer = new PassThrough();
      hub.subscribe(parseTopics(query.topics), viewer);
      // The second header stops nginx from buffering events.
      return reply
        .headers({ 'content-type': 'text/event-stream', 'x-accel-buffering': 'no' })
        .send(viewer);
    },
  );
};
