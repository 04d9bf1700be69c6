import { startLegacySandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { patch } from '../support/kube.ts';
import { azureOf, startRollcall } from '../support/rollcall.ts';
import { hasUpstream, upstreamPath } from '../support/upstream.ts';

const POOL = { namespace: 'default', name: 'vintage-mp-0' };
const SIZE = 2;
const HOUR = 3_600_000;

let sandbox, rollcall, api;

async function restart(allowLegacyRolls = true) {
  await rollcall?.close();
  rollcall = await startRollcall({
    kubeconfig: sandbox.kubeconfigPath,
    azure: azureOf(sandbox),
    workloadAccess: true,
    allowLegacyRolls,
  });
  api = rollcall.api;
  await vi.waitUntil(() => rollcall.services.unreadiness() === null, { timeout: 45_000 });
}

beforeAll(async () => {
  const crds = hasUpstream
    ? ['capi-v1alpha3', 'capz-v1alpha3'].map((set) => upstreamPath('crds', set))
    : undefined;
  sandbox = await startLegacySandbox({ crds, replicas: SIZE, stepMs: 200 });
  await restart(false);
});
afterAll(async () => {
  await rollcall?.close();
  await sandbox?.stop();
});

const rollOf = ({ id }) => api.get(`/rolls/${id}`);
const stateOf = async (roll) => (await rollOf(roll)).state;
const instanceIds = () => sandbox.scaleSet.instances().map(({ instanceId }) => instanceId);
const serving = () =>
  sandbox
    .nodes()
    .filter(({ state, edits }) => state === 'ready' && !edits.unschedulable)
    .map(({ name }) => name);

async function plan(more = {}) {
  const request = { poolIds: [(await api.pool(POOL.name)).id], ...more };
  const { checks } = (await api.send('POST', '/rolls/plan', request)).body;
  return {
    refusals: checks.filter(({ level }) => level === 'refuse'),
    request: { ...request, reason: 'Kernel patch', acknowledge: checks.map(({ code }) => code) },
  };
}

async function start(more) {
  // Until the Nodes are known, the plan has other warnings than the roll would meet.
  await expect
    .poll(async () => (await api.instances(POOL.name)).map(({ node }) => node.name))
    .toEqual(serving());

  await expect.poll(async () => (await plan(more)).refusals, { interval: 1000 }).toEqual([]);
  const answer = await api.send('POST', '/rolls', (await plan(more)).request);
  expect(answer).toMatchObject({ status: 201 });
  return answer.body;
}

async function wakeController() {
  const annotations = { woken: String(Date.now()) };
  await patch(sandbox.client, await api.object('AzureMachinePool', POOL.name), {
    metadata: { annotations },
  });
}

describe('the roll', () => {
  test('is refused without the flag, and then for its dead token', async () => {
    const { refusals, request } = await plan();
    expect(refusals).toMatchObject([{ message: expect.stringContaining('--allow-legacy-rolls') }]);
    expect((await api.send('POST', '/rolls', request)).status).toBeGreaterThanOrEqual(400);
    await restart();
    await expect
      .poll(async () => (await plan()).refusals, { interval: 1000 })
      .toMatchObject([{ code: 'token-dead' }]);
  });

  test('replaces each instance once, drained, with a token that Azure did not yet have', async () => {
    await sandbox.rotateToken();
    const [originals, names] = [instanceIds(), serving()];
    let lowest = SIZE;
    const watching = setInterval(() => (lowest = Math.min(lowest, serving().length)), 20);
    onTestFinished(() => clearInterval(watching));
    const roll = await start();
    await expect
      .poll(() => rollOf(roll), { timeout: 100_000 })
      .toMatchObject({
        state: 'succeeded',
        replaced: SIZE,
      });
    expect(instanceIds().map((id) => originals.includes(id))).toEqual([false, false]);
    expect(sandbox.nodes().map(({ name }) => names.includes(name))).toEqual([false, false]);
    expect([lowest, serving().length, sandbox.scaleSet.undrained]).toEqual([SIZE - 1, SIZE, []]);
  });

  test('names the budget that blocks it, and a cancel lifts its cordon', async () => {
    await restart();
    const before = instanceIds();
    sandbox.faults.enable('drain-blocked', POOL);
    onTestFinished(() => sandbox.faults.disable('drain-blocked', POOL));
    const roll = await start();
    await expect
      .poll(async () => (await rollOf(roll)).pools[0])
      .toMatchObject({
        state: 'blocked',
        blocker: { code: 'drain-blocked', message: expect.stringContaining('checkout') },
      });
    expect(serving()).toHaveLength(SIZE - 1);
    await api.send('POST', `/rolls/${roll.id}/cancel`, {});
    await expect.poll(() => stateOf(roll)).toBe('cancelled');
    expect([instanceIds(), serving().length]).toEqual([before, SIZE]);
  });

  test('replaces one instance through a lost reply and restarts', async () => {
    sandbox.setTokenExpiry(Date.now() + HOUR);
    const [first, second] = instanceIds();
    const chosen = (await api.instances(POOL.name)).find(({ name }) => name === serving()[1]);
    sandbox.azure.faults.writes = ['lose-reply'];
    const roll = await start({ instanceIds: [chosen.id] });
    await expect.poll(() => serving().includes(chosen.name), { interval: 10 }).toBe(false);
    await restart();
    await expect.poll(instanceIds, { interval: 10 }).not.toContain(second);
    await restart();
    await expect.poll(() => stateOf(roll)).toBe('succeeded');
    expect(instanceIds()).toEqual([first, expect.any(Number)]);
    expect([serving().length, sandbox.scaleSet.undrained]).toEqual([SIZE, []]);
  });
});

describe('the controller that it guards against', () => {
  test('refills when woken, ignores a pause, and hands out a dead token', async () => {
    const { cloud } = sandbox.azure;
    const [lost, kept] = instanceIds();
    const cluster = await api.object('Cluster', 'vintage');
    await patch(sandbox.client, cluster, { spec: { paused: true } });
    sandbox.setTokenExpiry(null);
    cloud.removeInstance(sandbox.scaleSet.record, lost);
    await expect.poll(() => serving().length).toBe(SIZE - 1);
    await wakeController();
    await expect
      .poll(() => sandbox.scaleSet.instances())
      .toMatchObject([{ instanceId: kept }, { provisioning: 'Succeeded' }]);
    await expect.poll(() => api.pool(POOL.name)).toMatchObject({ ready: SIZE - 1 });
    expect(serving()).toHaveLength(SIZE - 1);
  });

  test('deletes the whole set once Azure says Failed', async () => {
    const began = Date.now();
    sandbox.azure.cloud.putScaleSet({ ...sandbox.scaleSet.record, provisioning: 'Failed' });
    await wakeController();
    await expect.poll(serving).toEqual([]);
    expect(sandbox.scaleSet.instances().filter(({ createdAt }) => createdAt < began)).toEqual([]);
  });
});
