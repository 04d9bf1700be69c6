import { readFile, writeFile } from 'node:fs/promises';
import { expect, test } from 'vitest';
import {
  addSet,
  PAGE_DEADLINE_MS,
  shop,
  shopCloud,
  start,
  subscriptionId,
  vmList,
  web,
  webList,
} from '../support/azure.ts';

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
  const { azure, clock, faults, changes, pass, track, instances, calls } = await start();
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
  await pass(2);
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
  await pass(60);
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
