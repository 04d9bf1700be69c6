import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { patch, read } from '../support/kube.ts';
import { azureOf, startRollcall } from '../support/rollcall.ts';

const IMAGE = 'kubernetes.azure.com/node-image-version';
const LATEST = 'AKSUbuntu-2204gen2containerd-202612.06.0';
const LONG = { timeout: 100_000 };

let sandbox, rollcall, api;
/** Healthy pools: the System and User pools of one cluster of each family. */
let managed, aso;

async function restart() {
  await rollcall?.close();
  rollcall = await startRollcall({
    kubeconfig: sandbox.kubeconfigPath,
    azure: azureOf(sandbox),
    workloadAccess: true,
  });
  api = rollcall.api;
  await vi.waitUntil(() => rollcall.services.unreadiness() === null, { timeout: 45_000 });
}

beforeAll(async () => {
  sandbox = await startSandbox({ stepMs: 100 });
  await restart();
  const poolsOf = async (kind) => {
    const failed = sandbox.azure.cloud
      .aksClusters()
      .find(({ pools }) => pools.some((pool) => pool.provisioning === 'Failed'));
    const { name, namespace } = (await api.list(`/objects?kind=${kind}`)).find(
      (row) => row.name !== failed.name,
    );
    const pool = (inAks) => ({ namespace, name: `${name}-${inAks}`, cluster: name, inAks });
    return { system: pool('system'), apps: pool('apps') };
  };
  managed = await poolsOf('AzureManagedControlPlane');
  aso = await poolsOf('AzureASOManagedControlPlane');
});
afterAll(async () => {
  await rollcall?.close();
  await sandbox?.stop();
});

const keyOf = (pool) => `${pool.namespace}/${pool.cluster}`;
const nodesOf = (pool) =>
  sandbox.nodes.list(keyOf(pool)).filter((node) => node.pool.name === pool.name);
const namesOf = (pool) => nodesOf(pool).map(({ name }) => name);
const isServing = (node) => node.state === 'ready' && !node.cordoned && !node.edits.unschedulable;
const aksOf = (pool) => sandbox.azure.cloud.aksClusters().find(({ name }) => name === pool.cluster);
const stateOf = (pool) => aksOf(pool).pools.find(({ name }) => name === pool.inAks);
const rollOf = ({ id }) => api.get(`/rolls/${id}`);
const machinePool = async ({ name }) => read(sandbox.client, await api.object('MachinePool', name));
const posts = (pool, action) =>
  sandbox.azure.requests.filter(({ url }) =>
    url.includes(`/${pool.cluster}/agentPools/${pool.inAks}/${action}`),
  );

/** Watches the sandbox itself, and gives the range of the pool's capacity so far. */
function watch(pool) {
  const range = { lowestCapacity: Infinity, highestCapacity: 0 };
  const undrained: string[] = [];
  let isWatching = true;
  const look = () => {
    if (!isWatching) return;
    range.lowestCapacity = Math.min(range.lowestCapacity, nodesOf(pool).filter(isServing).length);
    range.highestCapacity = Math.max(range.highestCapacity, nodesOf(pool).length);
  };
  const { cloud } = sandbox.azure;
  const put = cloud.putAksPool.bind(cloud);
  const spy = vi.spyOn(cloud, 'putAksPool').mockImplementation((cluster, record: any) => {
    const doomed = record.provisioning === 'DeletingMachines' ? record.deleting : [];
    undrained.push(
      ...doomed.filter((name) => sandbox.workloads.contents.podsOn(keyOf(pool), name).length > 0),
    );
    put(cluster, record);
  });
  sandbox.nodes.onChange(look);
  onTestFinished(() => {
    isWatching = false;
    spy.mockRestore();
    expect(undrained).toEqual([]);
  });
  return range;
}

