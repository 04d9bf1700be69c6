import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { patch, read } from '../support/kube.ts';
import { Rolls } from '../support/pool-rolls.ts';
import { azureOf, startRollcall } from '../support/rollcall.ts';
import { skippingClock } from '../support/skipping-clock.ts';

// The lab upgrades kubeadm and ClusterClass clusters, on the real controllers.
const AKS = 'stage-neu-apps';
const SHOOT = 'prod-neu-payments';
const TOPOLOGY = 'stage-eus2-search';
const CAPZ = 'dev-weu-platform';
const FOUND = 'aks-prod-weu-payments';

let sandbox, rollcall, api;
const clock = skippingClock();
const rolls = new Rolls(() => api);

beforeAll(async () => {
  const only = [AKS, SHOOT, TOPOLOGY, CAPZ];
  sandbox = await startSandbox({ only, standalone: 3, stepMs: 50 });
  rollcall = await startRollcall({
    kubeconfig: sandbox.kubeconfigPath,
    azure: { ...azureOf(sandbox), subscriptions: ['all'] },
    workloadAccess: true,
    clock,
  });
  api = rollcall.api;
  await vi.waitUntil(() => rollcall.services.unreadiness() === null, { timeout: 45_000 });
  await vi.waitUntil(async () => (await clusterNamed(FOUND))?.upgrades, { timeout: 45_000 });
});
afterAll(async () => {
  await rollcall?.close();
  await sandbox?.stop();
});

const clusterNamed = async (name) => (await api.list('/clusters')).find((one) => one.name === name);
const poolsOf = async (cluster) =>
  (await api.list('/pools')).filter(({ clusterName }) => clusterName === cluster);
const upgrade = async (version, ...clusters) => ({
  poolIds: (await Promise.all(clusters.map(poolsOf))).flat().map(({ id }) => id),
  goal: { version },
  stages: [{ name: 'All', concurrency: 5 }],
});
const aksNamed = (name) => sandbox.azure.cloud.aksClusters().find((one) => one.name === name);
const specOf = async (cluster) =>
  (await api.get(`/objects/${(await clusterNamed(cluster)).objectId}`)).yaml;

/** A reading of Azure is reused for some seconds. */
async function ended(roll) {
  const look = async () => {
    clock.skip(2000);
    const { state, pools } = await rolls.read(roll);
    return [state, ...pools.map((one) => `${one.name} ${one.state} ${one.message}`)].join('\n');
  };
  await expect.poll(look, { timeout: 100_000, interval: 400 }).toMatch(/^(succeeded|failed)/);
  return rolls.read(roll);
}

test.each([
  [{ goal: {}, clusters: '' }, 422, 'exactly one'],
  [{ goal: { version: '1.34', size: 'Standard_D8s_v5' }, clusters: '' }, 422, 'exactly one'],
  [{ goal: { version: '1.34' } }, 422, 'either'],
  [{ goal: { version: 'next' }, clusters: '' }, 400, 'version'],
  [{ goal: { image: 'newest' }, clusters: '', scope: 'outdated' }, 422, '"scope"'],
  [{ goal: { image: 'newest' }, clusters: 'colour:red' }, 400, 'colour'],
  [{ goal: { image: 'newest' }, poolIds: ['nope'] }, 404, 'nope'],
  [{ clusters: '' }, 422, 'goes with a "goal"'],
  [{}, 400, 'poolIds'],
])('%j is refused with %i', async (body, status, words) => {
  expect(await api.send('POST', '/rolls/plan', body)).toMatchObject({
    status,
    body: { detail: expect.stringContaining(words) },
  });
});

test("a stage can keep to AKS's own maintenance window, and says which cluster has none", async () => {
  const request = { ...(await upgrade('1.33', FOUND)), stages: [{ ownWindows: true }] };
  const { pools, estimate } = (await api.send('POST', '/rolls/plan', request)).body;
  const sundays = [{ days: ['sun'], start: '01:00', end: '05:00', timeZone: 'UTC+01:00' }];
  expect(pools.map(({ windows }) => windows)).toEqual([sundays, sundays, sundays, sundays]);
  const startsAt = new Date(estimate.stages[0].from);
  expect([startsAt.getUTCDay(), startsAt.getUTCHours() < 4]).toEqual([0, true]);

  const other = { ...(await upgrade('1.34', AKS)), stages: [{ ownWindows: true }] };
  expect((await api.send('POST', '/rolls/plan', other)).body.checks).toContainEqual(
    expect.objectContaining({ code: 'no-own-window', message: expect.stringContaining(AKS) }),
  );
});

test('a filter that matches nothing plans nothing, and cannot be started', async () => {
  const request = { goal: { version: '1.34' }, clusters: 'team:nobody' };
  expect(await rolls.plan(null, request)).toMatchObject({ pools: [], resolved: [] });
  expect(await api.send('POST', '/rolls', { ...request, reason: 'x' })).toMatchObject({
    status: 409,
  });
});

