import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, request } from 'node:https';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { connectAzure } from '@rollcall/azure';
import { ManualClock } from '@rollcall/clock/manual';
import { describe, expect, onTestFinished, test } from 'vitest';
import { AzureCloud } from '../../apps/sandbox/src/azure/cloud.ts';
import { AZURE_BUCKETS, startAzureSimulator } from '../../apps/sandbox/src/azure/simulator.ts';
import { createServerCertificate } from '../../apps/sandbox/src/certificates.ts';
import { hasUpstream, upstreamPath } from '../support/upstream.ts';

const subscriptionId = '00000000-0000-0000-0000-000000000000';
const recorded = (name) => JSON.parse(readFileSync(upstreamPath('arm', `${name}.json`), 'utf8'));
const listOf = (...value) => ({ value });

/** Serves bodies by the end of their path. Graph and subscription-wide lists are refused unless given. */
async function replay(resourceGroup, routes, scaleSet = null) {
  const { ca, cert, key } = await createServerCertificate();
  const server = createServer({ cert, key }, ({ url, headers }, response) => {
    const path = url.replace(/\?.*/, url.includes('skiptoken') ? '/next' : '');
    const route = Object.keys(routes).find((end) => path.endsWith(end));
    const otherwise = path.includes('/resourceGroups/') ? listOf() : [403, {}];
    const reply = routes[route] ?? otherwise;
    const [status, body] = Array.isArray(reply) ? reply : [200, reply];
    response.writeHead(status, { 'content-type': 'application/json', 'retry-after': '1200' });
    response.end(JSON.stringify(body).replace('127.0.0.1:1/', `${headers.host}/`));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const folder = await mkdtemp(join(tmpdir(), 'rollcall-azure-'));
  const [caFile, tokenFile] = [join(folder, 'ca'), join(folder, 'token')];
  await Promise.all([writeFile(caFile, ca), writeFile(tokenFile, 'secret')]);
  const azure = await connectAzure(
    {
      credential: 'token-file',
      endpoint: `https://127.0.0.1:${server.address().port}`,
      caFile,
      tokenFile,
    },
    { clock: new ManualClock(), onChange() {}, onSources() {} },
  );
  onTestFinished(async () => {
    await azure.close();
    server.close();
    server.closeAllConnections();
    await rm(folder, { recursive: true });
  });
  const group = { subscriptionId, resourceGroup, aks: true };
  azure.track([group]);
  await azure.refresh({ ...group, scaleSet });
  return () => azure.read(group);
}

describe.skipIf(!hasUpstream)('recorded replies through the SDK', () => {
  const replaySet = (instances) =>
    replay(
      'aks-cit-VirtualMachineScaleSetVM',
      {
        '/virtualMachineScaleSets': listOf(recorded('uniform-vmss')),
        'testParentResource/virtualMachines': instances,
      },
      'testParentResource',
    );
  const instancesFrom = async (reply) =>
    (await replaySet(reply))().instances.get('testparentresource');

  test('a Uniform set, and its instances without a power state', async () => {
    const { scaleSets, instances } = (await replaySet(recorded('uniform-instances')))();
    const name = 'WindowsServer:2019-Datacenter';
    expect(scaleSets.value).toMatchObject([
      {
        location: 'eastus2',
        orchestration: 'Uniform',
        capacity: 1,
        size: 'Standard_D2s_v3',
        image: { name, version: 'latest' },
      },
    ]);
    expect(instances.get('testparentresource').value).toMatchObject([
      {
        computerName: 'vmss000000',
        power: null,
        latestModel: true,
        image: { name, version: '17763.8276.260109' },
        createdAt: '2001-02-03T04:05:06.000Z',
      },
    ]);
  });

  test('instances with views, one of them deallocated', async () => {
    expect((await instancesFrom(recorded('uniform-instances-instanceview'))).value).toMatchObject([
      {
        name: 'vmss64525_0',
        power: 'running',
        provisioning: 'Updating',
        changedAt: null,
        error: null,
        faultDomain: 0,
      },
      { name: 'vmss64525_2' },
    ]);
    expect(
      (await instancesFrom(listOf(recorded('uniform-instance-deallocated')))).value,
    ).toMatchObject([
      {
        power: 'deallocated',
        computerName: 'vmss64525-vm000000',
        changedAt: '2022-07-14T02:21:54.944Z',
      },
    ]);
  });

  test('subscription-wide lists with an upper-cased group and no orchestration mode', async () => {
    const wide = `${subscriptionId}/providers/Microsoft.Compute/virtualMachineScaleSets`;
    const read = await replay('test_vmss', { [wide]: recorded('vmss-list-all-uppercase-rg') });
    await expect
      .poll(() => read().scaleSets.value)
      .toMatchObject([
        { name: 'cctestvmss', orchestration: 'Uniform', spot: false, createdAt: null },
      ]);
    const { vms } = (
      await replay('test_vm', { '/virtualMachines': recorded('vm-list-all-uppercase-rg') })
    )();
    expect(vms.value).toMatchObject([
      { name: 'cctestvm', computerName: 'vm45mqcga7pkswi', size: 'Basic_A0', power: null },
    ]);
  });

  test('a standalone VM whose view is read on its own', async () => {
    const read = await replay('test_vm', {
      'test_vm/providers/Microsoft.Compute/virtualMachines': recorded('vm-list-all-uppercase-rg'),
      'cctestvm/instanceView': recorded('uniform-instance-view'),
    });
    expect(read().vms.value).toMatchObject([{ power: 'running', faultDomain: 0 }]);
  });

  test('a Flexible set and a member', async () => {
    const routes = {
      '/virtualMachineScaleSets': listOf(recorded('flex-vmss-spot-mix')),
      'Compute/virtualMachines': listOf(recorded('flex-vm')),
    };
    const read = await replay(
      'cli_test_create_flexible_vmss_with_priority_mix_policy000001',
      routes,
      'vmss000002',
    );
    expect(read()).toMatchObject({
      scaleSets: { value: [{ orchestration: 'Flexible', spot: true, capacity: 2 }] },
      vms: {
        value: [{ size: 'Basic_A0', spot: false, scaleSetId: expect.stringMatching(/vmss77314$/) }],
      },
      instances: { size: 0 },
    });
  });

  test('AKS pools, past an empty last page', async () => {
    const read = await replay('aks-cit-ManagedCluster', {
      '/managedClusters': recorded('aks-clusters-page1'),
    });
    const state = { provisioning: 'Succeeded', power: 'running', version: '1.30.9' };
    const nodeImageVersion = 'AKSUbuntu-2204gen2containerd-202502.09.0';
    await expect
      .poll(() => read().aksClusters.value)
      .toMatchObject([
        {
          ...state,
          nodeResourceGroup: 'MC_aks-cit-ManagedCluster_testResource_eastus',
          pools: [
            {
              ...state,
              name: 'agentpool1',
              count: 3,
              size: 'Standard_D2s_v3',
              mode: 'System',
              nodeImageVersion,
            },
          ],
        },
      ]);
  });

  test.each([
    ['flex-instances-stubs', 200, 'could not be understood'],
    ['error-400-instance-id', 400, '400 InvalidParameter'],
    ['error-412-etag', 412, '412 PreconditionFailed'],
    ['error-429-compute', 429, 'until 2026-12-01T00:20:00Z'],
  ])('%s leaves the instances unknown', async (name, status, message) => {
    expect(await instancesFrom([status, recorded(name)])).toMatchObject({
      value: null,
      message: expect.stringContaining(message),
    });
  });

  test('a 404 means no such set, even while the set list names it', async () => {
    const read = await replaySet([404, recorded('error-404-list-instances')]);
    expect(read().scaleSets).toMatchObject({ value: [], stale: false });
  });
});

/** Every path in a body with its JSON type, as in "properties.vmId: string". */
function shapeOf(value, path = '') {
  if (Array.isArray(value)) return value.flatMap((item) => shapeOf(item, `${path}[]`));
  if (value === null) return [`${path}: null`];
  if (typeof value !== 'object' || path === '.tags') return [`${path}: ${typeof value}`];
  return Object.entries(value).flatMap(([key, child]) => shapeOf(child, `${path}.${key}`));
}

describe('the simulator', () => {
  const group = { subscriptionId, resourceGroup: 'rg' };
  const compute = `/subscriptions/${subscriptionId}/resourceGroups/rg/providers/Microsoft.Compute`;
  const marketplace = { publisher: 'p', offer: 'o', sku: 's', version: 'latest' };
  const common = {
    ...group,
    location: 'eastus',
    size: 'D2',
    image: marketplace,
    createdAt: 0,
    tags: { a: 'b' },
  };
  const failed = { provisioning: 'Failed', error: { code: 'c', message: 'm' }, zone: '1' };
  const pool = {
    name: 'p',
    count: 1,
    size: 'D2',
    version: '1',
    nodeImageVersion: 'n',
    mode: 'User',
  };

  async function start() {
    const cloud = new AzureCloud({
      scaleSets: [
        {
          ...common,
          name: 'set',
          orchestration: 'Uniform',
          zones: ['1'],
          instances: [{ ...common, ...failed, instanceId: 267, protection: 'scale-in' }],
        },
        { ...common, name: 'flex', orchestration: 'Flexible', spot: true },
      ],
      vms: [{ ...common, name: 'vm', scaleSet: 'flex', spot: true, zone: '1' }],
      aksClusters: [
        { ...common, name: 'aks', nodeResourceGroup: 'mc', version: '1', pools: [pool] },
      ],
    });
    const simulator = await startAzureSimulator({ cloud, clock: new ManualClock() });
    onTestFinished(() => simulator.stop());
    const headers = { authorization: `Bearer ${readFileSync(simulator.tokenFile, 'utf8').trim()}` };
    const ca = readFileSync(simulator.caFile);
    const call = async (path, body) => {
      const url = new URL(path, simulator.endpoint);
      url.searchParams.set('api-version', '2026-04-01');
      const sent = request(url, { ca, headers, method: body ? 'POST' : 'GET' });
      const [response] = await once(sent.end(JSON.stringify(body)), 'response');
      return { status: response.statusCode, headers: response.headers, body: await json(response) };
    };
    return { ...simulator, call };
  }

  // Fields of the SDK's models that no recording happens to hold.
  const UNRECORDED = [
    '.zones[]: string',
    '.properties.protectionPolicy.protectFromScaleIn: boolean',
    '.properties.protectionPolicy.protectFromScaleSetActions: boolean',
    '.properties.instanceView.statuses[].message: string',
    '.properties.priority: string',
    '.properties.evictionPolicy: string',
    '.properties.billingProfile.maxPrice: number',
  ];

  test.skipIf(!hasUpstream).each([
    ['/virtualMachineScaleSets', ['uniform-vmss', 'flex-vmss-spot-mix']],
    [
      '/virtualMachineScaleSets/set/virtualMachines?$expand=instanceView',
      ['uniform-instances-instanceview', 'uniform-instance-deallocated'],
    ],
    ['/virtualMachineScaleSets/flex/virtualMachines', ['flex-instances-stubs']],
    ['/virtualMachines', ['flex-vm', 'vm-list-all-uppercase-rg']],
    ['/virtualMachines/vm/instanceView', ['uniform-instance-view']],
    ['/../Microsoft.ContainerService/managedClusters', ['aks-clusters-page1']],
    ['/virtualMachineScaleSets/gone/virtualMachines', ['error-404-list-instances']],
  ])('answers %s in the recorded shape', async (path, names) => {
    const paths = (body) => (body.value ?? [body]).flatMap((item) => shapeOf(item));
    const known = new Set([...names.map(recorded).flatMap(paths), ...UNRECORDED]);
    const emitted = paths((await (await start()).call(compute + path)).body);
    expect(emitted.length).toBeGreaterThan(1);
    expect(emitted.filter((entry) => !known.has(entry))).toEqual([]);
  });

  test('has the traps of the real service', async () => {
    const { call } = await start();
    const wide = await call(
      `/subscriptions/${subscriptionId}/providers/Microsoft.Compute/virtualMachines`,
    );
    expect(wide.body.value[0].id).toContain('/resourceGroups/RG/');
    expect((await call(wide.body.nextLink)).body).toEqual({ value: [] });
    const [instance] = (await call(`${compute}/virtualMachineScaleSets/set/virtualMachines`)).body
      .value;
    expect(instance.properties.osProfile.computerName).toBe('set00007F');
    expect(instance.properties).not.toHaveProperty('instanceView');
    expect(
      (await call(`${compute}/virtualMachineScaleSets/flex/virtualMachines?$expand=instanceView`))
        .status,
    ).toBe(400);
    expect(
      (await call('/providers/Microsoft.ResourceGraph/resources', { query: 'resources | count' }))
        .status,
    ).toBe(400);
  });

  test('throttles from its buckets, with and without the error wrapper', async () => {
    const { call, buckets } = await start();
    const list = () => call(`${compute}/virtualMachineScaleSets/set/virtualMachines`);
    expect((await list()).headers['x-ms-ratelimit-remaining-resource']).toMatch(
      /Maximum;1079,.*Resource;29$/,
    );
    for (let i = 0; i < 29; i++) expect((await list()).status).toBe(200);
    const error = { code: 'OperationNotAllowed', details: [{ code: 'TooManyRequests' }] };
    expect(await list()).toMatchObject({
      status: 429,
      headers: { 'retry-after': '6' },
      body: { error },
    });
    buckets.take(AZURE_BUCKETS.setLists, `${subscriptionId}/eastus`, 1049);
    expect(await list()).toMatchObject({ status: 429, body: error });
  });

  test('removes its files when it stops', async () => {
    const simulator = await start();
    await simulator.stop();
    expect([simulator.caFile, simulator.tokenFile].filter(existsSync)).toEqual([]);
  });
});
