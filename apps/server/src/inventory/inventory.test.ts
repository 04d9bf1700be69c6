import { describe, expect, test } from 'vitest';
import { listInstances, SORT_KEYS } from './instances.ts';
import { auditRows, summariseVersions } from './versions.ts';

const NOW = Date.UTC(2026, 11, 1);
const DAY = 86_400_000;
const TERMS = { now: NOW, supportAsOf: null, maxNodeAgeDays: 30 };
const SUPPORT = { state: 'ended', version: '1.32.9', calendar: 'aks', endsAt: 'then', lts: false };

function node(name, days, image = 'ubuntu 2026.11.2', health = 'healthy') {
  const [imageName = null, imageVersion = null] = image?.split(' ') ?? [];
  return {
    id: `id-${name}`,
    name,
    health,
    summary: null,
    zone: null,
    addresses: [],
    createdAt: days === null ? null : new Date(NOW - days * DAY).toISOString(),
    machine: { version: 'v1.32.9' },
    node: { name, version: null },
    vm: { image: imageName, imageVersion, size: image && 'Standard_D4s_v5' },
  };
}

/** Each cluster has one pool, unless it has no nodes. */
function fleetOf(given) {
  const clusters = Object.keys(given).map((name) => ({
    id: name,
    name,
    environment: name,
    labels: {},
    providerLabel: 'CAPZ',
    version: 'v1.32.9',
    support: SUPPORT,
    staleSince: null,
  }));
  const pools = Object.entries(given)
    .filter(([, { nodes }]) => nodes)
    .map(([name, { nodes, ...fields }]) => ({
      id: `${name}-pool`,
      name: 'apps',
      clusterId: name,
      clusterName: name,
      providerLabel: 'CAPZ',
      image: null,
      newestImage: null,
      running: {
        versions: ['v1.32.9'],
        images: [
          ...new Set(nodes.flatMap(({ vm }) => (vm.image ? `${vm.image} ${vm.imageVersion}` : []))),
        ],
      },
      nodes,
      ...fields,
    }));
  return {
    clusters: () => clusters,
    pools: () => pools,
    clusterRow: (id) => clusters.find((one) => one.id === id),
    instancesOf: (id) => pools.find((one) => one.id === id).nodes,
    poolRows(id) {
      const row = pools.find((one) => one.id === id);
      return { row, instances: row.nodes, witnesses: { machine: {}, vm: {} } };
    },
  };
}

const namesIn = ({ items }) => items.map(({ instance }) => instance.name);

describe('the list of instances', () => {
  const small = fleetOf({
    prod: { nodes: [node('n10', 30), node('n9', 31), node('lost', null, null, 'unknown')] },
    dev: { nodes: [node('d', 2, 'ubuntu 2026.9.1', 'failed')] },
  });
  const list = (query) => listInstances(small, query, 100, NOW);

  test.each([
    [{}, ['d', 'lost', 'n9', 'n10']],
    [{ sort: 'age' }, ['d', 'n10', 'n9', 'lost']],
    [{ sort: '-age' }, ['n9', 'n10', 'd', 'lost']],
    [{ sort: '-image' }, ['n9', 'n10', 'd', 'lost']],
    [{ q: 'age:>30d' }, ['n9']],
    [{ q: 'age:<720h env:prod' }, ['n10']],
    [{ q: 'image:="ubuntu 2026.9.1"' }, ['d']],
    [{ q: 'ubuntu 2026.11.2 size:=D4s_v5' }, ['n9', 'n10']],
    [{ health: 'failed' }, ['d']],
  ])('%j gives %j', (query, names) => {
    expect(namesIn(list(query))).toEqual(names);
  });

  test('it says what it could not judge, and counts every health whichever is chosen', () => {
    expect(list({ q: '-image:2026.9,flatcar', health: 'failed' })).toMatchObject({
      total: 0,
      healths: { healthy: 2, failed: 0 },
      unmatched: ['image:flatcar'],
      undecided: { count: 1, fields: ['image'] },
    });
  });

  test.each([
    [{ q: 'age:30' }, /“age:” takes a value such as >30d/],
    [{ q: 'tema:web' }, /no field “tema”/],
    [{ sort: 'constructor' }, /"sort" must be one of health, name/],
    [{ after: 'nonsense' }, /"after" must be/],
    [{ sort: 'age', after: listInstances(small, {}, 1, NOW).next }, /in the same order/],
  ])('%j is refused', (query, message) => {
    expect(() => list(query)).toThrow(message);
  });

  const many = () =>
    Array.from({ length: 101 }, (_none, n) =>
      node(
        `n${(n * 37) % 101}`,
        n % 9 ? n % 7 : null,
        `ubuntu 1.${n % 11}`,
        n % 5 ? 'healthy' : 'failed',
      ),
    );

  test.each(SORT_KEYS.flatMap((key) => [key, `-${key}`]))(
    'pages by %s add up to the whole list, though those already seen are removed',
    (sort) => {
      let nodes = many();
      const whole = namesIn(listInstances(fleetOf({ prod: { nodes } }), { sort }, Infinity, NOW));
      const seen = [];
      for (let after; after !== null;) {
        const page = listInstances(fleetOf({ prod: { nodes } }), { sort, after }, 7, NOW);
        seen.push(...namesIn(page));
        nodes = nodes.filter(({ name }) => name !== seen.at(-1));
        after = page.next;
      }
      expect(seen).toHaveLength(101);
      expect(seen).toEqual(whole);
    },
  );
});