test('a skipped minor is refused, with a plan for the version that comes first', async () => {
  const { versions } = await api.get(`/rolls/offers?clusters=${FOUND}`);
  expect(versions.slice(0, 2)).toMatchObject([
    { version: '1.33', clusters: 1 },
    { version: '1.33.5', clusters: 1 },
  ]);
  const { checks } = await rolls.plan(null, { goal: { version: '1.34' }, clusters: FOUND });
  const refusals = checks.filter(({ level }) => level === 'refuse');
  expect(refusals).toMatchObject([
    { code: 'skips-minor', message: expect.stringContaining('Go to 1.33.5 first') },
  ]);
  const [step, leaveOut] = refusals[0].remedies;
  expect((await rolls.plan(null, step.plan)).pools.map(({ goal }) => goal.to)).toEqual(
    Array(4).fill('1.33.5'),
  );
  const without = await rolls.plan(null, leaveOut.plan);
  expect(without.leftOut.map(({ why }) => why)).toEqual(Array(4).fill('excluded'));
});

test('a start is refused once the goal resolves otherwise than was reviewed', async () => {
  const request = { goal: { image: 'newest' }, poolIds: (await upgrade('', SHOOT)).poolIds };
  const { resolved, pools } = await rolls.plan(null, request);
  expect(pools[0].goal).toMatchObject({ from: '1877.4.0', to: '1877.5.0', pinned: true });
  for (const reviewed of [
    resolved.slice(1),
    resolved.map((one) => ({ ...one, value: '1877.4.1' })),
  ])
    expect(
      await api.send('POST', '/rolls', { ...request, reason: 'x', resolved: reviewed }),
    ).toMatchObject({ status: 409, body: { detail: expect.stringContaining('reviewed') } });
});

const idOf = async (cluster, pool) =>
  (await poolsOf(cluster)).find(({ name }) => name === pool || name === `${cluster}-${pool}`).id;

/** Expects each pool's nodes to have one value in the proof, which Azure may take a moment to complete. */
async function expectProof(roll, field, values) {
  await rolls.reaches(roll, 'succeeded');
  const proved = async () => {
    clock.skip(1000);
    const items = await api.list(`/rolls/${roll.id}/instances`);
    return roll.pools.map(({ poolId }) => [
      ...new Set(items.filter((one) => one.poolId === poolId).map((one) => one[field])),
    ]);
  };
  await expect
    .poll(proved, { timeout: 90_000, interval: 200 })
    .toEqual(values.map((value) => [value]));
}

test('a later stage gets the image that the first got, though a newer one has come out', async () => {
  const poolIds = [await idOf(SHOOT, 'system'), await idOf(SHOOT, 'apps')];
  const request = { goal: { image: 'newest' }, poolIds };
  const roll = await rolls.start(null, { ...request, stages: [{ filter: 'system' }, {}] });
  await rolls.ask(roll, 'pause');
  const profile = {
    apiVersion: 'core.gardener.cloud/v1beta1',
    kind: 'CloudProfile',
    namespace: null,
    name: 'azure',
  };
  const { machineImages } = (await read(sandbox.client, profile)).spec;
  machineImages[0].versions.unshift({ ...machineImages[0].versions[0], version: '1877.6.0' });
  await patch(sandbox.client, profile, { spec: { machineImages } });
  await expect
    .poll(async () => (await rolls.plan(null, request)).pools.at(-1).goal.to)
    .toBe('1877.6.0');
  expect((await rolls.read(roll)).pools[1].startedAt).toBeNull();
  await rolls.ask(roll, 'resume');
  await expectProof(roll, 'imageVersion', ['1877.5.0', '1877.5.0']);
  // Every Shoot may have a pool of this name.
  expect((await rolls.read(roll)).events.map(({ message }) => message)).toContain(
    `${SHOOT} / apps: Set the image version to 1877.5.0`,
  );
});

test('nodes over an age are replaced, and younger ones stay', async () => {
  const pool = await idOf(CAPZ, 'general');
  const [first, ...old] = await api.instances(`${CAPZ}-general`);
  const { pools } = await rolls.reaches(
    await rolls.start(pool, { instanceIds: [first.id] }),
    'succeeded',
  );
  const young = pools[0].instances.find(({ stage }) => stage === 'new').name;
  const request = { goal: { olderThanDays: 1 }, poolIds: [pool] };
  const chosen = async () => (await rolls.plan(null, request)).pools.flatMap((one) => one.chosen);
  await expect.poll(chosen).toEqual(old.map(({ name }) => name));
  const roll = await rolls.start(null, request);
  expect(await rolls.reaches(roll, 'succeeded')).toMatchObject({ replaced: 2 });
  const kept = async () =>
    (await api.list(`/rolls/${roll.id}/instances`)).flatMap((one) =>
      one.isNew ? [] : one.instance,
    );
  await expect.poll(kept).toEqual([young]);
  await expect.poll(chosen).toEqual([]);
});

