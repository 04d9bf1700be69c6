import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { resourcePath } from './resource.ts';

const nodes = { group: '', version: 'v1', kind: 'Node', plural: 'nodes', namespaced: false };
const pools = { group: 'a.io', version: 'v2', kind: 'Pool', plural: 'pools', namespaced: true };

test('paths follow the group and the scope', () => {
  expect(resourcePath(nodes, 'ignored', 'n1')).toBe('/api/v1/nodes/n1');
  expect(resourcePath(pools)).toBe('/apis/a.io/v2/pools');
  expect(resourcePath(pools, 'ns', 'p', 'scale')).toBe('/apis/a.io/v2/namespaces/ns/pools/p/scale');
});

test.each(['', '.', '..'])('the name "%s" is refused', (name) => {
  expect(() => resourcePath(pools, 'ns', name)).toThrow('not a valid Kubernetes name');
});

test('no name or namespace can leave its own segment', async () => {
  const name = fc
    .string({ unit: fc.constantFrom('/', '.', '%2e', '?', '#', '\\', ' ', 'é', 'a'), minLength: 1 })
    .filter((text) => text !== '.' && text !== '..');
  const property = fc.property(name, name, (namespace, pool) => {
    const { pathname } = new URL(resourcePath(pools, namespace, pool), 'https://127.0.0.1');
    const segments = pathname.split('/').slice(4).map(decodeURIComponent);
    expect(segments).toEqual(['namespaces', namespace, 'pools', pool]);
  });
  await fc.assert(property, { seed: 20261201 });
});
