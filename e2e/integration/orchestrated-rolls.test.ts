import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { MachineRecorder } from '../../apps/sandbox/src/testing/machine-recorder.ts';
import { poolRecordId, ROLL_POOL } from '../../apps/server/src/rolls/records.ts';
import { openStream } from '../support/event-stream.ts';
import { patch, read, remove } from '../support/kube.ts';
import { ROLLCALL, startProcess } from '../support/process.ts';
import { Api, azureOf, startRollcall } from '../support/rollcall.ts';

const UNIFORM = { namespace: 'platform', name: 'dev-weu-platform-workers' };
const FLEXIBLE = 'prod-weu-platform-workers';
const BOUNDS = ['min', 'max'].map(
  (end) => `cluster.x-k8s.io/cluster-api-autoscaler-node-group-${end}-size`,
);

let sandbox, rollcall, api;

async function restart(options) {
  await rollcall?.close();
  rollcall = await startRollcall({
    kubeconfig: sandbox.kubeconfigPath,
    azure: azureOf(sandbox),
    ...options,
  });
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

test('a server that is killed after every step replaces each original once, and restores the count', async () => {
  const { client, faults, kubeconfigPath } = sandbox;
  const pool = await api.object('MachinePool', UNIFORM.name);
  const originals = await machinesOf(UNIFORM.name);
  const recorder = new MachineRecorder();
  const recording = new AbortController();
  onTestFinished(() => recording.abort());
  await recorder.start(client, 'v1beta2', recording.signal);
  await expect.poll(async () => (await plan(UNIFORM.name)).checks[0].level).not.toBe('refuse');
  const { request, poolId, lowestCapacity, highestCapacity } = await plan(UNIFORM.name);
  await restart({ readOnly: true });
  onTestFinished(() => restart());

  const serve = () =>
    startProcess([...ROLLCALL, 'serve', '--port=0', `--kubeconfig=${kubeconfigPath}`], { env: {} });
  let server = await serve();
  onTestFinished(() => server.stop('SIGKILL'));
  await expect.poll(async () => (await fetch(`${server.url}/readyz`)).status).toBe(200);
  const acknowledge = [...request.acknowledge, 'quota-unchecked'];
  const { body: roll } = await new Api(server.url).send('POST', '/rolls', {
    ...request,
    acknowledge,
  });

  const { records, rolls, sources } = rollcall.services;
  const isOver = () => Boolean(rolls.find(roll.id)?.finishedAt);
  // Whatever the runner has stored or written.
  const steps = () => {
    const machines = recorder.within(UNIFORM.name).map(({ metadata }) => metadata);
    return JSON.stringify([
      records.get(ROLL_POOL, poolRecordId(roll.id, poolId))?.memo,
      sources.fleet.pool(poolId).row.desired,
      originals.filter((name) =>
        machines.some((one) => one.name === name && !one.deletionTimestamp),
      ),
      machines.some(({ annotations }) => annotations?.['cluster.x-k8s.io/delete-machine']),
    ]);
  };
  let kills = 0;
  for (let seen = steps(); !isOver(); kills++) {
    await vi.waitUntil(() => steps() !== seen || isOver(), { interval: 2, timeout: 45_000 });
    await server.stop('SIGKILL');
    // A real drain outlasts a restart. The Lease is removed in place of waiting for it to lapse.
    faults.enable('drain-blocked', UNIFORM);
    const lease = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', namespace: 'rollcall' };
    await remove(client, { ...lease, name: `roll-${roll.id}` }).catch(() => {});
    seen = steps();
    server = await serve();
    await expect.poll(async () => (await fetch(`${server.url}/readyz`)).status).toBe(200);
    faults.disable('drain-blocked', UNIFORM);
  }

  expect(kills).toBeGreaterThan(originals.length);
  expect(await rollOf(roll)).toMatchObject({ state: 'succeeded', replaced: 4 });
  expect(recorder.extremes(UNIFORM.name)).toEqual({
    most: highestCapacity,
    leastRunning: lowestCapacity,
  });
  const replacements = await machinesOf(UNIFORM.name);
  expect(replacements.map((name) => originals.includes(name))).toEqual([
    false,
    false,
    false,
    false,
  ]);
  const removals = (await rollOf(roll)).events.filter(({ message }) =>
    message.startsWith('Removed'),
  );
  expect(removals).toHaveLength(4);
  expect((await read(client, pool)).spec.replicas).toBe(4);
}, 240_000);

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