test('the newest image reaches CAPZ and AKS pools', async () => {
  const change = { field: 'image', value: '2026.12.1' };
  await rolls.reaches(await rolls.start(await idOf(CAPZ, 'general'), { change }), 'succeeded');
  const poolIds = [
    await idOf(CAPZ, 'workers'),
    await idOf(AKS, 'system'),
    await idOf(FOUND, 'burst'),
  ];
  const request = { goal: { image: 'newest' }, poolIds, stages: [{ concurrency: 3 }] };
  // The new image is known once Azure has been read again.
  const leftOut = async () => (clock.skip(2000), (await rolls.plan(null, request)).leftOut);
  await expect.poll(leftOut, { timeout: 90_000, interval: 400 }).toEqual([]);
  const roll = await rolls.start(null, request);
  await expectProof(roll, 'imageVersion', ['2026.12.1', '202612.06.0', '202612.06.0']);
});

test('a VM size reaches every node of a MachineDeployment and a Shoot, and can be rolled back', async () => {
  const size = 'Standard_D16s_v5';
  const poolIds = [await idOf(CAPZ, 'general'), await idOf(SHOOT, 'system')];
  const roll = await rolls.start(null, {
    goal: { size },
    poolIds,
    stages: [{ name: 'Both', concurrency: 2 }],
  });
  await expectProof(roll, 'size', [size, size]);
  const { rollbacks } = await api.get(`/rolls/${roll.id}/follow-ups`);
  expect(rollbacks).toMatchObject([{ change: { value: 'Standard_D4s_v5' } }]);
  expect((await rolls.plan(null, rollbacks[0])).waves).toMatchObject([
    { name: 'Both', gates: { concurrency: 2 } },
  ]);
  await expect.poll(() => rolls.refusals(null, rollbacks[0])).toEqual([]);
});

test('rolls upgrade AKS, a Shoot and a deferred pool, each control plane before its pools', async () => {
  // Its one deferred pool must catch up before the Cluster takes another version.
  const { checks } = await rolls.plan(null, await upgrade('1.34', TOPOLOGY));
  const { code, remedies } = checks.find(({ level }) => level === 'refuse');
  expect(code).toBe('upgrade-unfinished');
  const catchUp = await rolls.start(null, remedies[0].plan);
  const found = await rolls.start(null, await upgrade('1.33', FOUND));
  expect(catchUp.pools.map(({ name }) => name)).toEqual([`${TOPOLOGY}-batch`]);
  expect(found.acknowledged).toContain('source-must-follow');
  const roll = await rolls.start(null, await upgrade('1.34', AKS, SHOOT));
  expect(await ended(catchUp)).toMatchObject({ state: 'succeeded' });
  for (const { state, pools, events } of [await ended(roll), await ended(found)]) {
    expect(events.filter(({ level }) => level === 'error' || level === 'warning')).toEqual([]);
    expect(state).toBe('succeeded');
    for (const [plane, ...others] of Map.groupBy(pools, (one) => one.clusterId).values()) {
      expect(plane.name).toMatch(/-control-plane$/);
      expect(others.filter(({ startedAt }) => startedAt < plane.finishedAt)).toEqual([]);
      expect(others.map(({ replaced }) => replaced)).toEqual(others.map(({ total }) => total));
      expect(others.filter(({ message }) => message)).toEqual([]);
    }
  }
  const { items } = await api.get(`/rolls/${roll.id}/instances`);
  expect([...new Set(items.map(({ version }) => version?.slice(0, 5)))]).not.toContain('v1.33');
  expect(aksNamed(FOUND).tags).toMatchObject({ team: 'payments' });
  for (const [name, version] of [
    [AKS, '1.34.2'],
    [FOUND, '1.33.5'],
  ])
    for (const part of [aksNamed(name), ...aksNamed(name).pools])
      expect(part.version).toBe(version);
  expect(await api.get(`/rolls/${roll.id}/follow-ups`)).toMatchObject({
    rollbacks: [],
    note: expect.stringContaining('cannot be rolled back'),
  });
  // Nothing that held a pool back is left.
  expect(await specOf(TOPOLOGY)).not.toContain('defer-upgrade');
  expect(await specOf(SHOOT)).not.toMatch(/held-pools|1\.33\.5/);
  const again = await rolls.plan(null, await upgrade('1.34', SHOOT));
  expect(again.pools).toEqual([]);
});

test('no pool begins after its control plane has failed, though the roll goes on', async () => {
  sandbox.faults.enable('never-ready', {
    namespace: `rg-${FOUND}`,
    name: `${FOUND}-control-plane`,
  });
  await expect
    .poll(async () => (clock.skip(60_000), (await clusterNamed(FOUND)).upgrades))
    .toEqual(['1.34.2']);
  const request = { ...(await upgrade('1.34', FOUND)), pacing: { stopOnFailure: false } };
  const { state, pools } = await ended(await rolls.start(null, request));
  expect([state, pools[0].message]).toEqual(['failed', expect.stringContaining('as Failed')]);
  expect(pools.slice(1)).toMatchObject(
    Array(3).fill({ startedAt: null, message: expect.stringContaining('did not succeed') }),
  );
  expect(aksNamed(FOUND).pools.map(({ version }) => version)).toEqual(Array(3).fill('1.33.5'));
});
