import { ManualClock } from '@rollcall/clock/manual';
import { pino } from 'pino';
import { expect, onTestFinished, test } from 'vitest';
import { RecordStore } from './record-store.ts';

const typeNamed = (name) => ({ name, format: 1, read: ({ count }) => ({ readAs: name, count }) });
const ROLL = typeNamed('roll');
const ROLL_POOL = typeNamed('roll-pool');

/** Objects in memory, with no watch: the mirror holds only this store's own writes. */
function open() {
  const objects = new Map();
  const write = async (_resource, draft) => objects.set(draft.metadata.name, draft) && draft;
  const namespace = {
    client: {},
    explain: (error) => error,
    get: async (_resource, name) => objects.get(name),
    create: write,
    update: write,
  };
  const records = new RecordStore(namespace, new ManualClock(), pino({ level: 'silent' }));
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
