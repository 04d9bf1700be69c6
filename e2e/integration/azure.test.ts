import { readFile, writeFile } from 'node:fs/promises';
import { setImmediate as turn } from 'node:timers/promises';
import { connectAzure } from '@rollcall/azure';
import { ManualClock } from '@rollcall/clock/manual';
import { describe, expect, onTestFinished, test } from 'vitest';
import { AzureCloud } from '../../apps/sandbox/src/azure/cloud.ts';
import { AZURE_BUCKETS, startAzureSimulator } from '../../apps/sandbox/src/azure/simulator.ts';

const subscriptionId = '11111111-2222-3333-4444-555555555555';
const shop = { subscriptionId, resourceGroup: 'Shop' };
const web = { ...shop, name: 'Web' };
const webList = { ...shop, scaleSet: 'web' };
const vmList = { ...shop, scaleSet: null };
const image = (version) => ({
  communityGalleryImageId: `/CommunityGalleries/g/Images/ubuntu/Versions/${version}`,
});
const base = {
  location: 'westeurope',
  size: 'Standard_D4s_v5',
  image: image('1.33.1'),
  createdAt: Date.UTC(2026, 0, 1),
};
const PAGE_DEADLINE_MS = 30_000;

function addSet(cloud, ref, count) {
  cloud.putScaleSet({ ...base, orchestration: 'Uniform', zones: ['1', '2'], ...ref });
  for (let i = 0; i < count; i++) cloud.addInstance(ref, { createdAt: base.createdAt });
}

function shopCloud(instances = 3) {
  const cloud = new AzureCloud({
    scaleSets: [{ ...base, ...shop, name: 'flex', orchestration: 'Flexible' }],
    vms: [
      { ...base, ...shop, name: 'control', zone: '3' },
      { ...base, ...shop, name: 'flex_1a', scaleSet: 'flex', spot: true, power: 'deallocated' },
    ],
  });
  addSet(cloud, web, instances);
  return cloud;
}

async function start(cloud = shopCloud(), faults = {}) {
  const clock = new ManualClock();
  const simulator = await startAzureSimulator({ cloud, clock });
  Object.assign(simulator.faults, faults);
  const changes = [];
  const { endpoint, caFile, tokenFile } = simulator;
  const azure = await connectAzure(
    { credential: 'token-file', endpoint, caFile, tokenFile },
    { clock, onChange: (key) => changes.push(key), onSources: () => changes.push('sources') },
  );
  onTestFinished(async () => {
    await azure.close();
    await simulator.stop();
  });
  // A page in flight has a deadline waiting on the clock.
  const settle = async () => {
    do await turn();
    while (clock.pendingDelays().includes(PAGE_DEADLINE_MS));
  };
  const pass = async (seconds) => {
    await settle();
    for (let i = 0; i < seconds; i++) {
      await clock.advance(1000);
      await settle();
    }
  };
  return {
    ...simulator,
    azure,
    clock,
    changes,
    pass,
    track: (...groups) => (azure.track(groups), settle()),
    instances: (name = 'web', group = shop) => azure.read(group).instances.get(name),
    source: () => azure.sources()[0],
    calls: (part) => simulator.requests.filter(({ url }) => url.includes(part)),
  };
}

function busiestMinute(requests) {
  const inMinute = (from) => requests.filter(({ at }) => at >= from && at < from + 60_000).length;
  return Math.max(...requests.map(({ at }) => inMinute(at)));
}

