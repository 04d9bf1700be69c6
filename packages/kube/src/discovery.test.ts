import { expect, test } from 'vitest';
import { discover } from './discovery.ts';
import { startScriptedServer } from './testing/scripted-server.ts';

test('a group that cannot be read is unknown, and one that has just gone is absent', async () => {
  const { client, next } = await startScriptedServer();
  const statuses = { fine: 200, broken: 503, gone: 404 };
  const names = Object.keys(statuses);
  const found = discover(
    client,
    names.map((group) => ({ group, kind: 'Pool', versions: ['v1'] })),
  );
  const groups = names.map((name) => ({ name, versions: [{ version: 'v1' }] }));
  (await next()).response.end('ok');
  (await next()).reply(200, { groups });
  for (const _ of names) {
    const exchange = await next();
    const resources = ['pools/status', 'pools'].map((name) => ({
      name,
      kind: 'Pool',
      namespaced: true,
    }));
    exchange.reply(statuses[exchange.path.split('/')[2]], { resources });
  }
  const { resources, unreadableGroups } = await found;
  expect(resources).toEqual([
    { group: 'fine', version: 'v1', kind: 'Pool', plural: 'pools', namespaced: true },
  ]);
  expect([...unreadableGroups.keys()]).toEqual(['broken']);
});

test('some other JSON service is not taken for an empty cluster', async () => {
  const { client, next } = await startScriptedServer();
  const found = discover(client, []);
  (await next()).reply(404, {});
  (await next()).reply(200, { hello: 'world' });
  await expect(found).rejects.toThrow('not a Kubernetes API server');
});

test('a server that is still starting is not taken for an empty cluster', async () => {
  const { client, next } = await startScriptedServer();
  const found = discover(client, []);
  const exchange = await next();
  expect(exchange.path).toBe('/readyz');
  exchange.response.writeHead(500).end('[-]poststarthook/crd-informer-synced failed');
  await expect(found).rejects.toThrow('not ready yet');
});
