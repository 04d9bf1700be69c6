import type { NodeActions } from '@rollcall/model';
import { startSandbox, startTcpProxy } from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { findVmById } from '../../apps/sandbox/src/azure/vm-api.ts';
import { ROLL } from '../../apps/server/src/rolls/records/records.ts';
import { patch } from '../support/kube.ts';
import { Rolls } from '../support/pool-rolls.ts';
import { succeed } from '../support/process.ts';
import { realPool } from '../support/real-pool.ts';
import { azureOf, startRollcall } from '../support/rollcall.ts';
import { skippingClock } from '../support/skipping-clock.ts';
import { toolPath } from '../support/tools.ts';

const CLUSTER = 'dev-weu-platform';
const GENERAL = { namespace: 'platform', name: `${CLUSTER}-general` };
const WORKERS = { namespace: 'platform', name: `${CLUSTER}-workers` };
const PLANE = { namespace: 'platform', name: `${CLUSTER}-control-plane` };

let sandbox, rollcall, api, kubeconfig;
const clock = skippingClock();
const rolls = new Rolls(() => api);

async function restart() {
  await rollcall?.close();
  const { endpoint, caFile, tokenFile } = sandbox.spot;
  rollcall = await startRollcall({
    kubeconfig,
    azure: { ...azureOf(sandbox), subscriptions: ['all'] },
    spot: { endpoint, caFile, tokenFile },
    workloadAccess: true,
    clock,
  });
  api = rollcall.api;
  await vi.waitUntil(() => rollcall.services.unreadiness() === null, { timeout: 45_000 });
}

beforeAll(async () => {
  sandbox = await startSandbox({ clusters: 6, standalone: 8, stepMs: 50 });
  kubeconfig = (await sandbox.workloads.startGarden()).kubeconfigPath;
  // A reading of Azure is reused for two seconds, and a change to a node outdates it.
  sandbox.nodes.onChange(() => clock.skip(2000));
  await restart();
});
afterAll(async () => {
  await rollcall?.close();
  await sandbox?.stop();
});

const actionsOf = ({ id }): Promise<NodeActions> => api.get(`/instances/${id}/actions`);
const refusalOf = async (instance, wanted) =>
  (await actionsOf(instance)).actions.find(({ action }) => action === wanted).refusal;
const refusals = async (instance) =>
  Object.fromEntries(
    (await actionsOf(instance)).actions.map(({ action, refusal }) => [
      action,
      refusal?.code ?? null,
    ]),
  );
const choose = (action, instances) => ({ action, instanceIds: instances.map(({ id }) => id) });
const begin = (action, instances) => rolls.start(instances[0].poolId, choose(action, instances));
const carryOut = async (action, instances) =>
  rolls.reaches(await begin(action, instances), 'succeeded');
const vmOf = ({ vm }) => findVmById(sandbox.azure.cloud, vm.resourceId);
const posts = (verb) => sandbox.azure.requests.filter(({ url }) => url.includes(`/${verb}?`));

/** Azure is read again as it would be for someone who has the pool open. */
async function seen(poolName, matches, count) {
  let found;
  await expect
    .poll(
      async () => {
        clock.skip(2000);
        const { id } = await api.pool(poolName);
        const { focus, fleet } = rollcall.services.sources;
        await focus.refresh(fleet.pool(id));
        return (found = (await api.instances(poolName)).filter(matches)).length;
      },
      { interval: 300 },
    )
    .toBe(count);
  return found;
}

function killTwo(pool, poolName = pool.name) {
  sandbox.faults.enable('vms-stopped', pool);
  onTestFinished(() => sandbox.faults.disable('vms-stopped', pool));
  return seen(poolName, ({ vm, node }) => vm.power === 'deallocated' && node.ready === false, 2);
}

/** As an operator would: pasted into a shell whose current context is no help. */
const paste = (command) =>
  succeed(['sh', '-c', command], { cwd: '/', env: { ...process.env, KUBECONFIG: kubeconfig } });