describe('contents', () => {
  test('contacts nothing until a group is tracked, then shows it without waiting', async () => {
    const { azure, clock, requests, changes, pass, track, instances, source } = await start();
    await pass(2);
    expect([requests, azure.sources()]).toEqual([[], []]);
    await track(shop);
    const { scaleSets, vms } = azure.read({ ...shop, resourceGroup: 'SHOP' });
    expect(scaleSets.value).toMatchObject([
      { name: 'flex', orchestration: 'Flexible', capacity: 1 },
      { name: 'Web', capacity: 3, zones: ['1', '2'], image: { name: 'ubuntu', version: '1.33.1' } },
    ]);
    expect(vms.value).toMatchObject([
      { name: 'control', power: 'running', zone: '3', scaleSetId: null, spot: false },
      {
        name: 'flex_1a',
        power: 'deallocated',
        scaleSetId: expect.stringMatching(/flex$/),
        spot: true,
      },
    ]);
    expect(instances()).toMatchObject({ asOf: clock.now() - 60_000, stale: false, message: null });
    expect(instances().value.map((vm) => vm.computerName)).toEqual([
      'Web000000',
      'Web000001',
      'Web000003',
    ]);
    expect(source()).toMatchObject({ kind: 'azure', state: 'live', message: null });
    expect(source().budgets[0]).toEqual({
      name: 'Lists in westeurope',
      spent: 2,
      limit: 36,
      pausedUntil: null,
    });
    expect(new Set(changes)).toEqual(new Set([`${subscriptionId}/shop`, 'sources']));
  });

  test('a direct read agrees with Graph and adds detail that later Graph reads keep', async () => {
    const cloud = shopCloud(1);
    const error = { code: 'AllocationFailed', message: 'No capacity.' };
    cloud.addInstance(web, {
      createdAt: 5000,
      provisioning: 'Failed',
      error,
      power: null,
      protection: 'scale-in',
    });
    cloud.putScaleSet({ ...cloud.findScaleSet(web), image: image('1.34.0'), spot: true });
    const { azure, clock, pass, track, instances } = await start(cloud);
    await track(shop);
    const both = () => [...instances().value, ...azure.read(shop).vms.value];
    const fromGraph = both();
    await Promise.all([azure.refresh(webList), azure.refresh(vmList)]);
    const direct = both();
    expect(direct[1]).toMatchObject({
      error: 'AllocationFailed: No capacity.',
      changedAt: '1970-01-01T00:00:05.000Z',
      power: null,
      latestModel: false,
      protection: 'scale-in',
      spot: true,
    });
    const plain = ({ scaleSetId, ...vm }) => ({
      ...vm,
      set: scaleSetId?.toLowerCase(),
      error: null,
      changedAt: null,
      faultDomain: null,
    });
    expect(direct.map(plain)).toEqual(fromGraph.map(plain));
    await pass(120);
    expect(instances().asOf).toBe(clock.now() - 60_000);
    expect(both().map((vm) => [vm.error, vm.changedAt])).toEqual(
      direct.map((vm) => [vm.error, vm.changedAt]),
    );
  });

  test('Graph never replaces a direct reading that is newer than its lag', async () => {
    const { azure, cloud, pass, track, instances } = await start();
    await track(shop);
    await pass(30);
    await azure.refresh(webList);
    cloud.removeInstance(web, 0);
    await pass(40);
    expect(instances().value).toHaveLength(3);
    await pass(60);
    expect(instances().value).toHaveLength(2);
  });

  test('a paged Graph answer must leave a VM out twice before it goes', async () => {
    const { cloud, pass, track, instances } = await start(shopCloud(1002));
    await track(shop);
    cloud.removeInstance(web, 0);
    await pass(60);
    expect(instances().value).toHaveLength(1002);
    await pass(60);
    expect(instances().value).toHaveLength(1001);
  });

  test('finds a new set through Graph, a focus or a refresh, ahead of the next set list', async () => {
    const { azure, cloud, pass, track, instances } = await start();
    await track(shop);
    addSet(cloud, { ...shop, name: 'seen' }, 1);
    await pass(60);
    expect(instances('seen').value).toHaveLength(1);
    azure.focus({ ...shop, scaleSet: 'viewed' });
    addSet(cloud, { ...shop, name: 'viewed' }, 2);
    await pass(20);
    expect(instances('viewed').value).toHaveLength(2);
    addSet(cloud, { ...shop, name: 'asked' }, 3);
    await azure.refresh({ ...shop, scaleSet: 'asked' });
    expect(instances('asked').value).toHaveLength(3);
  });

  test('reads a newly tracked group at once, a missing one as empty, and nothing once untracked', async () => {
    const { azure, cloud, requests, pass, track, instances } = await start();
    const [late, absent] = ['late', 'absent'].map((resourceGroup) => ({
      subscriptionId,
      resourceGroup,
    }));
    addSet(cloud, { ...late, name: 'pool' }, 2);
    await track(shop);
    await track(shop, late, absent);
    expect(instances('pool', late).value).toHaveLength(2);
    expect(azure.read(absent)).toMatchObject({
      scaleSets: { value: [], stale: false },
      vms: { value: [] },
    });
    await track();
    requests.length = 0;
    await pass(400);
    expect([requests, azure.sources()]).toEqual([[], []]);
  });

  test('reports AKS pools only where asked, and a 403 there touches nothing else', async () => {
    const { azure, cloud, faults, pass, track, calls, source } = await start();
    const home = { subscriptionId, resourceGroup: 'home', aks: true };
    const pool = {
      name: 'sys',
      count: 2,
      size: 'D2',
      version: '1.33.1',
      nodeImageVersion: 'img-1',
      mode: 'System',
    };
    cloud.putAksCluster({
      ...base,
      ...home,
      name: 'aks',
      nodeResourceGroup: 'Shop',
      version: '1.33.1',
      pools: [pool],
    });
    await track(shop);
    expect(calls('managedClusters')).toEqual([]);
    await track(shop, home);
    expect(azure.read(shop).aksClusters.value).toBeNull();
    const value = [{ name: 'aks', nodeResourceGroup: 'Shop', power: 'running', pools: [pool] }];
    expect(azure.read(home).aksClusters).toMatchObject({ value, stale: false });
    faults.aksForbidden = true;
    await pass(300);
    const message = expect.stringContaining('managedClusters/read');
    expect(azure.read(home)).toMatchObject({
      aksClusters: { value, stale: true, message },
      scaleSets: { stale: false },
    });
    expect(source().state).toBe('live');
  });

  test('never sends an invalid id, and says what is wrong with it', async () => {
    const { azure, requests, track } = await start();
    const bad = [
      { ...shop, resourceGroup: '..' },
      { ...shop, resourceGroup: "a') | take 1" },
      { ...shop, subscriptionId: '' },
    ];
    await track(...bad);
    for (const group of bad) await azure.refresh({ ...group, scaleSet: 'web' });
    expect(requests).toEqual([]);
    expect(azure.read(bad[0]).scaleSets.message).toBe('".." is not a valid resource group name.');
    expect(azure.read(bad[2]).vms.message).toBe('"" is not an Azure subscription id.');
    await track(shop);
    await azure.refresh({ ...shop, scaleSet: '../other' });
    expect(requests.filter(({ url }) => url.includes('other'))).toEqual([]);
  });
});

