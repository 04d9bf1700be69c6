import { capiFixtures, fleetOf, minutesAgo } from '@rollcall/providers/testing';
import { expect, test } from 'vitest';
import { measure, originalsOf } from './progress.ts';

const { cluster, condition, deployment, machine } = capiFixtures;

// Its counters always say that two are ready and up to date.
const poolOf = (...machines) =>
  fleetOf([...cluster(), ...deployment(), ...machines]).pool('shop-md');
const originals = originalsOf(poolOf(machine('a'), machine('b')));
const joining = (name) =>
  machine(name, {
    metadata: { creationTimestamp: minutesAgo(1) },
    status: { nodeRef: null, conditions: [] },
  });

test.each([
  ['nothing has happened', [machine('a'), machine('b')], 0, false],
  [
    'a surge is ready, but no original has gone',
    [machine('a'), machine('b'), machine('c')],
    0,
    false,
  ],
  [
    'the originals are gone, but a replacement is not ready',
    [machine('c'), joining('d')],
    1,
    false,
  ],
  ['the originals are gone, but the pool is short', [machine('c')], 1, false],
  [
    'a newcomer is itself outdated',
    [machine('c'), machine('d', { spec: { version: 'v1.32.0' } })],
    1,
    false,
  ],
  [
    'a newcomer is being deleted',
    [machine('c'), machine('d', { metadata: { deletionTimestamp: minutesAgo(1) } })],
    1,
    false,
  ],
  ['every original has a ready replacement', [machine('c'), machine('d')], 2, true],
  [
    'a replacement reuses a name',
    [machine('a', { metadata: { uid: 'again' } }), machine('d')],
    2,
    true,
  ],
])('when %s', (_name, machines, replaced, isComplete) => {
  expect(measure(originals, poolOf(...machines))).toMatchObject({ replaced, isComplete });
});

test("names a blocked drain as the obstacle, but not an original's old trouble", () => {
  const draining = machine('a', {
    metadata: { deletionTimestamp: minutesAgo(14) },
    status: {
      conditions: [
        condition('Deleting', 'True', 14, {
          reason: 'DrainingNode',
          message: 'Pod cart-0 cannot be evicted',
        }),
      ],
    },
  });
  expect(measure(originals, poolOf(draining, machine('b'))).obstacle).toContain(
    'Pod cart-0 cannot be evicted',
  );
  const sick = machine('b', { status: { conditions: [condition('NodeReady', 'False')] } });
  expect(measure(originals, poolOf(machine('a'), sick)).obstacle).toBeNull();
});