describe('dead nodes', () => {
  test.each([GENERAL, WORKERS])('two of $name are replaced together', async (pool) => {
    const dead = await killTwo(pool);
    const { desired } = await api.pool(pool.name);
    expect(await actionsOf(dead[0])).toMatchObject({
      recommended: { action: 'start' },
      deadInstanceIds: dead.map(({ id }) => id),
    });
    const roll = await begin('replace', dead);
    expect(roll.plan.pools[0]).toMatchObject({
      batch: 2,
      lowestCapacity: desired - 2,
      highestCapacity: desired,
    });
    const { events } = await rolls.reaches(roll, 'succeeded');
    expect(events.filter(({ level }) => level === 'warning')).toEqual([]);
    await seen(pool.name, ({ ready }) => ready, desired);
  });

  test('in AKS they can only be replaced, and are', async () => {
    const pool = { namespace: 'apps', name: 'stage-neu-apps-apps' };
    const dead = await killTwo(pool);
    expect(await refusals(dead[0])).toMatchObject({
      start: 'owned-by-aks',
      restart: 'owned-by-aks',
      replace: null,
    });
    expect((await actionsOf(dead[0])).recommended.action).toBe('replace');
    await carryOut('replace', dead);
    expect(dead.map(vmOf)).toEqual([undefined, undefined]);
  });

  test('in Gardener one is started, with a warning, and the other replaced', async () => {
    const namespace = 'shoot--payments--prod-neu-payments';
    const { name } = (await api.list('/pools')).find(
      (pool) => pool.provider === 'gardener' && pool.name.endsWith('apps'),
    );
    // Each of its zones has one node.
    sandbox.faults.enable('vms-stopped', { namespace, name: `${namespace}-apps-z2` });
    const [first, second] = await killTwo({ namespace, name: `${namespace}-apps-z1` }, name);
    expect(await refusals(first)).toMatchObject({ cordon: 'workload-read-only', start: null });
    await carryOut('replace', [second]);
    expect(await carryOut('start', [first])).toMatchObject({ acknowledged: ['may-be-replaced'] });
    expect([vmOf(first).record.power, vmOf(second)]).toEqual(['running', undefined]);
  });

  test('in Ocean they are rolled by name', async () => {
    const dead = await killTwo({ namespace: '', name: 'prod-weu-apps-general' });
    expect(await refusals(dead[0])).toMatchObject({ start: 'owned-by-aks', replace: null });
    await carryOut('replace', dead);
    expect(dead.map(vmOf)).toEqual([undefined, undefined]);
  });

  test('a sound node is refused beside them, with the buttons that mend them', async () => {
    const dead = await killTwo(WORKERS);
    const [sound] = (await api.instances(WORKERS.name)).filter(({ ready }) => ready);
    const { code, remedies } = await refusalOf(sound, 'replace');
    expect([code, ...remedies.map(({ plan }) => plan)]).toMatchObject([
      'pool-health',
      choose('start', dead),
      choose('replace', dead),
    ]);

    const roll = await rolls.reaches(
      await rolls.start(sound.poolId, remedies[0].plan),
      'succeeded',
    );
    expect(dead.map((one) => vmOf(one).record.power)).toEqual(['running', 'running']);
    expect(await api.list('/activity')).toContainEqual(
      expect.objectContaining({ rollId: roll.id, action: 'start', outcome: 'succeeded' }),
    );
    await expect.poll(() => refusalOf(sound, 'replace')).toBeNull();
  });

  test('a control plane without quorum loses no member, and is started instead', async () => {
    const dead = await killTwo(PLANE);
    const { checks } = await rolls.plan(dead[0].poolId, choose('replace', dead));
    expect(checks[0]).toMatchObject({ level: 'refuse', code: 'etcd-quorum' });
    expect(checks[0].remedies.map(({ plan }) => plan)).toMatchObject([choose('start', dead)]);
    await carryOut('start', dead);
  });

  test('one whose ephemeral disk is lost is not started', async () => {
    const [one] = await api.instances(GENERAL.name);
    vmOf(one).change({ power: 'deallocated', hasEphemeralDisk: true });
    onTestFinished(() => vmOf(one).change({ power: 'running', hasEphemeralDisk: false }));
    await seen(GENERAL.name, ({ vm, node }) => vm.power === 'deallocated' && !node.ready, 1);
    expect(await refusals(one)).toMatchObject({ start: 'ephemeral-disk', restart: 'vm-stopped' });
    expect((await actionsOf(one)).recommended.action).toBe('replace');
  });
});