describe('faults', () => {
  test.each(['compute', 'resource-manager'])(
    'a 429 from %s pauses reads for its Retry-After',
    async (by) => {
      const { azure, clock, faults, pass, track, instances, source, calls } = await start();
      await track(shop);
      faults.throttle = { by, retryAfterSeconds: 1200 };
      azure.focus(webList);
      await pass(0);
      const until = new Date(clock.now() + 1_200_000).toISOString();
      expect(instances()).toMatchObject({
        value: { length: 3 },
        stale: true,
        message: expect.stringContaining(until.slice(0, 19)),
      });
      expect(source()).toMatchObject({ state: 'stale', budgets: [{ pausedUntil: until }, {}] });
      faults.throttle = null;
      const before = calls('Microsoft.Compute').length;
      await azure.refresh(vmList);
      await pass(1199);
      expect(calls('Microsoft.Compute')).toHaveLength(before);
      expect(azure.read(shop).scaleSets).toMatchObject({
        stale: true,
        message: expect.stringContaining('429'),
      });
      await pass(1);
      expect(instances()).toMatchObject({ asOf: clock.now(), stale: false });
      expect(source()).toMatchObject({ state: 'live', message: null });
    },
  );

  test('a failure on a later page keeps the last whole list', async () => {
    const { azure, cloud, faults, track, instances } = await start(shopCloud(60));
    await track(shop);
    cloud.removeInstance(web, 0);
    faults.failLaterPages = true;
    await azure.refresh(webList);
    expect(instances()).toMatchObject({
      value: { length: 60 },
      stale: true,
      message: expect.stringContaining('500'),
    });
    faults.failLaterPages = false;
    await azure.refresh(webList);
    expect(instances()).toMatchObject({ value: { length: 59 }, stale: false });
  });

  test('a hung read ends at its deadline, or when the inventory closes', async () => {
    const { azure, clock, faults, changes, track, instances, calls } = await start();
    await track(shop);
    faults.hang = true;
    const hung = azure.refresh(webList);
    await expect.poll(() => calls('Web/virtualMachines')).toHaveLength(1);
    changes.length = 0;
    await clock.advance(PAGE_DEADLINE_MS);
    await hung;
    expect(instances()).toMatchObject({ stale: true, message: 'Azure did not answer in 30 s.' });
    expect(changes).toContain(`${subscriptionId}/shop`);
    faults.hang = false;
    await azure.refresh(webList);
    expect(instances().stale).toBe(false);
    faults.hang = true;
    const last = azure.refresh(webList);
    await expect.poll(() => calls('Web/virtualMachines')).toHaveLength(3);
    await azure.close();
    await last;
    expect(clock.pendingDelays()).toEqual([]);
  });

  test('does not follow a nextLink to another origin', async () => {
    const elsewhere = await start();
    const { azure, faults, pass, track, source } = await start(shopCloud(), {
      nextLinkOrigin: elsewhere.endpoint,
    });
    await track(shop);
    expect(azure.read(shop).scaleSets).toMatchObject({
      value: null,
      message: expect.stringContaining('another origin'),
    });
    expect(elsewhere.requests).toEqual([]);
    faults.nextLinkOrigin = null;
    await pass(20);
    expect(source()).toMatchObject({ state: 'live', message: null });
  });

  test('a 404 for a focused set means that it does not exist, until it does again', async () => {
    const { azure, cloud, pass, track, instances, source } = await start();
    await track(shop);
    cloud.removeScaleSet(web);
    azure.focus(webList);
    for (const seconds of [0, 400]) {
      await pass(seconds);
      expect(azure.read(shop).scaleSets).toMatchObject({ value: [{ name: 'flex' }], stale: false });
      expect(instances()).toBeUndefined();
      expect(source()).toMatchObject({ state: 'live', message: null });
    }
    addSet(cloud, web, 1);
    await pass(20);
    expect(instances().value).toHaveLength(1);
  });

  test('a forbidden group is unknown, not empty, and leaves its subscription live', async () => {
    const cloud = shopCloud();
    const open = { subscriptionId, resourceGroup: 'open' };
    addSet(cloud, { ...open, name: 'pool' }, 1);
    const { azure, faults, pass, track, instances, source } = await start(cloud, {
      forbiddenGroups: new Set(['shop']),
    });
    await track(shop, open);
    expect(azure.read(shop)).toMatchObject({
      scaleSets: { value: null, message: expect.stringContaining('virtualMachineScaleSets/read') },
      vms: { value: null, message: expect.stringContaining('virtualMachines/read') },
    });
    expect(source()).toMatchObject({ state: 'live', message: expect.stringContaining('1 of 2') });
    faults.forbiddenGroups.clear();
    await pass(130);
    expect(source().message).toBeNull();
    faults.forbiddenGroups.add('shop');
    await pass(60);
    expect(instances()).toMatchObject({ value: { length: 3 }, stale: true });
  });

  test('lists group by group when Graph and subscription-wide lists are refused', async () => {
    const refused = { graphRefused: true, subscriptionListsRefused: true };
    const { azure, cloud, faults, pass, track, instances, source } = await start(
      shopCloud(),
      refused,
    );
    await track(shop);
    expect(azure.read(shop).vms.value.map((vm) => vm.power)).toEqual(['running', 'deallocated']);
    expect(source()).toMatchObject({
      state: 'live',
      message: expect.stringContaining('Resource Graph'),
    });
    cloud.removeInstance(web, 0);
    await pass(300);
    expect(instances()).toMatchObject({ value: { length: 2 }, stale: false });
    faults.graphRefused = false;
    await pass(300);
    expect(source().message).toBeNull();
  });

  test('names a rejected or unreadable token without showing it, and picks up a new one', async () => {
    const { azure, tokenFile, pass, track, instances, source } = await start();
    const token = await readFile(tokenFile, 'utf8');
    await writeFile(tokenFile, 'expired-token');
    await track(shop);
    expect(source()).toMatchObject({
      state: 'failed',
      lastSuccessAt: null,
      message: expect.stringContaining('401'),
    });
    await writeFile(tokenFile, token);
    await pass(20);
    expect(source()).toMatchObject({ state: 'live', message: null });
    await writeFile(tokenFile, '{"accessToken": "expired-token"}');
    await pass(60);
    expect(source()).toMatchObject({
      state: 'stale',
      message: expect.stringContaining('(token-file) gave no token'),
    });
    expect(instances()).toMatchObject({ value: { length: 3 }, stale: true });
    expect(JSON.stringify([azure.sources(), azure.read(shop)])).not.toContain('expired-token');
  });
});

