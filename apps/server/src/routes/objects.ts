import {
  EditRequest,
  KindRow,
  KindTable,
  ObjectDocument,
  ObjectEvent,
  ObjectRow,
  Preview,
} from '@rollcall/model';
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

const Schema = Type.Object({ schema: Type.Record(Type.String(), Type.Unknown()) });

export const objectRoutes: Routes = async (app, { services: { catalog, documents, editor } }) => {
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

  app.get(
    '/objects/:id/schema',
    {
      schema: {
        summary: "An object's JSON Schema, from its API server",
        params: ById,
        response: answers(Schema),
      },
    },
    async ({ params }) => ({ schema: await documents.schema(params.id) }),
  );

  app.post(
    '/objects/:id/preview',
    {
      schema: {
        summary: 'Dry-run an edit',
        params: ById,
        body: EditRequest,
        response: answers(Preview),
      },
    },
    async ({ params, body }) => editor.preview(params.id, body),
  );

  app.put(
    '/objects/:id',
    {
      schema: {
        summary: 'Save an edit: 409 with `conflicts`, or 422 with `problems`',
        params: ById,
        body: EditRequest,
        response: answers(ObjectDocument),
      },
    },
    async ({ params, body, log }) => {
      const saved = await editor.save(params.id, body);
      log.info({ kind: saved.kind, namespace: saved.namespace, name: saved.name }, 'Edit saved');
      return saved;
    },
  );
};
