import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { openStream } from '../support/event-stream.ts';
import { patch, read } from '../support/kube.ts';
import { azureOf, startRollcall } from '../support/rollcall.ts';

const UNIFORM = { namespace: 'platform', name: 'dev-weu-platform-workers' };
const FLEXIBLE = 'prod-weu-platform-workers';
const BOUNDS = ['min', 'max'].map(
  (end) => `cluster.x-k8s.io/cluster-api-autoscaler-node-group-${end}-size`,
);

let sandbox, rollcall, api;

async function restart() {
  await rollcall?.close();
  rollcall = await startRollcall({ kubeconfig: sandbox.kubeconfigPath, azure: azureOf(sandbox) });
  api = rollcall.api;
  await vi.waitUntil(() => rollcall.services.unreadiness() === null, { timeout: 45_000 });
}

beforeAll(async () => {
  sandbox = await startSandbox({ stepMs: 300 });
  await restart();
});
afterAll(async () => {
  await rollcall?.close();
  await sandbox?.stop();
});

const machinesOf = async (name) =>
  rollcall.services.sources.fleet
    .pool((await api.pool(name)).id)
    .draft.members.map((member) => member.name);
const rollOf = ({ id }) => api.get(`/rolls/${id}`);
const livePool = async (name) => read(sandbox.client, await api.object('MachinePool', name));

async function plan(name) {
  const poolIds = [(await api.pool(name)).id];
  const { pools, checks } = (await api.send('POST', '/rolls/plan', { poolIds })).body;
  return {
    ...pools[0],
    checks,
    request: { poolIds, reason: 'Kernel patch', acknowledge: checks.map(({ code }) => code) },
  };
}

async function start(name) {
  await expect
    .poll(async () => (await plan(name)).checks.filter(({ level }) => level === 'refuse'))
    .toEqual([]);
  const planned = await plan(name);
  const answer = await api.send('POST', '/rolls', planned.request);
  expect(answer).toMatchObject({ status: 201 });
  return { ...answer.body, planned };
}

async function rollsWithinItsPlan(name) {
  const { id, desired } = await api.pool(name);
  const originals = await machinesOf(name);
  const stream = await openStream(rollcall.url, 'fleet');
  onTestFinished(() => stream.close());
  const roll = await start(name);
  await expect.poll(async () => (await rollOf(roll)).state, { timeout: 100_000 }).toBe('succeeded');
  const replacements = await machinesOf(name);
  expect(replacements.filter((one) => !originals.includes(one))).toHaveLength(desired);
  expect(await api.pool(name)).toMatchObject({ desired, ready: desired });
  const sent = (collection) => stream.events.flatMap(({ data }) => data.rows?.[collection] ?? []);
  expect(
    Math.min(
      ...sent('pools')
        .filter((row) => row.id === id)
        .map(({ ready }) => ready),
    ),
  ).toBe(roll.planned.lowestCapacity);
  expect(sent('findings').filter(({ poolId }) => poolId === id)).toEqual([]);
  return roll;
}

test('a Uniform pool is surged, rolled and restored', async () => {
  const { planned } = await rollsWithinItsPlan(UNIFORM.name);
  expect(planned).toMatchObject({ lowestCapacity: 4, highestCapacity: 5 });
  expect((await livePool(UNIFORM.name)).metadata.annotations ?? {}).not.toHaveProperty([
    'rollcall/surged-from',
  ]);
});

test('a Flexible pool is rolled', async () => {
  await rollsWithinItsPlan(FLEXIBLE);
});

test('a server that is restarted after every step finishes the roll, and restores the count', async () => {
  const originals = await machinesOf(UNIFORM.name);
  const roll = await start(UNIFORM.name);
  for (let events = 0; (await rollOf(roll)).state !== 'succeeded';) {
    await expect
      .poll(() => rollOf(roll))
      .toSatisfy((now) => now.state === 'succeeded' || now.events.length > events);
    await restart();
    events = (await rollOf(roll)).events.length;
  }
  await expect
    .poll(async () => (await machinesOf(UNIFORM.name)).map((name) => originals.includes(name)))
    .toEqual([false, false, false, false]);
  expect((await livePool(UNIFORM.name)).spec.replicas).toBe(4);
});

test('a cancel gives back a surge that never joined, and keeps every original', async () => {
  const originals = await machinesOf(UNIFORM.name);
  sandbox.faults.enable('never-ready', UNIFORM);
  onTestFinished(() => sandbox.faults.disable('never-ready', UNIFORM));
  const roll = await start(UNIFORM.name);
  await expect.poll(() => machinesOf(UNIFORM.name)).toHaveLength(5);
  await api.send('POST', `/rolls/${roll.id}/cancel`);
  await expect.poll(() => rollOf(roll)).toMatchObject({ state: 'cancelled', message: null });
  expect((await livePool(UNIFORM.name)).spec.replicas).toBe(4);
  await expect.poll(() => machinesOf(UNIFORM.name)).toEqual(originals);
});

test('an autoscaled pool is rolled without a surge, with the dip that the plan shows', async () => {
  const annotations = { [BOUNDS[0]]: '2', [BOUNDS[1]]: '8' };
  await patch(sandbox.client, await api.object('MachinePool', UNIFORM.name), {
    metadata: { annotations },
  });
  const { planned } = await rollsWithinItsPlan(UNIFORM.name);
  expect(planned).toMatchObject({ lowestCapacity: 3, highestCapacity: 4 });
});

test('a BYOH pool is rolled onto spare hosts, and refused without one', async () => {
  const pools = (await api.list('/pools')).filter(
    ({ provider, role }) => provider === 'byoh' && role === 'worker',
  );
  await rollsWithinItsPlan(pools.find(({ spareHosts }) => spareHosts > 0).name);
  const { checks } = await plan(pools.find(({ spareHosts }) => spareHosts === 0).name);
  expect(checks).toContainEqual(expect.objectContaining({ code: 'spare-hosts', level: 'refuse' }));
});