test('a restart waits for a real disruption budget, outlives its server, and boots the VM once', async (context) => {
  await seen(GENERAL.name, ({ ready }) => !ready, 0);
  const real = await realPool(context, sandbox, `platform/${CLUSTER}`, GENERAL);
  await real.block();
  const [one] = await api.instances(GENERAL.name);
  const roll = await begin('restart', [one]);
  await real.expectHeld();
  const { pools } = await rolls.reaches(roll, 'blocked');
  expect([pools[0].blocker.code, posts('restart')]).toEqual(['drain-blocked', []]);
  if (toolPath('kubectl'))
    expect(await paste(pools[0].blocker.command)).toMatch(/^Name: +checkout/);
  expect(await refusalOf(one, 'drain')).toMatchObject({
    remedies: [{ link: { page: 'roll', id: roll.id } }],
  });

  await restart();
  sandbox.azure.faults.writes.push('lose-reply');
  real.lift();
  expect(await rolls.reaches(roll, 'succeeded')).toMatchObject({ action: 'restart', replaced: 1 });
  await real.expectEvicted([one.node.name]);
  expect(posts('restart')).toHaveLength(1);
  await seen(GENERAL.name, ({ node }) => node.unschedulable, 0);
});

test('a drained node stays cordoned until it is uncordoned, which is then recommended', async () => {
  const [one] = await api.instances(WORKERS.name);
  await carryOut('drain', [one]);
  await expect.poll(() => refusals(one)).toMatchObject({ cordon: 'nothing-to-do', uncordon: null });
  expect((await actionsOf(one)).recommended.action).toBe('uncordon');
  await carryOut('uncordon', [one]);
  await seen(WORKERS.name, ({ node }) => node.unschedulable, 0);
});

test('a roll that is stored in format 2 finishes as a replacement', async () => {
  const [one] = await api.instances(GENERAL.name);
  sandbox.faults.enable('never-ready', GENERAL);
  const roll = await begin('replace', [one]);
  await rolls.ask(roll, 'pause');
  await rolls.reaches(roll, 'paused');
  await rollcall.services.records.update({ ...ROLL, format: 2 }, roll.id, (record) => ({
    ...record,
    action: undefined,
  }));
  await restart();
  sandbox.faults.disable('never-ready', GENERAL);
  await rolls.ask(roll, 'resume');
  expect(await rolls.reaches(roll, 'succeeded')).toMatchObject({ action: 'replace', replaced: 1 });
});

