import { PoolImpact } from '@rollcall/model';
import { kindOf, mapScalars, setField } from '@rollcall/providers';
import { editOf, trim } from '@rollcall/providers/testing';
import { fleetObjects } from '@rollcall/sandbox';
import * as fc from 'fast-check';
import { Compile } from 'typebox/compile';
import { expect, test } from 'vitest';

const HALF_TYPED = [
  undefined,
  null,
  '',
  'v1',
  '5%',
  -1,
  1.5,
  1e21,
  true,
  [],
  [null],
  [{}],
  {},
  { toString: 1, valueOf: 1 },
];

const objects = fleetObjects();
const targets = objects.filter(
  (raw) =>
    raw.apiVersion.includes('cluster.x-k8s.io') &&
    !/^(Byo|K8sInstaller|BootstrapKubeconfig)/.test(raw.kind) &&
    kindOf(trim(raw)?.type),
);
const poolImpact = Compile(PoolImpact);

/** Every field of the spec, and every map and list above one. */
function fieldsOf({ spec }) {
  const paths = new Map([['spec', ['spec']]]);
  const collect = (_value, path) =>
    path.forEach((_step, index) =>
      paths.set(path.slice(0, index + 1).join(), path.slice(0, index + 1)),
    );
  mapScalars(spec, collect, ['spec']);
  return [...paths.values()];
}

test.each([...new Set(targets.map(({ kind }) => kind))])(
  'no rule throws, or gives a figure that the API cannot send, for a half-typed %s',
  async (kind) => {
    const edits = fc.constantFrom(...targets.filter((raw) => raw.kind === kind)).chain((target) => {
      const spoilt = fc.tuple(fc.constantFrom(...fieldsOf(target)), fc.constantFrom(...HALF_TYPED));
      return fc.tuple(fc.constant(target), fc.array(spoilt, { minLength: 1, maxLength: 8 }));
    });
    await fc.assert(
      fc.property(edits, ([target, fields]) => {
        const near = objects.filter(
          ({ metadata }) => metadata.namespace === target.metadata.namespace,
        );
        const { pools } = editOf(near, target, (copy) => {
          // Deepest first, and a list keeps no holes, so that the result is JSON.
          for (const [path, value] of fields.toSorted(([a], [b]) => b.length - a.length))
            setField(
              copy,
              path,
              structuredClone(typeof path.at(-1) === 'number' ? (value ?? null) : value),
            );
        });
        for (const { pool: _pool, ...pool } of pools)
          expect([...poolImpact.Errors(pool)]).toEqual([]);
      }),
      { seed: 7655, numRuns: 15, endOnFailure: true },
    );
  },
);
