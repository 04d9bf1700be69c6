import { expect, test } from 'vitest';
import { newerImageVersions } from './newer-images.ts';

const poolsOn = (...images: string[]) =>
  images.map((image, place) => ({
    id: String(place),
    running: { images: [image], versions: [], sizes: [] },
  }));
const pools = poolsOn('ubuntu 2026.9.1', 'ubuntu 2026.10.4', 'ubuntu 2026.11.2', 'flatcar 4000.1');

test.each([
  [['0'], ['2026.11.2', '2026.10.4']],
  [['1', '2'], ['2026.11.2']],
  [['2'], []],
  [['0', '3'], []],
])('pools %j could move to %j', (chosen, versions) => {
  expect(newerImageVersions(chosen, pools)).toEqual(versions);
});

test("the case of an image's name does not make it another image", () => {
  const varied = poolsOn('Ubuntu 1.1', 'ubuntu 1.1', 'ubuntu 1.2', 'UBUNTU 1.2');
  expect(newerImageVersions(['0'], varied)).toEqual(['1.2']);
  expect(newerImageVersions(['0', '1'], varied)).toEqual(['1.2']);
});

test('a version that is on offer counts, though it runs nowhere', () => {
  const offered = pools.map((pool) => ({ ...pool, newestImage: '2026.12.1' }));
  expect(newerImageVersions(['2'], offered)).toEqual(['2026.12.1']);
});

test('an image that runs at another Kubernetes version is not suggested', () => {
  const mixed = pools.map((pool) => ({ ...pool, version: pool.id === '2' ? '1.34.2' : '1.33.5' }));
  expect(newerImageVersions(['0'], mixed)).toEqual(['2026.10.4']);
});
