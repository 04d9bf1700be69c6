import { setImmediate as settle } from 'node:timers/promises';
import { ManualClock } from '@rollcall/clock/manual';
import { pino } from 'pino';
import { expect, test } from 'vitest';
import { Presence } from './presence.ts';

/** Leases in memory, and replicas whose way to them can be cut. */
function cluster() {
  const clock = new ManualClock();
  const leases = new Map();
  let version = 0;
  const write = (_resource, { metadata: { name }, spec }) =>
    leases.set(name, { metadata: { name, resourceVersion: String(++version) }, spec }).get(name);
  function start(expected) {
    const replica = { isCut: false, counts: [] };
    const call =
      (answer) =>
      async (...args) => {
        if (replica.isCut) throw new Error('No route.');
        return answer(...args);
      };
    const namespace = {
      name: 'rollcall',
      client: { request: call(() => ({ body: { items: [...leases.values()] } })) },
      get: call((_resource, name) => leases.get(name)),
      create: call(write),
      update: call(write),
      delete: call((_resource, { metadata }) => leases.delete(metadata.name)),
    };
    const onCount = (count) => replica.counts.push(count);
    new Presence({ namespace, expected, onCount, clock, log: pino({ level: 'silent' }) });
    return replica;
  }
  const pass = async (seconds) => {
    await settle();
    await clock.advance(seconds * 1000);
  };
  return { leases, start, pass };
}

test('a replica that stops renewing is dropped with its Lease, but never below the expected count', async () => {
  const { leases, start, pass } = cluster();
  leases.set('roll-1', { metadata: { name: 'roll-1', resourceVersion: '0' } });
  const [first, second, third] = [start(2), start(2), start(2)];
  await pass(60);
  expect(first.counts.at(-1)).toBe(3);
  second.isCut = third.isCut = true;
  await pass(25);
  expect(first.counts.at(-1)).toBe(3);
  await pass(15);
  expect(first.counts.at(-1)).toBe(2);
  expect([...leases.keys()]).toEqual(['roll-1', expect.stringMatching(/^replica-/)]);
});

test('one that cannot count starts from the expected number, and keeps the last that it knew', async () => {
  const { start, pass } = cluster();
  const [first] = [start(2), start(2), start(2)];
  expect(first.counts).toEqual([2]);
  await pass(5);
  first.isCut = true;
  await pass(120);
  expect(first.counts.at(-1)).toBe(3);
});
