import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readEvents, readList } from './framing.ts';

const SEEDED = { seed: 20261201, numRuns: 200 };
const awkwardText = fc.string({
  unit: fc.constantFrom('"', '\\', '{', '}', '[', ']', ',', '\n', 'é', '🙂', 'a'),
});
const object = fc.dictionary(awkwardText, fc.oneof(awkwardText, fc.jsonValue({ maxDepth: 3 })), {
  maxKeys: 4,
});
const objects = fc.array(object, { maxLength: 5 });
const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });

function chunked(text: string | Buffer, sizes: number[]) {
  const bytes = Buffer.from(text);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1)!.length) {
    chunks.push(bytes.subarray(at, at + sizes[chunks.length % sizes.length]));
  }
  return Readable.from(chunks);
}

test('events come out whole under any chunking', async () => {
  const property = fc.asyncProperty(objects, chunkSizes, async (events, sizes) => {
    const lines = events.map((event) => `${JSON.stringify(event)}\n`).join('');
    const read = await Array.fromAsync(readEvents(chunked(lines, sizes)));
    expect(JSON.stringify(read)).toBe(JSON.stringify(events));
  });
  await fc.assert(property, SEEDED);
});

test('a stream that ends inside an event throws without quoting it', async () => {
  const events = readEvents(chunked('{"a":1}\n\n{"token":"hunter2', [5]));
  expect((await events.next()).value).toEqual({ a: 1 });
  await expect(events.next()).rejects.toThrow(/^The API server sent broken or incomplete JSON.$/);
});

test("a list's items and metadata come out under any chunking, order and indentation", async () => {
  const property = fc.asyncProperty(
    objects,
    object,
    fc.boolean(),
    fc.constantFrom(0, 2),
    chunkSizes,
    async (items, metadata, itemsFirst, indent, sizes) => {
      const list = itemsFirst ? { items, metadata } : { metadata, items };
      const read: unknown[] = [];
      const chunks = chunked(JSON.stringify(list, null, indent), sizes);
      const rest: any = await readList(chunks, (item) => read.push(item));
      expect(JSON.stringify([read, rest.metadata])).toBe(JSON.stringify([items, metadata]));
    },
  );
  await fc.assert(property, SEEDED);
});

test('a list cut anywhere throws', async () => {
  const property = fc.asyncProperty(objects, fc.nat(), chunkSizes, async (items, cut, sizes) => {
    const bytes = Buffer.from(JSON.stringify({ metadata: { resourceVersion: '1' }, items }));
    const chunks = chunked(bytes.subarray(0, cut % bytes.length), sizes);
    await expect(readList(chunks, () => {})).rejects.toThrow('incomplete');
  });
  await fc.assert(property, SEEDED);
});