describe('budget', () => {
  test('a thousand viewers cost what one does', async () => {
    const cost = async (viewers) => {
      const { azure, requests, pass, track, calls } = await start();
      await track(shop);
      const releases = Array.from({ length: viewers }, () => azure.focus(webList));
      await Promise.all(releases.map(() => azure.refresh(webList)));
      await pass(110);
      for (const release of releases) release();
      await pass(60);
      expect(calls('Web/virtualMachines')).toHaveLength(6);
      return requests.length;
    };
    expect(await cost(1000)).toBe(await cost(1));
  });

  test('a nudge reads early, and nothing lists a set more than three times a minute', async () => {
    const { azure, pass, track, calls } = await start();
    await track(shop);
    azure.focus(webList);
    await pass(10);
    azure.nudge(webList);
    await pass(2);
    expect(calls('Web/virtualMachines')).toHaveLength(2);
    for (let i = 0; i < 150; i++) {
      azure.nudge(webList);
      await azure.refresh(webList);
      await pass(1);
    }
    expect(busiestMinute(calls('Web/virtualMachines'))).toBe(3);
  });

  test('background reads wait while other callers have drained half of a bucket', async () => {
    const { azure, buckets, pass, track, instances } = await start(shopCloud(), {
      graphRefused: true,
    });
    buckets.take(AZURE_BUCKETS.setLists, `${subscriptionId}/westeurope`, 600);
    await track(shop);
    await pass(59);
    expect(instances().value).toBeNull();
    await pass(1);
    expect(instances().value).toHaveLength(3);
    buckets.take(AZURE_BUCKETS.setLists, `${subscriptionId}/westeurope`, 600);
    const { asOf } = instances();
    for (const _ of [1, 2]) {
      await pass(1);
      await azure.refresh(webList);
    }
    expect(instances().asOf).toBe(asOf + 2000);
  });

  test.each([false, true])(
    '100 sets, 15 of them viewed, stay fresh within 36 pages a minute (Graph refused: %s)',
    async (graphRefused) => {
      const cloud = new AzureCloud();
      const groups = Array.from({ length: 20 }, (_, i) => ({
        subscriptionId,
        resourceGroup: `g${i}`,
      }));
      const lists = groups.flatMap((group) =>
        [0, 1, 2, 3, 4].map((i) => ({ ...group, scaleSet: `s${i}` })),
      );
      for (const list of lists) addSet(cloud, { ...list, name: list.scaleSet }, 2);
      const { azure, requests, pass, track, instances, calls } = await start(cloud, {
        graphRefused,
      });
      await track(...groups);
      for (const list of lists.slice(0, 15)) azure.focus(list);
      await pass(25 * 60);
      expect(busiestMinute(calls('Microsoft.Compute'))).toBeLessThanOrEqual(36);
      expect(requests.filter(({ status }) => status === 429)).toEqual([]);
      const readings = lists.map((list) => instances(list.scaleSet, list));
      expect(readings.filter(({ value, stale }) => stale || value?.length !== 2)).toEqual([]);
      const listings = (list) =>
        calls(
          `/${list.resourceGroup}/providers/Microsoft.Compute/virtualMachineScaleSets/${list.scaleSet}/`,
        );
      expect(lists.filter((list) => listings(list).length > 60)).toEqual(lists.slice(0, 10));
    },
  );
});
