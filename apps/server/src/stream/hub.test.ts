import { PassThrough } from 'node:stream';
import { ManualClock } from '@rollcall/clock/manual';
import { expect, test, vi } from 'vitest';
import { StreamHub } from './hub.ts';

function setUp() {
  const state = {
    pools: [
      { id: 'a', size: 1 },
      { id: 'b', size: 1 },
    ],
  };
  const release = vi.fn();
  const topics = { rows: vi.fn(() => ({ ...state })), hold: vi.fn(() => release) };
  const hub = new StreamHub(topics, new ManualClock());
  const join = () => {
    const viewer = new PassThrough();
    hub.subscribe(['fleet'], viewer);
    return viewer;
  };
  return { state, topics, release, hub, join };
}

const drain = (viewer) => String(viewer.read() ?? '');

test('sends only the rows that changed, and nothing when none did', () => {
  const { state, hub, join } = setUp();
  const viewer = join();
  drain(viewer);
  state.pools = structuredClone(state.pools);
  hub.publish();
  expect(drain(viewer)).toBe('');

  state.pools = [{ id: 'a', size: 2 }];
  hub.publish();
  expect(drain(viewer)).toBe(
    'event: change\ndata: {"topic":"fleet","rows":{"pools":[{"id":"a","size":2}]},"removed":{"pools":["b"]}}\n\n',
  );
  expect(drain(join())).toContain(
    'event: snapshot\ndata: {"topic":"fleet","rows":{"pools":[{"id":"a","size":2}]}}',
  );
});

test('reads and holds a topic once however many view it, and lets go after the last', async () => {
  const { topics, release, hub, join } = setUp();
  const viewers = [join(), join(), join()];
  hub.publish();
  expect([topics.rows.mock.calls.length, topics.hold.mock.calls.length]).toEqual([2, 1]);
  for (const viewer of viewers) viewer.destroy();
  await expect.poll(() => release.mock.calls.length).toBe(1);
});

test('drops a viewer that stops reading, and keeps the others', () => {
  const { state, hub, join } = setUp();
  const [stalled, reading] = [join(), join()];
  for (let size = 0; size < 8; size++) {
    state.pools = [{ id: 'a', size, padding: 'x'.repeat(1024 * 1024) }];
    hub.publish();
    while (drain(reading) !== '');
  }
  expect([stalled.destroyed, reading.destroyed]).toEqual([true, false]);
});
