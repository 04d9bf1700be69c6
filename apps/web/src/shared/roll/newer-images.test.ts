import { expect, test } from 'vitest';
import { newerImageVersions } from './newer-images.ts';

const pools = ['ubuntu 2026.9.1', 'ubuntu 2026.10.4', 'ubuntu 2026.11.2', 'flatcar 4000.1'].map(
  (image, place) => ({ id: String(place), running: { images: [image], versions: [], sizes: [] } }),
);

test.each([
  [['0'], ['2026.11.2', '2026.10.4']],
  [['1', '2'], ['2026.11.2']],
  [['2'], []],
  [['0', '3'], []],
])('pools %j could move to %j', (chosen, versions) => {
  expect(newerImageVersions(chosen, pools)).toEqual(versions);
});
