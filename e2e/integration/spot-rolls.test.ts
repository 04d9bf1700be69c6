import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { patch, read } from '../support/kube.ts';
import { Rolls } from '../support/pool-rolls.ts';
import { realPool } from '../support/real-pool.ts';

import { startRollcall } from '../support/rollcall.ts';
import { skippingClock } from '../support/skipping-clock.ts';

let sandbox, rollcall, general, batch;
const clock = skippingClock();
const rolls = new Rolls(() => rollcall.api);

async function restart() {
  await rollcall?.close();
  const { endpoint, caFile, tokenFile } = sandbox.spot;
  rollcall = await startRollcall({
    kubeconfig: sandbox.kubeconfigPath,
    spot: { endpoint, caFile, tokenFile },
    clock,
  });
  await vi.waitUntil(() => rollcall.services.unreadiness() === null, { timeout: 45_000 });
}

beforeAll(async () => {
  sandbox = await startSandbox({ clusters: 6, only: ['spot'], stepMs: 100 });
  // A rolling cluster is read every five seconds, and a node's end is what these tests wait for.
  sandbox.nodes.onChange(({ type }) => type === 'DELETED' && clock.skip(5000));

  await restart();
  const [ocean] = await rollcall.api.list('/objects?kind=OceanAks');
  [general, batch] = await Promise.all(
    ['general', 'batch'].map((group) => rollcall.api.pool(`${ocean.name}-${group}`)),
  );
  await vi.waitUntil(async () => (await rollcall.api.pool(batch.name)).ready === 2, {
    timeout: 45_000,
  });
});
beforeEach(() => void sandbox.spot.requests.splice(0));
afterAll(async () => {
  await rollcall?.close();
  await sandbox?.stop();
});

const nodesOf = async ({ name }) => (await rollcall.api.instances(name)).map((one) => one.name);
const sent = (method) => sandbox.spot.requests.filter((request) => request.method === method);
const posted = () => sent('POST').map(({ body }) => JSON.parse(body));
const survivors = async (pool, originals) =>
  (await nodesOf(pool)).filter((name) => originals.includes(name));

const realOf = (context, { name, clusterName }) =>
  realPool(context, sandbox, `rg-${clusterName}/${clusterName}`, { namespace: '', name });

/** Gives what lifts it. */
function fault(name, pool) {
  const lift = () => sandbox.faults.disable(name, { namespace: '', name: pool.name });
  sandbox.faults.enable(name, { namespace: '', name: pool.name });
  onTestFinished(lift);
  return lift;
}

function spotFault(name) {
  const lift = () => void (sandbox.spot.faults[name] = false);
  sandbox.spot.faults[name] = true;
  onTestFinished(lift);
  return lift;
}

test('a group is rolled alone and once, though the reply is lost and the server restarts', async (context) => {
  const real = await realOf(context, general);

  const [originals, neighbours] = [await nodesOf(general), await nodesOf(batch)];
  const { status } = await read(
    sandbox.client,
    await rollcall.api.object('OceanAksVng', general.name),
  );
  spotFault('loseReplies');
  const roll = await rolls.start(general.id, {
    options: { batchSizePercentage: 50, comment: 'Kernel' },
  });
  await expect.poll(posted).toHaveLength(1);
  await restart();
  expect(await rolls.reaches(roll, 'succeeded')).toMatchObject({ replaced: 4 });
  expect(posted()).toEqual([
    {
      vngIds: [status.atProvider.id],
      batchSizePercentage: 50,
      batchMinHealthyPercentage: 50,
      respectPdb: true,
      respectRestrictScaleDown: true,
      comment: expect.stringMatching(new RegExp(`${roll.id}.* Kernel$`)),
    },
  ]);
  expect(await survivors(general, originals)).toEqual([]);
  expect(await nodesOf(general)).toHaveLength(4);
  expect(await nodesOf(batch)).toEqual(neighbours);
  await real.expectEvicted();
});

