import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  addSet,
  base,
  region,
  shop,
  shopCloud,
  start,
  subscriptionId,
  web,
} from '../support/azure.ts';

const row = ({ value }, name) => value.find((one) => one.name === name);

async function tracking(cloud = shopCloud()) {
  const harness = await start(cloud);
  await harness.track(shop);
  return harness;
}

test('usage counts deallocated VMs, keeps Spot apart and ignores other regions', async () => {
  const cloud = shopCloud();
  cloud.addInstance(web, { createdAt: 0, size: 'Standard_E8s_v5', power: 'deallocated' });
  addSet(cloud, { ...shop, name: 'spot', spot: true }, 2);
  addSet(cloud, { ...shop, name: 'far', location: 'eastus' }, 5);
  cloud.setQuotaLimit(region, 'STANDARDDSV5FAMILY', 20);
  const quotas = await (await tracking(cloud)).azure.quotas(region);
  expect(row(quotas, 'standardDSv5Family')).toEqual({
    name: 'standardDSv5Family',
    label: 'Standard DSv5 Family vCPUs',
    used: 16,
    limit: 20,
  });
  const names = ['cores', 'standardESv5Family', 'lowPriorityCores', 'virtualMachines'];
  expect(names.map((name) => row(quotas, name).used)).toEqual([24, 8, 12, 8]);
});

test('sizes are VM sizes alone, each with a quota, and say where they are restricted', async () => {
  const { azure, cloud } = await tracking();
  cloud.restrictSize(region, 'Standard_E8s_v5');
  const [sizes, quotas] = await Promise.all([azure.sizes(region), azure.quotas(region)]);
  expect(row(sizes, 'Standard_D4s_v5')).toEqual({
    name: 'Standard_D4s_v5',
    family: 'standardDSv5Family',
    vCpus: 4,
    memoryGib: 16,
    restriction: null,
  });
  expect(sizes.value.filter(({ family }) => !row(quotas, family))).toEqual([]);
  expect(row(sizes, 'Standard_E8s_v5').restriction).toContain('NotAvailableForSubscription');
  const elsewhere = await azure.sizes({ ...region, location: 'eastus' });
  expect(row(elsewhere, 'Standard_E8s_v5').restriction).toBeNull();
});

test('the simulator offers every size that the sandbox names', async () => {
  const root = join(import.meta.dirname, '../../apps/sandbox/src');
  const named = readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.ts'))
    .flatMap((file) => readFileSync(join(root, file), 'utf8').match(/Standard_[A-Z]+\d\w*/g) ?? []);
  const sizes = await (await tracking()).azure.sizes(region);
  expect(named).toContain(base.size);
  expect(named.filter((name) => !row(sizes, name))).toEqual([]);
});

test.each([
  ['sizes', '/skus', 6 * 3_600_000],
  ['quotas', '/usages', 15_000],
])('%s are read only when asked for, once for all callers', async (list, path, reuseMs) => {
  const { azure, clock, track, calls } = await tracking();
  expect(calls(path)).toEqual([]);
  const spellings = ['westeurope', 'WestEurope', 'West Europe'];
  const [first, ...rest] = await Promise.all(
    spellings.map((location) => azure[list]({ ...region, location })),
  );
  expect(first).toMatchObject({ asOf: clock.now(), stale: false, message: null });
  expect(rest).toEqual([first, first]);
  await track();
  await clock.advance(reuseMs - 1);
  await track(shop);
  expect(await azure[list](region)).toEqual(first);
  await clock.advance(1);
  expect((await azure[list](region)).asOf).toBe(clock.now());
  expect(calls(path)).toHaveLength(2);
});

test('a 403 names the permission, keeps the last value and leaves the source alone', async () => {
  const { azure, faults, pass, source, calls } = await tracking();
  const { value, asOf } = await azure.quotas(region);
  faults.quotasForbidden = true;
  await pass(15);
  const message = expect.stringContaining('Microsoft.Compute/locations/usages/read');
  for (const _ of [1, 2]) {
    expect(await azure.quotas(region)).toEqual({ value, asOf, stale: true, message });
  }
  expect(calls('/usages')).toHaveLength(2);
  expect(await azure.sizes(region)).toMatchObject({
    value: null,
    message: expect.stringContaining('Microsoft.Compute/skus/read'),
  });
  expect(source()).toMatchObject({ state: 'live', message: null });
  faults.quotasForbidden = false;
  await pass(15);
  expect(await azure.sizes(region)).toMatchObject({ stale: false, message: null });
});

test('a 429 pauses both lists for its Retry-After', async () => {
  const { azure, faults, pass, calls } = await tracking();
  faults.throttle = { by: 'compute', retryAfterSeconds: 30 };
  const throttled = { value: null, message: expect.stringContaining('429') };
  expect(await azure.quotas(region)).toMatchObject(throttled);
  faults.throttle = null;
  await pass(29);
  expect(await azure.quotas(region)).toMatchObject(throttled);
  expect(await azure.sizes(region)).toMatchObject(throttled);
  expect([calls('/usages').length, calls('/skus').length]).toEqual([1, 0]);
  await pass(1);
  expect((await azure.quotas(region)).stale).toBe(false);
});

test('a spent budget refuses at once', async () => {
  const cloud = shopCloud();
  const names = Array.from({ length: 36 }, (_, i) => `s${i}`);
  for (const name of names) addSet(cloud, { ...shop, name }, 1);
  const { azure, pass, calls } = await tracking(cloud);
  for (const scaleSet of names) await azure.refresh({ ...shop, scaleSet });
  expect(await azure.quotas(region)).toMatchObject({
    value: null,
    message: expect.stringContaining('budget'),
  });
  expect(calls('/usages')).toEqual([]);
  await pass(60);
  expect((await azure.quotas(region)).stale).toBe(false);
});

test('closing ends a hung read without rejecting, and starts no other', async () => {
  const { azure, faults, calls } = await tracking();
  faults.hang = true;
  const hung = azure.quotas(region);
  await expect.poll(() => calls('/usages')).toHaveLength(1);
  await azure.close();
  expect([(await hung).value, (await azure.sizes(region)).value]).toEqual([null, null]);
  expect(calls('/skus')).toEqual([]);
});

test.each([
  [{ location: '..' }, '".." is not an Azure region.'],
  [{ location: '' }, '"" is not an Azure region.'],
  [{ location: "a' or 'b" }, 'is not an Azure region.'],
  [{ subscriptionId: '../x' }, 'is not an Azure subscription id.'],
  [{ subscriptionId: subscriptionId.replace('1', '9') }, 'reads no resource group'],
])('sends nothing for %j', async (change, message) => {
  const { azure, requests } = await tracking();
  requests.length = 0;
  for (const list of ['sizes', 'quotas']) {
    expect(await azure[list]({ ...region, ...change })).toMatchObject({
      value: null,
      message: expect.stringContaining(message),
    });
  }
  expect(requests).toEqual([]);
});
