import { expect, test } from 'vitest';
import { ROLL_PROOF } from '../records/records.ts';
import { inventoryOf, REIMAGE_UNSEEN, UNLISTED } from './inventory.ts';
import { rowsOf, withListedVms } from './proof.ts';

test('a proof of format 1 still opens', () => {
  // Users' clusters hold records like this. Never regenerate it: add a format and a migration.
  const stored = {
    takenAt: '2026-12-01T12:00:00.000Z',
    places: [{ server: 'kube-system-uid', type: 'cluster.x-k8s.io/Machine', namespace: 'shop' }],
    rows: 'H4sIAAAAAAAAAz2NwQrCMBBE/yXnNiQpivTsxYseFA+KlNikGkiTkk0qKv67G2mFPey8GWbOb9LaBFEHUhO4+4EUZPDeTqrs1QQ2CtHAUUnYdfgLJpYlFyXjBy5qxvAoY+yECeMgStdqTEmUzqv5Hftfz9iXWZle3rKTrsnFNIOjDmC8myYoFzSvgnnl6B6LlQyqWa+gGRe58h8fOa0qmlnQUj1JHUPSBfEpKhk17nbSAgIDW/2YXecj9rpk7efyBV0Yti8NAQAA',
    format: 1,
  };
  expect(rowsOf(ROLL_PROOF.read(stored)!)).toMatchObject([
    { instance: 'a', imageVersion: '2026.12.1', isNew: true, asOf: stored.takenAt },
  ]);
});

test('a VM that Azure lists late completes its row, and nothing else changes', () => {
  const late: any = { instance: 'a', vmId: null, imageVersion: null, ready: true, note: UNLISTED };
  const known: any = { instance: 'b', vmId: 'vm-b', imageVersion: '1', ready: true, note: null };
  const now = [late, known].map((row) => ({ ...row, vmId: 'vm', imageVersion: '2', ready: false }));
  expect(withListedVms([late, known], now)).toEqual([
    { ...late, vmId: 'vm', imageVersion: '2', note: null },
    known,
  ]);
});

test('a deleted VM that Azure still listed leaves the proof, and one that was left behind stays', () => {
  const node: any = { instance: 'a', vmId: 'vm-a', isNew: true, note: null };
  const [deleted, left] = ['b', 'c'].map((name) => ({
    ...node,
    instance: name,
    vmId: name,
    isNew: null,
  }));
  const rows = [node, deleted, left];
  expect(withListedVms(rows, [node, left])).toEqual([node, left]);
  expect(withListedVms(rows, [{ ...node, note: 'Azure is not answering.' }])).toEqual(rows);
});

test('a VM that was reimaged after Azure was last read gets its new image, and no other VM does', () => {
  const behind: any = {
    instance: 'a',
    vmId: 'vm-a',
    imageVersion: '1',
    outdated: true,
    isNew: true,
    note: REIMAGE_UNSEEN,
  };
  const reimaged = { ...behind, imageVersion: '2', outdated: false, note: null };
  expect(withListedVms([behind], [{ ...reimaged, isNew: false }])).toEqual([reimaged]);

  const unrolled = { ...behind, isNew: false, note: null };
  expect(withListedVms([unrolled], [reimaged])).toEqual([unrolled]);
  for (const later of [
    { vmId: 'a-later-vm' },
    { imageVersion: '1', outdated: true },
    { imageVersion: null },
  ])
    expect(withListedVms([behind], [{ ...reimaged, ...later }])).toEqual([behind]);
});

test('a reimaged VM is no longer called outdated once its scale set has been read too', () => {
  const behind: any = {
    instance: 'a',
    vmId: 'vm-a',
    imageVersion: '1',
    outdated: true,
    note: REIMAGE_UNSEEN,
  };
  const vmRead = { ...behind, imageVersion: '2' };
  expect(withListedVms([behind], [vmRead])).toEqual([vmRead]);
  const bothRead = { ...vmRead, outdated: false, note: null };
  expect(withListedVms([vmRead], [bothRead])).toEqual([bothRead]);

  const neitherRead = { ...behind, outdated: false, note: null };
  expect(withListedVms([behind], [neitherRead], true)).toEqual([behind]);
  expect(withListedVms([behind], [bothRead], true)).toEqual([bothRead]);
});

test('until Azure shows the new image of a reimaged VM, its row says so', () => {
  const nodes = [
    { name: 'behind', stage: 'new', outdated: true },
    { name: 'seen', stage: 'new', outdated: false },
    { name: 'untouched', stage: 'old', outdated: true },
  ];
  const pool: any = {
    row: { clusterId: 'cluster' },
    draft: { members: nodes, machineWitness: {}, vmSide: { witness: { state: 'live' } } },
    instances: nodes.map((one) => ({ ...one, machine: {}, vm: {}, node: {} })),
  };
  const [planned, part]: any[] = [{ instances: nodes }, { originals: nodes, spared: [] }];
  expect(
    inventoryOf({ action: 'replace' }, planned, pool, part, '').map(({ note }) => note),
  ).toEqual([REIMAGE_UNSEEN, null, null]);
  expect(inventoryOf({ action: 'cordon' }, planned, pool, part, '')).toMatchObject(
    nodes.map(() => ({ isNew: false, note: null })),
  );
});

test.each([
  ['before its turn ended', { asOf: '2026-12-01T11:59:59Z' }, undefined, REIMAGE_UNSEEN],
  ['after it, by Resource Graph', { asOf: '2026-12-01T12:01:00Z' }, { asOf: 0 }, REIMAGE_UNSEEN],
  ['after it, directly', { asOf: '2026-12-01T12:00:01Z' }, undefined, null],
])('a reimaged VM that agrees with its pool, and was read %s', (_, read, lastDirect, note) => {
  const nodes = [{ name: 'a', stage: 'new', outdated: false }];
  const vmSide = { witness: { state: 'live', ...read }, lastDirect };
  const pool: any = {
    row: { clusterId: 'cluster' },
    draft: { members: nodes, machineWitness: {}, vmSide },
    instances: nodes.map((one) => ({ ...one, machine: {}, vm: {}, node: {} })),
  };
  const planned: any = { instances: nodes, finishedAt: '2026-12-01T12:00:00Z' };
  const part: any = { originals: nodes, spared: [] };
  expect(inventoryOf({ action: 'replace' }, planned, pool, part, '')).toMatchObject([{ note }]);
});
