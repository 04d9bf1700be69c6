import { setImmediate as settle } from 'node:timers/promises';
import { ManualClock } from '@rollcall/clock/manual';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { RecordStore } from './record-store.ts';

const typeNamed = (name) => ({ name, format: 1, read: ({ count }) => ({ readAs: name, count }) });
const ROLL = typeNamed('roll');
const ROLL_POOL = typeNamed('roll-pool');

/** Objects in memory, with no watch: the mirror holds only this store's own writes. */
function open(clock = new ManualClock(), beforeUpdate = async () => {}) {
  const objects = new Map();
  const write = (draft) => {
    const stored = { ...draft, metadata: { ...draft.metadata, uid: draft.metadata.name } };
    objects.set(draft.metadata.name, stored);
    return stored;
  };
  const namespace = {
    client: {},
    explain: (error) => error,
    get: async (_resource, name) => objects.get(name),
    create: async (_resource, draft) =>
      objects.has(draft.metadata.name) ? undefined : write(draft),
    update: async (_resource, draft) => {
      await beforeUpdate();
      return write(draft);
    },
  };
  const records = new RecordStore(namespace, clock, pino({ level: 'silent' }));
  onTestFinished(() => records.close());
  return records;
}

test('a record is the same object until it is written again', async () => {
  const records = open();
  await records.create(ROLL, 'a', { count: 1 });
  const first = records.get(ROLL, 'a');
  expect(first).toMatchObject({ count: 1 });
  expect(records.all(ROLL)[0]).toBe(first);
  await records.update(ROLL, 'a', () => ({ count: 2 }));
  expect(records.get(ROLL, 'a')).toMatchObject({ count: 2 });
});

test('a record is not read as another type that would give it the same name', async () => {
  const records = open();
  await records.create(ROLL_POOL, 'a', { count: 1 });
  expect(records.get(ROLL, 'pool-a')).toBeUndefined();
  expect(await records.read(ROLL, 'pool-a')).toBeUndefined();
  expect(records.get(ROLL_POOL, 'a')).toEqual({ readAs: 'roll-pool', count: 1 });
});

test('the loser of a race for an id finds the mandate, though the winner stalls before binding it', async () => {
  const clock = new ManualClock();
  const stall = Promise.withResolvers();
  const records = open(clock, () => stall.promise);
  const mandate = { ...ROLL, isMandate: () => true };
  const winner = records.create(mandate, 'a', { count: 1 });
  await settle();
  const loser = records
    .create(mandate, 'a', { count: 2 })
    .then(async (isCreated) => [isCreated, await records.read(mandate, 'a')]);
  await settle();
  await clock.advance(10_000);
  stall.resolve();
  expect(await winner).toBe(true);
  expect(await loser).toEqual([false, { readAs: 'roll', count: 1 }]);
});
