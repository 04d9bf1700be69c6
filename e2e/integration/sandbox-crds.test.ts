import { beforeAll, describe, expect, it } from 'vitest';
import { readCrds } from '../../apps/sandbox/src/control-plane/read-crds.ts';
import { SIMULATIONS } from '../../apps/sandbox/src/simulations.ts';
import { hasUpstream, upstreamPath } from '../support/upstream.ts';

const REAL_SETS = ['capi-v1beta2', 'capz-v1beta1', 'byoh', 'gardener', 'spot'];
const ours = SIMULATIONS.flatMap(({ crds }) => crds).map((crd): [string, any] => [
  crd.metadata.name,
  crd,
]);

function* walk(
  schema: any,
  real: any,
  path = '',
): Generator<{ path: string; schema: any; real: any }> {
  yield { path, schema, real };
  for (const [name, child] of Object.entries(schema.properties ?? {})) {
    yield* walk(child, real?.properties?.[name], `${path}.${name}`);
  }
  if (schema.items) yield* walk(schema.items, real?.items, `${path}[]`);
  if (schema.additionalProperties)
    yield* walk(schema.additionalProperties, real?.additionalProperties, `${path}{}`);
}

it.each(ours)('%s describes every field of its spec', (_name, crd) => {
  // A MachineClass has its fields at the top.
  const { metadata: _, ...top } = crd.spec.versions[0].schema.openAPIV3Schema.properties;
  const fields = [...walk(top.spec ?? { properties: top }, undefined)];
  expect(
    fields
      .filter(({ path, schema }) => /\w$/.test(path) && !schema.description)
      .map(({ path }) => path),
  ).toEqual([]);
});

describe.skipIf(!hasUpstream)('conformance with the real CRDs', () => {
  let realCrds: any[];
  beforeAll(async () => {
    realCrds = await readCrds(REAL_SETS.map((set) => upstreamPath('crds', set)));
  });

  // A garden's kinds are aggregated, so they have no real CRDs.
  it.each(ours.filter(([name]) => !name.endsWith('.core.gardener.cloud')))('%s', (name, crd) => {
    const realCrd = realCrds.find(({ metadata }) => metadata.name === name);
    const [version] = crd.spec.versions;
    const realVersion = realCrd.spec.versions.find((entry: any) => entry.name === version.name);
    const identity = ({ spec }: any) => [
      spec.scope,
      spec.names.kind,
      spec.names.plural,
      spec.names.shortNames,
      spec.names.categories?.includes('cluster-api') ?? false,
    ];
    expect(identity(crd)).toEqual(identity(realCrd));
    expect(realVersion.subresources ?? {}).toMatchObject(version.subresources);
    expect(version.subresources.scale).toEqual(realVersion.subresources?.scale);

    const shape = (schema: any) =>
      schema && {
        type: schema.type,
        intOrString: schema['x-kubernetes-int-or-string'],
        enum: schema.enum?.toSorted(),
        isTime: schema.format === 'date-time',
        required: schema.required?.toSorted(),
      };
    const fields = [...walk(version.schema.openAPIV3Schema, realVersion.schema.openAPIV3Schema)];
    for (const { path, schema, real } of fields.slice(1)) {
      expect.soft(shape(schema), path).toEqual(shape(real));
    }
    const paths = fields.map(({ path }) => path);
    for (const { jsonPath } of version.additionalPrinterColumns) {
      expect(paths).toContain(jsonPath.replace(/\[.*/, '').replace(/^(\.metadata).*/, '$1'));
    }
  });
});