test('one node that a budget holds is named, and replaced once it is asked for again', async (context) => {
  const real = await realOf(context, batch);

  const [chosen, other] = await rollcall.api.instances(batch.name);
  await real.block();

  const roll = await rolls.start(batch.id, { instanceIds: [chosen.id] });
  const { pools } = await rolls.reaches(roll, 'blocked');
  expect(pools[0].blocker).toMatchObject({
    node: chosen.name,
    message: expect.stringContaining('COMPLETED'),
  });
  await real.expectHeld();
  real.lift();
  await sandbox.workloads.settled();

  await rolls.ask(roll, 'pause');
  await rolls.reaches(roll, 'paused');
  await rolls.ask(roll, 'resume');
  await rolls.reaches(roll, 'succeeded');
  expect(posted().map(({ nodeNames }) => nodeNames)).toEqual([[chosen.name], [chosen.name]]);
  expect(await survivors(batch, [chosen.name, other.name])).toEqual([other.name]);
  await real.expectEvicted([chosen.name]);
});

test('a pause stops the roll, and a resume asks only for the originals that are left', async () => {
  const originals = await nodesOf(batch);
  const lift = fault('never-ready', batch);
  const roll = await rolls.start(batch.id);
  await expect
    .poll(async () => (await rolls.read(roll)).pools[0].instances.map(({ stage }) => stage))
    .toContain('draining');
  expect(await rolls.refusals(general.id)).toEqual(['already-changing']);
  await rolls.ask(roll, 'pause');
  await rolls.reaches(roll, 'paused');
  expect(sent('PUT')).toMatchObject([{ status: 200 }]);
  await rolls.ask(roll, 'resume');
  lift();
  await rolls.reaches(roll, 'succeeded');
  expect(posted().map(({ nodeNames }) => nodeNames)).toEqual([undefined, [originals[1]]]);
  expect(await survivors(batch, originals)).toEqual([]);
  expect(await nodesOf(batch)).toHaveLength(2);
});

test('a roll that Spot fails names the nodes that it left', async () => {
  const originals = await nodesOf(batch);
  fault('bootstrap-failed', batch);
  const { message } = await rolls.reaches(await rolls.start(batch.id), 'failed');
  expect(message).toContain(`${originals[0]}: could not be replaced`);
  expect(posted()).toHaveLength(1);
});

test('a token that may only read blocks the roll, which a cancel then ends', async () => {
  spotFault('readOnlyToken');
  const roll = await rolls.start(general.id);
  expect((await rolls.reaches(roll, 'blocked')).message).toContain('may not roll');
  await rolls.ask(roll, 'cancel');
  await rolls.reaches(roll, 'cancelled');
  expect(sent('POST')).toMatchObject([{ status: 403 }]);
});

test("a cancel stops Spot's roll", async () => {
  fault('never-ready', general);
  const roll = await rolls.start(general.id);
  await expect.poll(() => sent('POST')).toMatchObject([{ status: 200 }]);
  await rolls.ask(roll, 'cancel');
  expect((await rolls.reaches(roll, 'cancelled')).message).toContain('is stopped');
  expect(sent('PUT')).toMatchObject([{ status: 200 }]);
});

test.each([
  ['Crossplane', () => general, 0],
  ['Rollcall', () => batch, 1],
])('a carried version is rolled by %s, once Spot has it', async (_who, poolOf, requests) => {
  // A new server has read Spot since the last test's roll ended, and has a whole budget.
  await restart();
  const pool = poolOf();
  await expect.poll(() => nodesOf(pool)).toHaveLength(pool === general ? 4 : 2);
  const originals = await nodesOf(pool);
  const { version } = sandbox.azure.cloud
    .aksClusters()
    .find(({ name }) => name === pool.clusterName);
  const roll = await rolls.start(pool.id, { change: { field: 'version', value: version } });
  await rolls.reaches(roll, 'succeeded');
  expect(await survivors(pool, originals)).toEqual([]);
  expect(posted()).toHaveLength(requests);
});

test('a roll that an edit began is shown as begun elsewhere', async () => {
  fault('never-ready', general);
  const group = await rollcall.api.object('OceanAksVng', general.name);
  await patch(sandbox.client, group, { spec: { forProvider: { osDiskSizeGb: 256 } } });
  await expect
    .poll(() => rolls.refusals(general.id), { interval: 1500 })
    .toContain('already-changing');
  await expect
    .poll(() => rollcall.api.list('/rolls'))
    .toContainEqual(
      expect.objectContaining({
        begunElsewhere: true,
        total: 4,
        pools: [expect.objectContaining({ poolId: general.id })],
      }),
    );
});
