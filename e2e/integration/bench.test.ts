import { BUNDLE } from '@rollcall/launcher/checkout';
import { expect, test } from 'vitest';
import { FIGURES, runBench } from '../bench/run.ts';

// Timings on a busy machine mean nothing, so only counts are held to their targets.
test('every benchmark runs, on a tiny fleet', async () => {
  const lines = [];
  const rows = await runBench({
    entry: BUNDLE,
    sizes: [2],
    only: Object.keys(FIGURES),
    effort: {
      repeats: 1,
      minuteSeconds: 1,
      latencyViewers: 2,
      crowd: 5,
      largePool: 20,
      changes: 200,
      azureMinutes: 2,
      endedRolls: 60,
    },
    print: (line) => lines.push(line),
  });
  expect(rows.filter(({ value }) => !Number.isFinite(value))).toEqual([]);
  expect(lines).toHaveLength(rows.length + 1);

  const row = (label) => rows.find((one) => one.label.startsWith(label));
  for (const label of [
    'Lists',
    'Script before the editor',
    "The fleet page's data",
    'Sent again',
  ]) {
    expect(row(label).value, label).toBeGreaterThan(0);
    expect(row(label).value, label).toBeLessThanOrEqual(row(label).limit);
  }
  expect(row('5 signed-in users, settled: users who lost rows').value).toBe(0);
  expect(row('5 signed-in users after a restart: reviews').value).toBeGreaterThan(0);
  expect(row('Azure: scale sets unread')).toMatchObject({ value: 0, baseline: ['in all', 4] });
});
