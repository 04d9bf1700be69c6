import { expect, test } from 'vitest';
import { busiestMinute, shop, start, web, webList } from '../support/azure.ts';

async function viewing() {
  const harness = await start();
  await harness.track(shop);
  harness.azure.focus(webList);
  await harness.pass(0);
  const began = harness.clock.now();
  const listings = () => harness.calls('Web/virtualMachines');
  return { ...harness, listings, seconds: () => listings().map(({ at }) => (at - began) / 1000) };
}

test('a quiet list is read once a minute', async () => {
  const { pass, seconds } = await viewing();
  await pass(180);
  expect(seconds()).toEqual([0, 60, 120, 180]);
});

test.each([0, 1, 30, 59, 60, 61])(
  'a VM added %i s into a view shows within two seconds of its nudge',
  async (delay) => {
    const { azure, cloud, pass, instances } = await viewing();
    await pass(delay);
    cloud.addInstance(web, { createdAt: 0 });
    azure.nudge(webList);
    await pass(2);
    expect(instances().value).toHaveLength(4);
  },
);

test('a burst of nudges costs one listing', async () => {
  const { azure, pass, seconds } = await viewing();
  await pass(20);
  for (let i = 0; i < 50; i++) azure.nudge(webList);
  await pass(39);
  expect(seconds()).toEqual([0, 21]);
});

test('a refresh answers the nudges before it', async () => {
  const { azure, clock, pass, seconds } = await viewing();
  await pass(20);
  azure.nudge(webList);
  await clock.advance(500);
  await azure.refresh(webList);
  await pass(30);
  expect(seconds()).toEqual([0, 20.5]);
});

test('a refresh is served at once, and is free while the reading is under two seconds old', async () => {
  const { azure, pass, seconds } = await viewing();
  for (const delay of [0, 1, 1, 1, 1]) {
    await pass(delay);
    await azure.refresh(webList);
  }
  expect(seconds()).toEqual([0, 2, 4]);
});

test('a list that never stops changing settles at a read every 20 seconds', async () => {
  const { azure, pass, seconds } = await viewing();
  for (let i = 0; i < 200; i++) {
    azure.nudge(webList);
    await pass(1);
  }
  expect(seconds()).toEqual([0, 2, 12, 60, 80, 90, 120, 140, 160, 180, 200]);
});

test('nothing lists a set more than three times a minute', async () => {
  const { azure, pass, listings } = await viewing();
  for (let i = 0; i < 150; i++) {
    azure.nudge(webList);
    await azure.refresh(webList);
    await pass(1);
  }
  expect(busiestMinute(listings())).toBe(3);
});
