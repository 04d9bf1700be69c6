import {
  clusterDetail,
  kindOf,
  KINDS,
  maskSecrets,
  poolDetail,
  toWholeObject,
  typeOf,
} from '@rollcall/providers';
import { fleetOf, inventoryOf, reading, trim } from '@rollcall/providers/testing';
import {
  Cluster,
  ClusterDetail,
  Finding,
  Host,
  Instance,
  Pool,
  PoolDetail,
  Section,
} from '@rollcall/model';
import { fleetObjects } from '@rollcall/sandbox';
import * as fc from 'fast-check';
import { Compile } from 'typebox/compile';
import { expect, test } from 'vitest';
import { manifestsIn, readManifest } from '../support/manifests.ts';
import { hasUpstream } from '../support/upstream.ts';

const SPOILERS = [
  undefined,
  undefined,
  null,
  null,
  '',
  'newer',
  -1,
  1.5,
  true,
  [],
  [null],
  {},
  { newer: 1 },
];

const validators = new Map(
  [Cluster, ClusterDetail, Finding, Host, Instance, Pool, PoolDetail, Section].map((schema) => [
    schema,
    Compile(schema),
  ]),
);

function assertFits(schema, rows) {
  const validator = validators.get(schema);
  for (const row of JSON.parse(JSON.stringify(rows))) {
    if (!validator.Check(row))
      expect({ row, errors: [...validator.Errors(row)] }).toEqual({ row, errors: [] });
  }
}

/** Drops, nulls or retypes about one field in `odds`, sparing what names the object. */
function spoil(object, random, odds) {
  const walk = (value) => {
    if (random.next().value % odds === 0) return SPOILERS[random.next().value % SPOILERS.length];
    if (Array.isArray(value)) return value.map(walk);
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, walk(field)]));
  };
  const { apiVersion, kind, metadata, ...rest } = object;
  const { name, namespace } = metadata;
  const fields = Object.fromEntries(Object.entries(rest).map(([key, field]) => [key, walk(field)]));
  return JSON.parse(
    JSON.stringify({
      ...fields,
      apiVersion,
      kind,
      metadata: { ...Object(walk(metadata)), name, namespace },
    }),
  );
}

function* numbers(seed) {
  for (let state = seed; ;) yield (state = (Math.imul(state, 1_103_515_245) + 12_345) >>> 0) >>> 8;
}

function readEverything(objects, connected) {
  const clouds = { azure: () => inventoryOf({}), ocean: () => reading({ nodes: [], rolls: [] }) };
  const fleet = fleetOf(objects, { now: Date.now(), ...(connected && clouds) });
  assertFits(Cluster, fleet.clusters);
  assertFits(Pool, fleet.pools);
  assertFits(Finding, fleet.findings);
  assertFits(Host, fleet.hosts);
  for (const cluster of fleet.projected) {
    assertFits(ClusterDetail, [clusterDetail(cluster)]);
    assertFits(
      PoolDetail,
      cluster.pools.map((pool) => poolDetail(cluster, pool)),
    );
    assertFits(
      Instance,
      cluster.pools.flatMap(({ instances }) => instances),
    );
    for (const { draft } of cluster.pools)
      draft.roll.plan?.({ object: draft.object, serverTime: Date.now() });
  }
  for (const raw of objects) {
    const kind = kindOf(trim(raw)?.type);
    const whole =
      kind && toWholeObject(maskSecrets(kind, raw), kind, { sourceId: 'main', server: 'main' });
    assertFits(Section, (kind?.describe?.(whole, fleet.view) ?? []).filter(Boolean));
  }
  return fleet;
}

const sandbox = fleetObjects();
const upstream = hasUpstream
  ? ['capi', 'gardener', 'byoh', 'spot']
      .flatMap(manifestsIn)
      .filter((path) => !path.includes('openapi'))
  : [];
const spoiling = [fc.integer({ min: 1 }), fc.constantFrom(4, 20, 100), fc.boolean()];

test('every watched kind has a summary', () => {
  expect(KINDS.filter((kind) => kind.describe === undefined).map(typeOf)).toEqual([]);
});

test("no provider throws, or breaks the API's schemas, when the sandbox's fields are dropped, nulled or retyped", async () => {
  const intact = readEverything(sandbox, false).clusters;
  expect(new Set(intact.map(({ provider }) => provider))).toEqual(
    new Set(['capz', 'aks', 'byoh', 'gardener', 'spot']),
  );
  await fc.assert(
    fc.property(...spoiling, (seed, odds, connected) => {
      const random = numbers(seed);
      const { clusters } = readEverything(
        sandbox.map((object) => spoil(object, random, odds)),
        connected,
      );
      expect(clusters.map(({ name }) => name)).toEqual(
        expect.arrayContaining(
          intact.filter(({ kind }) => kind === 'Cluster').map(({ name }) => name),
        ),
      );
    }),
    { seed: 7655, numRuns: 15, endOnFailure: true },
  );
});

test.skipIf(!hasUpstream)("nor when upstream's manifests are", async () => {
  const files = upstream.map((path) =>
    readManifest(path).filter((object) => object.metadata?.name),
  );
  await fc.assert(
    fc.property(...spoiling, (seed, odds, connected) => {
      const random = numbers(seed);
      for (const objects of files)
        readEverything(
          objects.map((object) => spoil(object, random, odds)),
          connected,
        );
    }),
    { seed: 7655, numRuns: 25, endOnFailure: true },
  );
});
