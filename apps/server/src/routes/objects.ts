import { KindRow, KindTable, ObjectDocument, ObjectEvent, ObjectRow } from '@rollcall/model';
import { byName } from '@rollcall/providers';
import { Type } from 'typebox';
import { assertWatched } from '../objects/catalog.ts';
import { answers, ById, lists, type Routes } from './shapes.ts';

const ByKind = Type.Object({
  kind: Type.Optional(
    Type.String({
      description: 'Such as "Machine", or with its group, "Machine.cluster.x-k8s.io".',
    }),
  ),
});

export const objectRoutes: Routes = async (app, { services: { catalog, documents } }) => {
  app.get(
    '/kinds',
    { schema: { summary: 'The watched kinds that a source serves', response: lists(KindRow) } },
    async () => ({
      items: catalog.kinds(),
    }),
  );

  app.get(
    '/kinds/:id/table',
    { schema: { summary: "A kind's printer columns", params: ById, response: answers(KindTable) } },
    async ({ params }) => catalog.table(params.id),
  );

  app.get(
    '/objects',
    { schema: { summary: 'Watched objects', querystring: ByKind, response: lists(ObjectRow) } },
    async ({ query }) => {
      if (query.kind !== undefined) assertWatched(query.kind);
      return { items: catalog.objects(query.kind).sort(byName) };
    },
  );

  app.get(
    '/objects/:id',
    {
      schema: {
        summary: 'One object, read live, with its secrets masked',
        params: ById,
        response: answers(ObjectDocument),
      },
    },
    async ({ params }) => documents.read(params.id),
  );

  app.get(
    '/objects/:id/events',
    {
      schema: {
        summary: "An object's events, newest first",
        params: ById,
        response: lists(ObjectEvent),
      },
    },
    async ({ params }) => ({ items: await documents.events(params.id) }),
  );
};
