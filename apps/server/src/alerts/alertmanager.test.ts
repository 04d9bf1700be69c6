import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { systemClock } from '@rollcall/clock';
import { ManualClock } from '@rollcall/clock/manual';
import { expect, onTestFinished, test } from 'vitest';
import { keyOf } from './alert.ts';
import { Alertmanager } from './alertmanager.ts';

const SOON = { timeout: 5000 };
const SILENCE = Symbol('It never answers.');
const alertOf = (subject, evidence = '') => ({
  labels: { alertname: 'RollcallVmStopped', subject },
  annotations: { evidence },
  generatorURL: 'http://127.0.0.1:1/findings',
});

/** `answer` stands for a proxy in front of it, and gives a status and a body, SILENCE, or nothing to pass. */
async function behind(answer, alerts = [alertOf('a')], clock = systemClock) {
  const [received, inherited] = [new Set(), []];
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const own = answer(request.method, body);
      if (own === SILENCE) return undefined;
      if (own) return response.writeHead(own[0]).end(own[1]);
      for (const { labels } of JSON.parse(body || '[]')) received.add(labels.subject);
      response.end(body ? '' : '[]');
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const manager = new Alertmanager(`http://127.0.0.1:${server.address().port}`, clock);
  const stop = new AbortController();
  const running = manager.run(
    () => new Map(alerts.map((alert) => [keyOf(alert), alert])),
    (left) => (inherited.push(...left), []),
    stop.signal,
  );
  onTestFinished(async () => {
    stop.abort();
    await running;
    server.close().closeAllConnections();
  });
  return { manager, received, inherited };
}

test.each([
  [502, ''],
  [200, '<html>'],
  [200, '{}'],
])('alerts are sent though the list of them answers %i %s', async (...answer) => {
  const { received } = await behind((method) => method === 'GET' && answer);
  await expect.poll(() => [...received], SOON).toEqual(['a']);
});

test('what is no alert of ours is not inherited', async () => {
  const list = JSON.stringify([null, {}, { labels: {}, annotations: {} }, alertOf('b')]);
  const { received, inherited } = await behind((method) => method === 'GET' && [200, list]);
  await expect.poll(() => [...received], SOON).toEqual(['a']);
  expect(inherited).toEqual([alertOf('b')]);
});

test("a proxy's sign-in page is not taken for delivery", async () => {
  const { manager } = await behind((method) => method === 'POST' && [200, '<html>Sign in']);
  await expect.poll(() => manager.source().state, SOON).toBe('failed');
});

test("an outage's alerts pass nginx's default limit of a megabyte", async () => {
  const alerts = Array.from({ length: 600 }, (_, n) => alertOf(`n${n}`, 'x'.repeat(2000)));
  const { received } = await behind((_method, body) => body.length > 2 ** 20 && [413], alerts);
  await expect.poll(() => received.size, SOON).toBe(600);
});

test('a list that is never answered keeps no alert waiting', async () => {
  const stopped = new ManualClock(0);
  const { received } = await behind((method) => method === 'GET' && SILENCE, undefined, stopped);
  await expect.poll(() => [...received], SOON).toEqual(['a']);
});

test('one that never answers is failing after ten seconds, and is told everything later', async () => {
  const clock = new ManualClock(0);
  let [isHung, requests] = [true, 0];
  const { manager, received } = await behind(
    () => ++requests && isHung && SILENCE,
    undefined,
    clock,
  );
  await expect.poll(() => requests, SOON).toBe(1);
  await clock.advance(10_000);
  await expect
    .poll(() => manager.source(), SOON)
    .toMatchObject({
      state: 'failed',
      message: 'Alerts cannot be sent: it did not answer in 10 s.',
    });

  isHung = false;
  await expect.poll(() => clock.advance(100).then(() => manager.source().state), SOON).toBe('live');
  expect([...received]).toEqual(['a']);
});