async function start(pool, { nodes = null as string[] | null, ...more }: any = {}) {
  const chosen = async () =>
    (await api.instances(pool.name)).filter(({ name }) => nodes.includes(name)).map(({ id }) => id);
  if (nodes) await expect.poll(chosen).toHaveLength(nodes.length);
  const request = {
    poolIds: [(await api.pool(pool.name)).id],
    ...(nodes && { instanceIds: await chosen() }),
    ...more,
  };
  let plan;
  const refusals = async () => {
    plan = (await api.send('POST', '/rolls/plan', request)).body;
    return plan.checks.filter(({ level }) => level === 'refuse');
  };
  await expect.poll(refusals, { interval: 1000 }).toEqual([]);
  const acknowledge = plan.checks.map(({ code }) => code);
  const answer = await api.send('POST', '/rolls', {
    ...request,
    reason: 'Kernel patch',
    acknowledge,
  });
  expect(answer).toMatchObject({ status: 201 });
  return { ...answer.body, planned: plan.pools[0] };
}

async function reaches(roll, state) {
  await expect
    .poll(async () => (({ state, message }) => ({ state, message }))(await rollOf(roll)), LONG)
    .toMatchObject({ state });
  return rollOf(roll);
}

async function expectRestored(pool, replicas) {
  const { spec, metadata } = await machinePool(pool);
  expect([spec.replicas, metadata.annotations?.['rollcall/surged-from']]).toEqual([
    replicas,
    undefined,
  ]);
  await expect.poll(() => nodesOf(pool).map(isServing)).toEqual(Array(replicas).fill(true));
}

function blockDrains(pool) {
  sandbox.faults.enable('drain-blocked', pool);
  const lift = () => sandbox.faults.disable('drain-blocked', pool);
  onTestFinished(lift);
  return lift;
}

describe('an image upgrade', () => {
  test('is the default, is asked for once though the reply is lost, and waits for a budget', async () => {
    const pool = managed.system;
    const [originals, range, lift] = [namesOf(pool), watch(pool), blockDrains(pool)];
    sandbox.azure.faults.writes.push('lose-reply');
    const roll = await start(pool);
    expect(roll.planned.options).toMatchObject([{ value: 'image' }]);
    await expect
      .poll(async () => (await rollOf(roll)).pools[0].instances)
      .toContainEqual({ name: originals[0], stage: 'draining' });
    await restart();
    expect(stateOf(pool).upgrade.waiting).toEqual(originals);
    lift();
    expect(await reaches(roll, 'succeeded')).toMatchObject({ replaced: 3, total: 3 });
    expect(nodesOf(pool).map(({ name, labels }) => [name, labels[IMAGE]])).toEqual(
      originals.map((name) => [name, LATEST]),
    );
    expect(posts(pool, 'upgradeNodeImageVersion')).toHaveLength(1);
    expect(roll.planned).toMatchObject(range);
  });

  test('goes on in AKS after a cancel, as the record says, and then shows as begun elsewhere', async () => {
    const pool = aso.system;
    const lift = blockDrains(pool);
    const roll = await start(pool);
    await expect.poll(() => stateOf(pool).upgrade?.batch).toHaveLength(1);
    await api.send('POST', `/rolls/${roll.id}/cancel`);
    expect((await reaches(roll, 'cancelled')).message).toContain('neither stops nor undoes');
    await restart();
    const elsewhere = async () =>
      (await api.list('/rolls'))
        .filter((one) => one.begunElsewhere)
        .map((one) => one.pools[0].name);
    await expect.poll(elsewhere).toContain(pool.name);
    lift();
    await expect
      .poll(() => stateOf(pool))
      .toMatchObject({ provisioning: 'Succeeded', nodeImageVersion: LATEST });
  });
});

