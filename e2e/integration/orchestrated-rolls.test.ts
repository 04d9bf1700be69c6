import { createObjects, startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { UNREGISTERING } from '../../apps/sandbox/src/byoh/kinds.ts';
import { MachineRecorder } from '../../apps/sandbox/src/testing/machine-recorder.ts';
import { poolRecordId, ROLL_POOL } from '../../apps/server/src/rolls/records/records.ts';
import { patch, read, realCrds, remove } from '../support/kube.ts';
import { Rolls } from '../support/pool-rolls.ts';
import { ROLLCALL, startProcess } from '../support/process.ts';
import { realPool } from '../support/real-pool.ts';
import { Api, azureOf, startRollcall } from '../support/rollcall.ts';
import { putUnderClass, topologyOf } from '../support/topology.ts';
import { rollWhole } from '../support/whole-roll.ts';

const CLUSTER = 'dev-weu-platform';
const UNIFORM = { namespace: 'platform', name: 'dev-weu-platform-workers' };
const FLEXIBLE = { namespace: 'platform', name: 'dev-weu-platform-flexible' };
const SURGE_MARK = 'rollcall/surged-from';
const BOUNDS = ['min', 'max'].map(
  (end) => `cluster.x-k8s.io/cluster-api-autoscaler-node-group-${end}-size`,
);

let sandbox, rollcall, api;
const rolls = new Rolls(() => api);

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
  const only = ['dev-weu-platform', 'aks', 'byoh'];
  sandbox = await startSandbox({ clusters: 4, only, stepMs: 200, crds: realCrds('v1beta2') });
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
const idOf = async (name) => (await api.pool(name)).id;
const workersOf = async (kind) =>
  (await api.list('/pools')).find(({ provider, role }) => provider === kind && role === 'worker');
const livePool = async (name) => read(sandbox.client, await api.object('MachinePool', name));

async function rollsWithinItsPlan(name, real?) {
  const { plan, lowestReady, findings } = await rollWhole(rollcall, name, real);
  expect([lowestReady, findings]).toEqual([plan.pools[0].lowestCapacity, []]);
  return plan.pools[0];
}

async function expectNoSurge(name, replicas) {
  const { spec, metadata } = await livePool(name);
  expect([spec.replicas, metadata.annotations?.[SURGE_MARK]]).toEqual([replicas, undefined]);
}

/** A second scale set in the Uniform pool's cluster, so that they share its real API server. */
async function addFlexiblePool() {
  const [pool, azurePool] = await Promise.all(
    ['MachinePool', 'AzureMachinePool'].map(async (kind) =>
      read(sandbox.client, await api.object(kind, UNIFORM.name)),
    ),
  );
  const copy = ({ apiVersion, kind, metadata: { labels } }, spec) => ({
    apiVersion,
    kind,
    metadata: { ...FLEXIBLE, labels },
    spec,
  });
  const { location, strategy, template } = azurePool.spec;
  const { clusterName, version, infrastructureRef } = pool.spec.template.spec;
  const machine = {
    clusterName,
    version,
    bootstrap: { dataSecretName: FLEXIBLE.name },
    infrastructureRef: { ...infrastructureRef, name: FLEXIBLE.name },
  };
  await createObjects(sandbox.client, [
    copy(azurePool, {
      location,
      strategy,
      // CAPZ calls every instance of such an image old.
      template: { ...template, image: { sharedGallery: template.image.computeGallery } },
      orchestrationMode: 'Flexible',
    }),
    copy(pool, { clusterName, replicas: 3, template: { spec: machine } }),
  ]);
  await expect.poll(() => api.pool(FLEXIBLE.name)).toMatchObject({ ready: 3 });
}

test('a server that is killed after every step replaces each original once, and restores the count', async () => {
  const { client, faults, kubeconfigPath } = sandbox;
  const pool = await api.object('MachinePool', UNIFORM.name);
  const originals = await machinesOf(UNIFORM.name);
  const recorder = new MachineRecorder();
  const recording = new AbortController();
  onTestFinished(() => recording.abort());
  await recorder.start(client, 'v1beta2', recording.signal);
  const poolId = await idOf(UNIFORM.name);
  await expect.poll(() => rolls.refusals(poolId)).toEqual([]);
  const { checks, pools } = await rolls.plan(poolId);
  const [{ lowestCapacity, highestCapacity }] = pools;
  await restart({ readOnly: true });
  onTestFinished(() => restart());

  const serve = () =>
    startProcess([...ROLLCALL, 'serve', '--port=0', `--kubeconfig=${kubeconfigPath}`], { env: {} });
  let server = await serve();
  onTestFinished(() => server.stop('SIGKILL'));
  await expect.poll(async () => (await fetch(`${server.url}/readyz`)).status).toBe(200);
  const acknowledge = [...checks.map(({ code }) => code), 'quota-unchecked'];
  const { body: roll } = await new Api(server.url).send('POST', '/rolls', {
    poolIds: [poolId],
    reason: 'Kernel patch',
    acknowledge,
  });

  const { records, sources } = rollcall.services;
  const isOver = () => Boolean(rollcall.services.rolls.index.find(roll.id)?.finishedAt);
  const memo = () => records.get(ROLL_POOL, poolRecordId(roll.id, poolId))?.memo;
  const desired = () => sources.fleet.pool(poolId).row.desired;
  // Whatever the runner has stored or written.
  const steps = () => {
    const machines = recorder.within(UNIFORM.name).map(({ metadata }) => metadata);
    return JSON.stringify([
      memo(),
      desired(),

      originals.filter((name) =>
        machines.some((one) => one.name === name && !one.deletionTimestamp),
      ),
      machines.some(({ annotations }) => annotations?.['cluster.x-k8s.io/delete-machine']),
    ]);
  };
  let kills = 0;
  for (let seen = steps(); !isOver(); kills++) {
    await vi.waitUntil(() => steps() !== seen || isOver(), { interval: 2, timeout: 45_000 });
    // A real drain outlasts a restart.
    faults.enable('drain-blocked', UNIFORM);
    await server.stop('SIGKILL');
    // The Lease is removed in place of waiting for it to lapse.
    const lease = { apiVersion: 'coordination.k8s.io/v1', kind: 'Lease', namespace: 'rollcall' };
    await remove(client, { ...lease, name: `roll-${roll.id}` }).catch(() => {});
    seen = steps();
    server = await serve();
    await expect.poll(async () => (await fetch(`${server.url}/readyz`)).status).toBe(200);
    // The last also outlasts the first step after it, which lowers the count.
    if (!memo()?.releasing || desired() === originals.length)
      faults.disable('drain-blocked', UNIFORM);
  }

  expect(kills).toBeGreaterThan(originals.length);
  expect(await rolls.read(roll)).toMatchObject({ state: 'succeeded', replaced: 4 });
  expect(recorder.mostStaying(UNIFORM.name)).toBe(highestCapacity);
  expect(recorder.extremes(UNIFORM.name).leastRunning).toBe(lowestCapacity);
  await expect
    .poll(async () => (await machinesOf(UNIFORM.name)).map((name) => originals.includes(name)))
    .toEqual([false, false, false, false]);
  const removals = (await rolls.read(roll)).events.filter(({ message }) =>
    message.startsWith('Removed'),
  );
  expect(removals).toHaveLength(4);
  expect((await read(client, pool)).spec.replicas).toBe(4);
});

test('a cancel gives back a surge that never joined, and keeps every original', async () => {
  const originals = await machinesOf(UNIFORM.name);
  sandbox.faults.enable('never-ready', UNIFORM);
  onTestFinished(() => sandbox.faults.disable('never-ready', UNIFORM));
  // Azure takes far longer to delete a VM than a busy machine takes to lower the count.
  sandbox.faults.enable('deletion-hook', UNIFORM);
  onTestFinished(() => sandbox.faults.disable('deletion-hook', UNIFORM));
  const roll = await rolls.start(await idOf(UNIFORM.name));
  await expect.poll(() => machinesOf(UNIFORM.name)).toHaveLength(5);
  await rolls.ask(roll, 'cancel');
  await expect.poll(() => rolls.read(roll)).toMatchObject({ state: 'cancelled', message: null });
  await expectNoSurge(UNIFORM.name, 4);
  sandbox.faults.disable('deletion-hook', UNIFORM);
  await expect.poll(() => machinesOf(UNIFORM.name)).toEqual(originals);
});

test('an autoscaled pool is rolled without a surge, with the dip that the plan shows', async () => {
  const pool = await api.object('MachinePool', UNIFORM.name);
  const bound = (min, max) =>
    patch(sandbox.client, pool, {
      metadata: { annotations: { [BOUNDS[0]]: min, [BOUNDS[1]]: max } },
    });
  await bound('2', '8');
  onTestFinished(() => bound(null, null));
  expect(await rollsWithinItsPlan(UNIFORM.name)).toMatchObject({
    lowestCapacity: 3,
    highestCapacity: 4,
  });
});

describe('with real eviction', () => {
  test('a Uniform pool is surged, rolled and restored', async (context) => {
    const real = await realPool(context, sandbox, `platform/${CLUSTER}`, UNIFORM);
    expect(await rollsWithinItsPlan(UNIFORM.name, real)).toMatchObject({
      lowestCapacity: 4,
      highestCapacity: 5,
    });
    await expectNoSurge(UNIFORM.name, 4);
  });

  test('a Flexible pool on a shared gallery image is surged, rolled and restored', async (context) => {
    await addFlexiblePool();
    const real = await realPool(context, sandbox, `platform/${CLUSTER}`, FLEXIBLE);
    expect(await rollsWithinItsPlan(FLEXIBLE.name, real)).toMatchObject({
      lowestCapacity: 3,
      highestCapacity: 4,
    });
    await expectNoSurge(FLEXIBLE.name, 3);
  });

  test('a BYOH pool is rolled onto spare hosts', async (context) => {
    const { namespace, name, clusterName } = await workersOf('byoh');
    const real = await realPool(context, sandbox, `${namespace}/${clusterName}`, {
      namespace,
      name,
    });
    await rollsWithinItsPlan(name, real);
  });
});

test('a BYOH pool is refused without a spare host', async () => {
  const { id, name, clusterName } = await workersOf('byoh');
  const hosts = await api.list('/objects?kind=ByoHost');
  const isLeaving = ({ metadata: { labels, annotations = {} } }) =>
    labels.site === clusterName && UNREGISTERING in annotations;
  // A roll ends before its last host is reset, and that host would become a spare.
  await expect
    .poll(async () =>
      (await Promise.all(hosts.map((host) => read(sandbox.client, host)))).filter(isLeaving),
    )
    .toEqual([]);
  for (const host of hosts) {
    if ((await read(sandbox.client, host)).status.machineRef) continue;
    await patch(sandbox.client, host, { metadata: { labels: { role: 'retired' } } });
  }
  await expect.poll(() => api.pool(name)).toMatchObject({ spareHosts: 0 });
  expect(await rolls.refusals(id)).toEqual(['spare-hosts']);
});

describe('under a ClusterClass', () => {
  /** The topology would revert a surge on the pool itself. */
  async function surgesThroughTopology({ id, name, clusterName, desired }, roll) {
    await putUnderClass(sandbox.client, api, clusterName);
    await expect
      .poll(() => rollcall.services.sources.fleet.pool(id).draft.replicaOwner.text)
      .toBe('Cluster topology');
    const entry = async () =>
      (await topologyOf(sandbox.client, api, clusterName)).workers.machinePools.find(
        (one) => one.name === name,
      );
    const pool = { namespace: (await api.pool(name)).namespace, name };
    sandbox.faults.enable('drain-blocked', pool);
    const lift = () => sandbox.faults.disable('drain-blocked', pool);
    onTestFinished(lift);
    const surged = {
      replicas: desired + 1,
      metadata: { annotations: { [SURGE_MARK]: String(desired) } },
    };
    const watching = async () => {
      await expect.poll(entry).toMatchObject(surged);
      await expect
        .poll(() => livePool(name))
        .toMatchObject({ spec: { replicas: desired + 1 }, metadata: surged.metadata });
      lift();
    };
    await Promise.all([roll(), watching()]);
    const { replicas, metadata } = await entry();
    expect([replicas, metadata?.annotations?.[SURGE_MARK]]).toEqual([desired, undefined]);
    await expectNoSurge(name, desired);
  }

  test('a scale set is surged through the topology, and the surge given back', async () => {
    await surgesThroughTopology(await api.pool(UNIFORM.name), () =>
      rollsWithinItsPlan(UNIFORM.name),
    );
  });

  test('an AKS node is replaced with a surge through the topology, which is given back', async () => {
    await restart({ workloadAccess: true });
    const pool = await workersOf('aks');
    const nodes = () =>
      sandbox.nodes
        .list(`${pool.namespace}/${pool.clusterName}`)
        .flatMap((node) => (node.pool.name === pool.name ? node.name : []));
    const [leaving, ...staying] = nodes();
    const chosen = async () =>
      (await api.instances(pool.name)).find(({ node }) => node.name === leaving)?.id;
    await expect.poll(chosen).toBeDefined();
    await surgesThroughTopology(pool, async () => {
      await rolls.reaches(
        await rolls.start(pool.id, { instanceIds: [await chosen()] }),
        'succeeded',
      );
    });
    expect(nodes().map((name) => name === leaving)).toEqual([leaving, ...staying].map(() => false));
    expect(nodes()).toEqual(expect.arrayContaining(staying));
  });
});