describe('versions', () => {
  const fleet = fleetOf({
    prod: {
      nodes: [
        node('a', 30),
        node('b', 30.1),
        node('c', 400, 'Ubuntu 2026.11.2'),
        node('e', null, null),
      ],
    },
    dev: { nodes: [node('f', 0, 'ubuntu 2026.12.3')] },
    aks: {
      image: 'gen2 · 202611.09.0',
      newestImage: '202612.06.0',
      nodes: [
        node('g', 1, 'gen2 202611.09.0'),
        node('h', 1, 'gen2 202612.06.0'),
        node('i', 1, 'mariner 1.0'),
      ],
    },
    empty: {},
  });

  test('the nodes that are over the policy are those that the list finds', () => {
    const { ages } = summariseVersions(fleet, 'prod', TERMS);
    expect(ages).toMatchObject({ within: 1, over: 2, unknown: 1 });
    expect(ages.buckets.map(({ nodes }) => nodes)).toEqual([0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1]);
    expect(listInstances(fleet, { q: 'cluster:prod age:>30d' }, 100, NOW).total).toBe(2);
  });

  test('an image is current only on its owner’s word, and outdated also on the fleet’s', () => {
    const { images, nodesOfUnknownImage } = summariseVersions(fleet, '', TERMS);
    expect(
      images.map((one) => [one.image, one.state, one.newest, one.isOffered, one.nodes]),
    ).toEqual([
      ['ubuntu 2026.11.2', 'outdated', '2026.12.3', false, 3],
      ['gen2 202611.09.0', 'outdated', '202612.06.0', true, 1],
      ['ubuntu 2026.12.3', 'unknown', null, false, 1],
      ['mariner 1.0', 'unknown', null, false, 1],
      ['gen2 202612.06.0', 'current', null, false, 1],
    ]);
    expect(nodesOfUnknownImage).toBe(1);
  });

  test('the audit has a row for each pool, and for a cluster that has none', () => {
    expect(auditRows(fleet, 'env:prod,empty', TERMS)).toMatchObject([
      { cluster: 'empty', pool: null, nodes: 0, support: 'ended' },
      {
        asOf: '2026-12-01T00:00:00.000Z',
        cluster: 'prod',
        pool: 'apps',
        calendarAsOf: expect.stringMatching(/^20\d\d-/),
        oldestImageDate: '2026-11-02',
        oldestNodeCreatedAt: new Date(NOW - 400 * DAY).toISOString(),
        nodes: 4,
        nodesOverAge: 2,
        nodesOfUnknownAge: 1,
        nodesOfUnknownImage: 1,
      },
    ]);
  });
});

test("nodes sort by the name that the page shows, which is the Node's", () => {
  const nodes = [{ ...node('machine-a', 1), node: { name: 'vm-z' } }, node('machine-b', 1)];
  const { items } = listInstances(fleetOf({ prod: { nodes } }), { sort: 'name' }, 10, NOW);
  expect(items.map(({ instance }) => instance.name)).toEqual(['machine-b', 'machine-a']);
});

test('an image is not outdated by the one for another Kubernetes version', () => {
  const at = (version) => ({ version, nodes: [node(version, 1, `capi-ubun2-2404 ${version}`)] });
  const { images } = summariseVersions(fleetOf({ a: at('1.33.5'), b: at('1.34.2') }), '', TERMS);
  expect(images.map(({ state }) => state)).toEqual(['unknown', 'unknown']);
});