test('a VM is not drained if Azure would refuse to restart it', async () => {
  sandbox.azure.faults.grantedActions = ['*/read'];
  onTestFinished(() => void (sandbox.azure.faults.grantedActions = ['*']));
  const one = (await api.instances(WORKERS.name)).at(-1);
  const { checks } = await rolls.plan(one.poolId, choose('restart', [one]));
  expect(checks[0]).toMatchObject({
    code: 'forbidden',
    message: expect.stringContaining('virtualMachineScaleSets/virtualMachines/restart/action'),
    remedies: [
      { command: expect.stringMatching(/^az role assignment create --role 'Rollcall Roller /) },
    ],
  });
});

test("a node's actions are offered while Azure is silent", async () => {
  const cable = await startTcpProxy(sandbox.azure.endpoint);
  onTestFinished(() => cable.close());
  const other = await startRollcall({
    kubeconfig,
    azure: { ...azureOf(sandbox), endpoint: cable.url },
    workloadAccess: true,
  });
  onTestFinished(other.close);
  const stopped = await vi.waitUntil(
    async () =>
      (await other.api.instances('prod-weu-payments-workers')).find(
        ({ vm, node }) => vm.power === 'deallocated' && node.unschedulable === false,
      ),
    45_000,
  );
  cable.silence();
  const { actions } = await other.api.get<NodeActions>(`/instances/${stopped.id}/actions`);
  expect(Object.fromEntries(actions.map(({ action, refusal }) => [action, refusal]))).toMatchObject(
    {
      drain: null,
      start: { code: 'azure-unread', message: 'Its cloud is slow to answer.' },
    },
  );
});

test('a VM that nothing owns says how to remove it, and offers nothing', async () => {
  const { instanceId, command } = (await api.findings()).find(
    ({ code }) => code === 'vm-without-machine',
  );
  const { actions, removal, recommended } = await actionsOf({ id: instanceId });
  expect([recommended, ...new Set(actions.map(({ refusal }) => refusal.code))]).toEqual([
    null,
    'no-owner',
  ]);
  expect(removal[0].command).toBe(command);
  expect(command).toMatch(/^az vmss delete-instances .* --instance-ids \d+$/);
});

test('every refusal of every node has a remedy, and only owners that allow it offer a restart', async () => {
  const restartable = new Set();
  for (const pool of await api.list('/pools')) {
    for (const instance of (await api.list(`/pools/${pool.id}/instances`)).slice(0, 1)) {
      const { actions, removal } = await actionsOf(instance);
      expect(actions.filter(({ refusal }) => refusal && !refusal.remedies?.length)).toEqual([]);
      if (!actions.find(({ action }) => action === 'restart').refusal)
        restartable.add(pool.provider);
      // Azure is connected, so no button may send the user to reconnect it.
      expect(actions.map(({ refusal }) => refusal?.code)).not.toContain('azure-unread');
      for (const action of removal ? [] : ['cordon', 'restart', 'replace']) {
        const { checks } = await rolls.plan(pool.id, choose(action, [instance]));
        expect(
          checks.filter(({ level, remedies }) => level === 'refuse' && !remedies?.length),
        ).toEqual([]);
      }
    }
  }
  expect([...restartable]).toEqual(['capz']);
});

test.each([
  [{ action: 'cordon' }, 422],
  [{ action: 'reboot', instanceIds: ['a'] }, 400],
  [{ action: 'drain', instanceIds: ['a'] }, 404],
])('%j is a %i', async (choices, status) => {
  const poolIds = [(await api.pool(GENERAL.name)).id];
  expect(await api.send('POST', '/rolls/plan', { poolIds, ...choices })).toMatchObject({ status });
});

describe.skipIf(!toolPath('kubectl'))('pasted into a shell,', () => {
  test("a refusal's command resolves it", async () => {
    const [one] = await api.instances(GENERAL.name);
    await patch(sandbox.client, await api.object('Cluster', CLUSTER), { spec: { paused: true } });
    await patch(sandbox.client, await api.object('MachineDeployment', GENERAL.name), {
      metadata: { annotations: { 'cluster.x-k8s.io/paused': '' } },
    });
    const command = async () => (await refusalOf(one, 'replace'))?.remedies[0].command;
    await expect.poll(command).toMatch(/patch cluster[^]*annotate machinedeployment/);
    await paste(await command());
    await expect.poll(command).toBeUndefined();
  });

  test('the command that a read-only server gives reaches the workload cluster', async () => {
    await sandbox.workloads.startApiServer(`platform/${CLUSTER}`);
    const reader = await startRollcall({
      kubeconfig,
      namespaces: ['platform'],
      readOnly: true,
      workloadAccess: true,
    });
    onTestFinished(() => reader.close());
    const [one] = await api.instances(GENERAL.name);
    const refusal = async () =>
      (await reader.api.get<NodeActions>(`/instances/${one.id}/actions`)).actions[0].refusal;
    await expect.poll(refusal).toMatchObject({ code: 'read-only' });
    expect(await paste((await refusal()).remedies[0].command)).toBe(
      `node/${one.node.name} cordoned\n`,
    );
  });
});