describe('replacement', () => {
  test('takes a whole pool within its plan, through a 409, a lost reply and restarts', async () => {
    const pool = managed.system;
    const [originals, range] = [namesOf(pool), watch(pool)];
    sandbox.azure.faults.writes.push(409, 'lose-reply');
    const roll = await start(pool, { options: { aksMethod: 'replace' } });
    for (const left of [2, 1]) {
      await expect
        .poll(() => namesOf(pool).filter((name) => originals.includes(name)).length, LONG)
        .toBeLessThanOrEqual(left);
      await restart();
    }
    expect(await reaches(roll, 'succeeded')).toMatchObject({ replaced: 3, total: 3 });
    expect(namesOf(pool).filter((name) => originals.includes(name))).toEqual([]);
    expect(posts(pool, 'deleteMachines').map(({ status }) => status)).toEqual([
      409,
      null,
      202,
      202,
    ]);
    expect(roll.planned).toMatchObject(range);
    await expectRestored(pool, 3);
  });

  test('takes one ASO node: it blocks on a budget, names it, pauses and resumes', async () => {
    const pool = aso.apps;
    const [node, ...others] = namesOf(pool);
    const lift = blockDrains(pool);
    watch(pool);
    const roll = await start(pool, { nodes: [node] });
    const { blocker } = (await reaches(roll, 'blocked')).pools[0];
    expect(blocker).toMatchObject({ code: 'drain-blocked', node });
    expect(JSON.stringify(blocker.facts)).toContain('shop/checkout');
    await api.send('POST', `/rolls/${roll.id}/pause`);
    await reaches(roll, 'paused');
    lift();
    expect(posts(pool, 'deleteMachines')).toEqual([]);
    await api.send('POST', `/rolls/${roll.id}/resume`);
    await reaches(roll, 'succeeded');
    expect(namesOf(pool)).toEqual([...others, expect.not.stringContaining(node!)]);
    await expectRestored(pool, 5);
  });

  test('is cancelled during a drain: the cordon is lifted and the surge given back', async () => {
    const pool = managed.apps;
    const lift = blockDrains(pool);
    const roll = await start(pool, { nodes: namesOf(pool).slice(0, 2) });
    await reaches(roll, 'blocked');
    await api.send('POST', `/rolls/${roll.id}/cancel`);
    expect((await reaches(roll, 'cancelled')).message).toContain('AKS chooses the node');
    lift();
    expect(posts(pool, 'deleteMachines')).toEqual([]);
    await expectRestored(pool, 5);
  });

  test('has no surge where Argo CD owns the count', async () => {
    const pool = managed.apps;
    const annotations = {
      'argocd.argoproj.io/tracking-id': `fleet:cluster.x-k8s.io/MachinePool:${pool.namespace}/${pool.name}`,
    };
    await patch(sandbox.client, await api.object('MachinePool', pool.name), {
      metadata: { annotations },
    });
    const [[node], range] = [namesOf(pool), watch(pool)];
    const roll = await start(pool, { nodes: [node] });
    await reaches(roll, 'succeeded');
    expect(namesOf(pool)).not.toContain(node);
    expect(range).toEqual({ lowestCapacity: 4, highestCapacity: 5 });
    expect(roll.planned).toMatchObject(range);
    await expectRestored(pool, 5);
  });
});

test('a roll that carries a version ends once every Node runs it', async () => {
  const pool = aso.system;
  const { id, version: before } = await api.cluster(pool.cluster);
  const version = before.replace(/\d+$/, (number) => Number(number) + 1);
  const draft = (await api.send('POST', `/clusters/${id}/actions/version`, { values: { version } }))
    .body;
  await api.send('PUT', `/objects/${draft.objectId}`, { ...draft, reason: 'Control plane first' });
  const roll = await start(pool, { change: { field: 'version', value: version } });
  await reaches(roll, 'succeeded');
  expect(nodesOf(pool).map((node) => node.version)).toEqual(Array(3).fill(version));
});

test("the sandbox's deleteMachines neither drains nor refills, until the spec changes", async () => {
  const pool = aso.apps;
  const [machine] = namesOf(pool);
  const { subscriptionId, resourceGroup } = aksOf(pool);
  const call = {
    type: 'delete-machine',
    subscriptionId,
    resourceGroup,
    cluster: pool.cluster,
    pool: pool.inAks,
    machine,
  };
  const lift = blockDrains(pool);
  expect(await rollcall.services.sources.azure.call(call)).toMatchObject({ state: 'accepted' });
  await expect
    .poll(() => stateOf(pool))
    .toMatchObject({ provisioning: 'Succeeded', count: 4, sentCount: 5 });
  expect(namesOf(pool)).not.toContain(machine);
  lift();
  await patch(sandbox.client, await api.object('MachinePool', pool.name), {
    spec: { replicas: 6 },
  });
  await expect.poll(() => namesOf(pool)).toHaveLength(6);
});
