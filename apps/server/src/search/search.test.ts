import { expect, test } from 'vitest';
import type { Searchable } from './entries.ts';
import { MOST_HITS, search } from './search.ts';

const COMPUTE = '/subscriptions/s1/resourceGroups/Shop-RG/providers/Microsoft.Compute';
const SET = `${COMPUTE}/virtualMachineScaleSets/web`;

const row = (name: string, fields = {}) => ({
  id: name,
  name,
  namespace: 'retail',
  health: 'healthy',
  summary: null,
  ...fields,
});
const instance = (name: string, fields = {}) =>
  row(name, { machine: {}, vm: {}, node: {}, addresses: [], providerId: null, ...fields });

function fleetOf(instances: object[]): Searchable {
  const vms = [{ resourceId: `${SET}/virtualMachines/25`, computerName: 'web00000P' }];
  const interfaces = [{ addresses: ['192.168.1.7/24'], macAddress: '00:0D:3A:00:00:07' }];
  return {
    clusters: () => [row('shop'), row('prod-other-0', { namespace: 'downstream' })],
    pools: () => [row('web', { clusterName: 'shop' })],
    poolRows: () => ({ instances, vms }),
    hosts: () => [row('rack-7', { interfaces, message: null, objectId: 'o7' })],
  } as unknown as Searchable;
}

const fleet = fleetOf([
  instance('web-1', {
    node: { name: 'web000001' },
    vm: { name: 'web_1' },
    addresses: ['10.0.0.4', 'fd00::4'],
    providerId: `azure://${SET}/virtualMachines/1`,
  }),
  instance('web-12', {
    health: 'failed',
    addresses: ['10.0.0.41', '10.0.0.51'],
    providerId: `azure://${SET}/virtualMachines/12`,
  }),
  instance('web-25', {
    vm: { resourceId: `${SET}/virtualMachines/25` },
    providerId: `azure://${SET}/virtualMachines/25`,
  }),
  instance('shoot-z1-abc', { providerId: 'azure:///westeurope/shoot-z1-abc' }),
]);
const names = async (query: string) => (await search(fleet, query)).items.map(({ name }) => name);

test.each([
  'WEB000001',
  ' node/web000001\n',
  'node="web000001",',
  'web000001:10250',
  '10.0.0.4',
  '(10.0.0.4).',
  '“web000001”',
  '*web000001*',
  'Node: web000001',
  'IP: 10.0.0.4',
  'host:web000001',
  'web000001.internal.cloudapp.net',
  'https://web000001:10250/metrics',
  '{"node":"web000001"}',
  'kube_node_status_condition{condition="Ready",node="web000001",status="true"} == 0',
  '[FIRING:1] KubeNodeNotReady (warning) For more than 15 minutes it has been unready: WEB000001.',
  `Alert fired on ${SET}/virtualMachines/1/extensions/bootstrap at 03:00`,

  'instance="10.0.0.4:9100"',
  'FD00::4',
  '[fd00::4]:9100',
  `azure://${SET}/virtualMachines/1`,
  `AZURE://${SET.toUpperCase()}/VIRTUALMACHINES/1`,
  `${SET.toLowerCase()}/virtualmachines/1`,
  `${SET.slice(1)}/virtualMachines/1`,
])('%j finds one instance, exactly', async (query) => {
  expect(await search(fleet, query)).toMatchObject({
    total: 1,
    items: [{ type: 'instance', id: 'web-1', poolId: 'web', clusterName: 'shop', exact: true }],
  });
});

test('the address or ID of a machine that is gone does not find its neighbour', async () => {
  expect(await names('10.0.0.5')).toEqual([]);
  expect(await names(`azure://${SET}/virtualMachines/2`)).toEqual([]);
});

test('a VM that has no Node is found by its computer name', async () => {
  expect((await search(fleet, 'web00000p')).items).toMatchObject([{ id: 'web-25', exact: true }]);
});

test('an alert leads to the node that it names, before an address, its pool or its cluster', async () => {
  const alert = 'NotReady cluster=shop pool=web instance="10.0.0.41:8080" node=web000001';
  expect((await search(fleet, alert)).items.map(({ name, exact }) => [name, exact])).toEqual([
    ['web-1', true],
    ['web-12', false],
    ['web', false],
    ['shop', false],
  ]);
  expect(await names('Get "https://10.0.0.4:10250/healthz": timeout')).toEqual(['web-1']);
  expect(await names('Node web-2 at 10.0.0.5 is unreachable')).toEqual([]);
});

test.each([
  'NodeDown 10.0.0.4',
  '10.0.0.4:9100 down',
  'up{instance="10.0.0.4:9100"} 0',
  '{alertname="NodeDown", instance="10.0.0.4:9100"}',
  'ALERTS{alertname="NodeDown",alertstate="firing",instance="10.0.0.4:9100",job="node"} 1',
  'Labels:\n - alertname = NodeDown\n - instance = 10.0.0.4:9100\n - severity = critical',
  '{"labels":{"alertname":"NodeDown","instance":"[fd00::4]:9100"},"status":"firing"}',
  'map[alertname:NodeDown instance:10.0.0.4:9100]',
  '[FIRING:1] NodeDown (10.0.0.4:9100 node-exporter critical)',
])('%j finds the node at that address', async (alert) => {
  expect(await names(alert)).toEqual(['web-1']);
});

test('an exact match leads, then larger things, then the worst', async () => {
  expect(await names('web-1')).toEqual(['web-1', 'web-12']);
  expect(await names('we')).toEqual(['web', 'web-12', 'shoot-z1-abc', 'web-1', 'web-25']);
  expect(await names(SET)).toEqual(['web-12', 'web-1', 'web-25']);
});

test('a cluster or namespace narrows a search, and does not list all that it holds', async () => {
  expect(await names('retail shop 10.0.0.4')).toEqual(['web-1']);
  expect(await names('other 10.0.0.4')).toEqual([]);
  expect(await names('retail')).toEqual([]);
});

test('a resource ID that no row holds falls back to the name of its VM, and is not exact', async () => {
  expect(
    (await search(fleet, `azure://${COMPUTE}/virtualMachines/shoot-z1-abc`)).items,
  ).toMatchObject([{ id: 'shoot-z1-abc', exact: false }]);
});

test('a node that is found by its Machine’s name is given with the name that kubectl shows', async () => {
  const [hit] = (await search(fleet, 'web-1')).items;
  expect(hit).toMatchObject({ name: 'web-1', nodeName: 'web000001', matched: 'web-1' });
});

test('a host is found by address or MAC, which is given as it is written', async () => {
  expect((await search(fleet, '192.168.1.7')).items).toMatchObject([
    { type: 'host', objectId: 'o7', matched: '192.168.1.7/24', exact: true },
  ]);
  expect(await names('00:0d:3a:00:00:07')).toEqual(['rack-7']);
});

test.each(['', '  ', '""', '.*', '[', '\\'])('%j finds nothing', async (query) => {
  expect(await search(fleet, query)).toEqual({ items: [], total: 0 });
});

test('of 20,000 matches the best are kept, and all are counted', async () => {
  const many = Array.from({ length: 20_000 }, (_, n) =>
    instance(`node-${n}`, n === 19_999 ? { health: 'failed' } : {}),
  );
  const { items, total } = await search(fleetOf(many), 'node-');
  expect([total, items.length]).toEqual([20_000, MOST_HITS]);
  expect(items.slice(0, 3).map(({ name }) => name)).toEqual(['node-19999', 'node-0', 'node-1']);
});
