import { expect, test } from 'vitest';
import { formatSections } from './check.ts';
import { checkKinds } from './kubernetes.ts';
import { needsOf } from './needs.ts';

const machines = (version) => ({
  group: 'cluster.x-k8s.io',
  version,
  kind: 'Machine',
  plural: 'machines',
  namespaced: true,
});
const levels = (resources, unreadable = []) =>
  checkKinds({ resources, unreadableGroups: new Map(unreadable) }, false).map(({ level }) => level);

test('a cluster with no known kind fails, as does an unreadable group, and a strange version warns', () => {
  expect(levels([])).toEqual(['fail']);
  expect(levels([machines('v1beta1')])).toEqual(['ok']);
  expect(levels([machines('v9')], [['core.gardener.cloud', new Error('503')]])).toEqual([
    'warn',
    'fail',
  ]);
});

test.each([
  [
    {},
    ['patch machines', 'delete machines', 'create configmaps', 'create leases'],
    ['impersonate users', 'list leases'],
  ],
  [
    { readOnly: true },
    ['watch configmaps'],
    ['patch machines', 'create configmaps', 'create secrets', 'create leases'],
  ],
  [
    { auth: 'oidc', readOnly: true, countsReplicas: true },
    ['impersonate groups', 'create configmaps', 'list leases'],
    ['patch machines'],
  ],
  [{ auth: 'proxy', readOnly: true }, ['create configmaps'], ['patch machines']],
  [{ stateNamespace: null }, ['watch machines'], ['get configmaps']],
])('%j needs %j, and not %j', (usage, needed, spared) => {
  const plain = {
    namespaces: [],
    stateNamespace: 'rollcall',
    auth: 'local',
    readOnly: false,
    countsReplicas: false,
  };
  const rights = needsOf({ ...plain, ...usage, resources: [machines('v1beta2')] }).flatMap((need) =>
    need.rights.map(({ verb, resource }) => `${verb} ${resource}`),
  );
  expect([...needed, ...spared].filter((right) => rights.includes(right))).toEqual(needed);
});

test("an upstream's words cannot forge a line of the output", () => {
  const check = { level: 'fail', message: 'No.\n  ok    Yes.\u001b[2J', fix: 'Ask.' };
  expect(formatSections([{ title: 'Fleet', checks: [check] }]).split('\n')).toEqual([
    'Fleet',
    String.raw`  FAIL  No.\n  ok    Yes.\u001b[2J`,
    '        Fix: Ask.',
    '',
    '1 failure, 0 warnings.',
    '',
  ]);
});
