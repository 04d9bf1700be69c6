import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { startScriptedServer } from './testing/scripted-server.ts';

test("a write carries its body and query, and returns warnings and the server's time", async () => {
  const { client, next } = await startScriptedServer();
  const query = { dryRun: 'All', unset: undefined };
  const answer = client.request({ method: 'PATCH', path: '/pool', query, body: { a: 1 } });
  const exchange = await next();
  expect(exchange.request.url).toBe('/pool?dryRun=All');
  expect(exchange.request.headers['content-type']).toBe('application/merge-patch+json');
  expect(await json(exchange.request)).toEqual({ a: 1 });
  const warning = ['299 - "say \\"no\\", twice"', '299 - "b", 299 - "c"'];
  exchange.reply(200, { ok: true }, { warning, date: 'Tue, 01 Dec 2026 00:00:07 GMT' });
  expect(await answer).toEqual({
    body: { ok: true },
    warnings: ['say "no", twice', 'b', 'c'],
    serverTime: Date.UTC(2026, 11, 1, 0, 0, 7),
  });
});

test('a refusal keeps its status, reason and causes', async () => {
  const { client, next } = await startScriptedServer();
  const answer = client.request({ path: '/pool' });
  const causes = [{ field: 'spec.replicas' }];
  (await next()).reply(422, { reason: 'Invalid', message: 'No.', details: { causes } });
  await expect(answer).rejects.toMatchObject({
    status: 422,
    reason: 'Invalid',
    message: 'No.',
    causes,
  });
});

test('an answer that is not JSON says so', async () => {
  const { client, next } = await startScriptedServer();
  const answer = client.request({ path: '/apis' });
  (await next()).response.end('<html>Sign in</html>');
  await expect(answer).rejects.toThrow('Is this a Kubernetes API server?');
});

test('a request that gets no answer is given up', async () => {
  const { client, clock, next } = await startScriptedServer();
  const answer = client.request({ path: '/apis' }).catch(String);
  await next();
  await clock.advance(20_000);
  expect(await answer).toContain('sent nothing for 20 seconds');
});

test('requests share a connection, and leave no timer behind', async () => {
  const { client, clock, next } = await startScriptedServer();
  const ports = new Set();
  for (let count = 0; count < 6; count++) {
    const answer = client.request({ path: '/apis' });
    const exchange = await next();
    ports.add(exchange.request.socket.remotePort);
    exchange.reply(200, {});
    await answer;
  }
  expect(ports.size).toBeLessThanOrEqual(2);
  expect(clock.pendingDelays()).toEqual([]);
});

test('closing ends requests under way, and refuses new ones', async () => {
  const { client, clock, next } = await startScriptedServer();
  const answer = client.request({ path: '/apis' }).catch(String);
  await next();
  await client.close();
  expect(await answer).toContain('The client is closed.');
  await expect(client.request({ path: '/apis' })).rejects.toThrow('The client is closed.');
  expect(clock.pendingDelays()).toEqual([]);
});
