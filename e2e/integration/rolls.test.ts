import { systemClock } from '@rollcall/clock';
import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { openStream } from '../support/event-stream.ts';
import { GENERATIONS, patch, read, realCrds, remove, userWith } from '../support/kube.ts';
import { azureOf, startRollcall } from '../support/rollcall.ts';

const DEPLOYMENT = {
  kind: 'MachineDeployment',
  namespace: 'platform',
  name: 'dev-weu-platform-general',
};
const CONTROL_PLANE = {
  kind: 'KubeadmControlPlane',
  namespace: 'platform',
  name: 'dev-weu-platform-control-plane',
};

const stored = (kind, name, namespace = 'rollcall') => ({
  apiVersion: 'v1',
  kind,
  namespace,
  name,
});

describe.each(GENERATIONS)('rolls on Cluster API %s', (generation) => {
  let sandbox, rollcall, api;
  const newest = generation === 'v1beta2';

  async function restart(options = {}) {
    await rollcall?.close();
    rollcall = await startRollcall({ kubeconfig: sandbox.kubeconfigPath, ...options });
    api = rollcall.api;
    await expect.poll(() => rollcall.services.unreadiness()).toBeNull();
  }

  beforeAll(async () => {
    sandbox = await startSandbox({ clusters: 1, stepMs: 50, crds: realCrds(generation) });
    rollcall = await startRollcall({ kubeconfig: sandbox.kubeconfigPath });
    api = rollcall.api;
  });
  afterAll(async () => {
    await rollcall?.close();
    await sandbox?.stop();
  });

  const names = async (pool) => (await api.instances(pool.name)).map(({ name }) => name);
  const rowOf = (pool) => api.object(pool.kind, pool.name);
  const specOf = async (pool) => (await read(sandbox.client, await rowOf(pool))).spec;
  const rollTimeOf = async (pool) =>
    (await specOf(pool)).rollout?.after ?? (await specOf(pool)).rolloutAfter;
  const rollTime = (time) => ({
    spec: newest ? { rollout: { after: time } } : { rolloutAfter: time },
  });
  const ends = (roll, state) =>
    expect.poll(async () => (await api.get(`/rolls/${roll.id}`)).state).toBe(state);

  async function plan(...pools) {
    const poolIds = await Promise.all(pools.map(async ({ name }) => (await api.pool(name)).id));
    const { body } = await api.send('POST', '/rolls/plan', { poolIds });
    const codes = (level) =>
      body.checks.filter((check) => check.level === level).map(({ code }) => code);
    return {
      ...body,
      refusals: codes('refuse'),
      request: { poolIds, reason: 'Kernel patch', acknowledge: codes('warn') },
    };
  }

  const settled = (pool) =>
    expect.poll(() => api.pool(pool.name)).toMatchObject({ health: 'healthy', outdated: 0 });

  async function start(...pools) {
    for (const pool of pools) await settled(pool);
    const answer = await api.send('POST', '/rolls', (await plan(...pools)).request);
    expect(answer).toMatchObject({ status: 201 });
    return answer.body;
  }

  /** Starts a roll that stops at its first drain until `release` is called. */
  async function startHeld(pool) {
    await settled(pool);
    sandbox.faults.enable('drain-blocked', pool);
    const release = () => sandbox.faults.disable('drain-blocked', pool);
    onTestFinished(release);
    const roll = await start(pool);
    await expect
      .poll(async () =>
        (await api.get(`/rolls/${roll.id}`)).pools[0].instances.map(({ stage }) => stage),
      )
      .toContain('draining');
    return { roll, release };
  }

  test.each([DEPLOYMENT, CONTROL_PLANE])(
    'replaces every Machine of a $kind exactly once, within the planned capacity',
    async (pool) => {
      const originals = await names(pool);
      const planned = await plan(pool);
      expect(planned.pools).toMatchObject([
        { instances: 3, batch: 1, lowestCapacity: 3, highestCapacity: 4 },
      ]);
      expect(planned.confirmName).toBe(pool === CONTROL_PLANE ? pool.name : null);
      const { id } = await api.pool(pool.name);
      const stream = await openStream(rollcall.url, `fleet,pool:${id}`);
      onTestFinished(() => stream.close());

      const roll = await start(pool);
      await ends(roll, 'succeeded');
      const replacements = await names(pool);
      expect(replacements.filter((name) => !originals.includes(name))).toHaveLength(3);
      expect(await api.get(`/rolls/${roll.id}`)).toMatchObject({
        reason: 'Kernel patch',
        user: expect.any(String),
        total: 3,
        replaced: 3,
        finishedAt: expect.any(String),
      });
      await expect
        .poll(() => stream.topics.fleet.rolls.find((one) => one.id === roll.id).state)
        .toBe('succeeded');

      const sent = (collection) =>
        stream.events.flatMap(({ data }) => data.rows?.[collection] ?? []);
      expect(new Set(sent('instances').map(({ name }) => name))).toEqual(
        new Set([...originals, ...replacements]),
      );
      expect(
        Math.min(
          ...sent('pools')
            .filter((row) => row.id === id)
            .map(({ ready }) => ready),
        ),
      ).toBe(3);
      expect(sent('findings')).toEqual([]);
    },
  );

  test("takes the time from the API server, not from this server's clock", async () => {
    await restart({ clock: { ...systemClock, now: () => Date.now() + 3_600_000 } });
    onTestFinished(() => restart());
    const roll = await start(DEPLOYMENT);
    await ends(roll, 'succeeded');
    expect(Date.parse(await rollTimeOf(DEPLOYMENT))).toBeLessThanOrEqual(Date.now());
  });

  test('goes on after a restart, with the same roll time', async () => {
    const { roll, release } = await startHeld(DEPLOYMENT);
    const written = await rollTimeOf(DEPLOYMENT);
    await restart();
    release();
    await ends(roll, 'succeeded');
    expect(await rollTimeOf(DEPLOYMENT)).toBe(written);
  });

  test.each([DEPLOYMENT, CONTROL_PLANE])('pauses and resumes a $kind', async (pool) => {
    const { roll, release } = await startHeld(pool);
    expect((await api.send('POST', `/rolls/${roll.id}/pause`)).status).toBe(200);
    await ends(roll, 'paused');
    const { spec, metadata } = await read(sandbox.client, await rowOf(pool));
    expect(
      pool === DEPLOYMENT ? spec.paused : metadata.annotations['cluster.x-k8s.io/paused'],
    ).toBeTruthy();
    release();
    await expect.poll(async () => (await api.get(`/rolls/${roll.id}`)).replaced).toBe(1);
    expect((await api.get(`/rolls/${roll.id}`)).state).toBe('paused');

    await api.send('POST', `/rolls/${roll.id}/resume`);
    await ends(roll, 'succeeded');
    expect((await api.pool(pool.name)).health).toBe('healthy');
    expect(await api.send('POST', `/rolls/${roll.id}/pause`)).toMatchObject({ status: 409 });
  });

  if (!newest) return;

  describe('when things go wrong', () => {
    const recordOf = (roll) => api.get(`/rolls/${roll.id}`);
    const command = (roll, name) => api.send('POST', `/rolls/${roll.id}/${name}`);
    const isPoolPatch = ({ method }) => method === 'PATCH';
    const loseReply = async (send) => {
      await send();
      throw new Error('The reply was lost.');
    };

    /** Comes between the server and the API server, for everything but watches. */
    function intercept(matches, handle) {
      const { client } = rollcall.services.sources.home;
      const send = client.request.bind(client);
      const spy = vi
        .spyOn(client, 'request')
        .mockImplementation((request) =>
          matches(request) ? handle(() => send(request), request) : send(request),
        );
      onTestFinished(() => spy.mockRestore());
      return spy;
    }

    /** Restarts on a clock that can jump, and on which an idle runner looks again at once. */
    async function restartOnBriskClock() {
      const clock = {
        skipped: 0,
        now: () => Date.now() + clock.skipped,
        after: (delayMs, callback) => systemClock.after(delayMs === 4000 ? 0 : delayMs, callback),
      };
      await restart({ clock });
      onTestFinished(() => restart());
      return clock;
    }

    test('it is rolled once, though the first reply about each object is lost', async () => {
      await restartOnBriskClock();
      await settled(DEPLOYMENT);
      const { request } = await plan(DEPLOYMENT);
      const sent = new Set();
      const spy = intercept(
        ({ method, path }) => method && !path.includes('selfsubject'),
        (send, { method, path, body }) => {
          const write = `${method} ${path} ${body.metadata?.name}`;
          return sent.has(write) ? send() : (sent.add(write), loseReply(send));
        },
      );
      const post = () => api.send('POST', '/rolls', request, { 'idempotency-key': 'lossy' });
      expect((await post()).status).toBe(502);
      const { status, body: roll } = await post();
      expect(status).toBe(201);
      await ends(roll, 'succeeded');
      const outcomes = spy.mock.calls.flatMap(([one], index) =>
        isPoolPatch(one) ? [spy.mock.settledResults[index].value] : [],
      );
      // Any others lost a race with the controller, and changed nothing.
      expect(outcomes.filter(({ status: code }) => code !== 409)).toHaveLength(1);
    });

    test('a roll that cannot be stored leaves no lock', async () => {
      await settled(DEPLOYMENT);
      const { request } = await plan(DEPLOYMENT);
      intercept(
        ({ body }) => body?.metadata?.labels?.['rollcall/record'] === 'roll',
        () => Promise.reject(new Error('The request was lost.')),
      );
      expect((await api.send('POST', '/rolls', request)).status).toBe(502);
      await expect(
        read(sandbox.client, stored('ConfigMap', `pool-lock-${request.poolIds[0]}`)),
      ).rejects.toMatchObject({ status: 404 });
    });

    test('one key sent to two servers is one roll', async () => {
      const other = await startRollcall({ kubeconfig: sandbox.kubeconfigPath });
      onTestFinished(() => other.close());
      const { request } = await plan(DEPLOYMENT);
      const answers = await Promise.all(
        [api, other.api].map((one) =>
          one.send('POST', '/rolls', request, { 'idempotency-key': 'twice' }),
        ),
      );
      expect(answers).toMatchObject([
        { status: 201 },
        { status: 201, body: { id: answers[0].body.id } },
      ]);
      await ends(answers[0].body, 'succeeded');
    });

    test('a cancel that crosses the write says that the roll goes on', async () => {
      intercept(isPoolPatch, (send) =>
        loseReply(async () => {
          await send();
          const { id } = rollcall.services.rolls.list().find(({ finishedAt }) => !finishedAt);
          void rollcall.services.rolls.command(id, 'cancel');
        }),
      );
      const roll = await start(DEPLOYMENT);
      await ends(roll, 'cancelled');
      expect((await recordOf(roll)).message).toContain('goes on replacing');
    });

    test('a pause that someone sets just before ours stays theirs', async () => {
      const { roll, release } = await startHeld(DEPLOYMENT);
      const row = await rowOf(DEPLOYMENT);
      intercept(isPoolPatch, async (send) => {
        await patch(sandbox.client, row, { spec: { paused: true } });
        return send();
      });
      await command(roll, 'pause');
      await ends(roll, 'paused');
      await command(roll, 'resume');
      await ends(roll, 'blocked');
      expect((await specOf(DEPLOYMENT)).paused).toBe(true);
      await patch(sandbox.client, row, { spec: { paused: null } });
      release();
      await ends(roll, 'succeeded');
    });

    test('a pool whose record is removed is not begun again', async () => {
      const { roll } = await startHeld(DEPLOYMENT);
      const written = await rollTimeOf(DEPLOYMENT);
      await remove(
        sandbox.client,
        stored('ConfigMap', `roll-pool-${roll.id}-${roll.pools[0].poolId}`),
      );
      await ends(roll, 'failed');
      expect((await recordOf(roll)).message).toContain('removed or altered');
      expect(await rollTimeOf(DEPLOYMENT)).toBe(written);
    });

    test('a server that does not watch the pool blocks the roll, and another user can cancel it', async () => {
      const { roll } = await startHeld(DEPLOYMENT);
      onTestFinished(() => restart());
      await restart({ namespaces: ['default'] });
      await expect
        .poll(() => recordOf(roll))
        .toMatchObject({ state: 'blocked', message: expect.stringContaining('--namespace') });
      const everything = [{ apiGroups: ['*'], resources: ['*'], verbs: ['*'] }];
      await restart({ kubeconfig: await userWith(sandbox.controlPlane, 'colleague', everything) });
      await command(roll, 'cancel');
      await ends(roll, 'cancelled');
    });

    test('a later pool waits while it has a warning that nobody acknowledged', async () => {
      await settled(CONTROL_PLANE);
      const untouched = await rollTimeOf(CONTROL_PLANE);
      const machine = await api.object('Machine', (await names(CONTROL_PLANE))[0]);
      const skipDrain = (value) =>
        patch(sandbox.client, machine, {
          metadata: { annotations: { 'machine.cluster.x-k8s.io/exclude-node-draining': value } },
        });
      const roll = await start(DEPLOYMENT, CONTROL_PLANE);
      await skipDrain('');
      onTestFinished(() => skipDrain(null));
      await expect
        .poll(() => recordOf(roll))
        .toMatchObject({ state: 'blocked', message: expect.stringContaining('no-drain') });
      await command(roll, 'cancel');
      expect(await rollTimeOf(CONTROL_PLANE)).toBe(untouched);
    });

    test('a missing signing key is named, and the records return with it', async () => {
      const secret = stored('Secret', 'rollcall-signing-key');
      const { data } = await read(sandbox.client, secret);
      const before = await api.list('/rolls');
      await remove(sandbox.client, secret);
      await restart();
      expect(await api.send('GET', '/rolls')).toMatchObject({
        status: 503,
        body: { detail: expect.stringContaining(secret.name) },
      });
      await sandbox.client.request({
        method: 'POST',
        path: '/api/v1/namespaces/rollcall/secrets',
        body: { metadata: { name: secret.name }, data },
      });
      // The key is looked for whenever the records' watch hears anything.
      await patch(sandbox.client, stored('ConfigMap', `roll-${before[0].id}`), {
        metadata: { annotations: { touched: '' } },
      });
      await expect.poll(() => api.list('/rolls')).toHaveLength(before.length);
    });

    test('a user who could store a roll but not run it is refused', async () => {
      const rules = [
        {
          apiGroups: [
            '',
            'cluster.x-k8s.io',
            'controlplane.cluster.x-k8s.io',
            'infrastructure.cluster.x-k8s.io',
          ],
          resources: ['*'],
          verbs: ['*'],
        },
      ];
      await restart({ kubeconfig: await userWith(sandbox.controlPlane, 'no-leases', rules) });
      onTestFinished(() => restart());
      expect(await api.send('POST', '/rolls', (await plan(DEPLOYMENT)).request)).toMatchObject({
        status: 403,
        body: { detail: expect.stringContaining('leases') },
      });
    });

    test("a surge that Azure's quota has no room for is refused", async () => {
      await restart({ azure: azureOf(sandbox) });
      onTestFinished(() => restart());
      const { id, region } = await api.pool(DEPLOYMENT.name);
      const [{ subscriptionId }] = rollcall.services.sources.fleet.pool(id).draft.vmSide.lists;
      sandbox.azure.cloud.setQuotaLimit({ subscriptionId, location: region }, 'cores', 0);
      await expect.poll(async () => (await plan(DEPLOYMENT)).refusals).toEqual(['quota']);
      expect(await api.send('POST', '/rolls', (await plan(DEPLOYMENT)).request)).toMatchObject({
        status: 409,
        body: { detail: expect.stringContaining('0 are free') },
      });
    });
  });

  describe('whatever the generation', () => {
    test('warnings must be acknowledged, and refusals cannot be', async () => {
      const { request } = await plan(DEPLOYMENT);
      const before = await api.list('/rolls');
      expect(await api.send('POST', '/rolls', { ...request, acknowledge: [] })).toMatchObject({
        status: 422,
        body: { detail: expect.stringContaining('budgets-unchecked') },
      });
      await patch(sandbox.client, await rowOf(DEPLOYMENT), { spec: { paused: true } });
      onTestFinished(async () =>
        patch(sandbox.client, await rowOf(DEPLOYMENT), { spec: { paused: null } }),
      );
      const acknowledge = [...request.acknowledge, 'paused'];
      expect(await api.send('POST', '/rolls', { ...request, acknowledge })).toMatchObject({
        status: 409,
      });
      expect(await api.list('/rolls')).toEqual(before);
    });

    test('a scheduled roll is not overwritten, even if the cache has not seen it', async () => {
      const previous = await rollTimeOf(DEPLOYMENT);
      await patch(sandbox.client, await rowOf(DEPLOYMENT), rollTime('2099-01-01T00:00:00Z'));
      onTestFinished(async () =>
        patch(sandbox.client, await rowOf(DEPLOYMENT), rollTime(previous)),
      );
      expect((await plan(DEPLOYMENT)).refusals).toEqual(['roll-scheduled']);
    });

    test('a double click starts one roll, with or without a key, and on two servers', async () => {
      const other = await startRollcall({ kubeconfig: sandbox.kubeconfigPath });
      onTestFinished(() => other.close());
      await expect.poll(() => api.pool(DEPLOYMENT.name)).toMatchObject({ health: 'healthy' });
      const { request } = await plan(DEPLOYMENT);
      const racing = await Promise.all(
        [api, api, other.api].map((one) => one.send('POST', '/rolls', request)),
      );
      expect(racing.map(({ status }) => status).sort((a, b) => a - b)).toEqual([201, 409, 409]);
      await ends(racing.find(({ status }) => status === 201).body, 'succeeded');

      const key = { 'idempotency-key': 'one-click' };
      const [first, second] = await Promise.all(
        [1, 2].map(() => api.send('POST', '/rolls', request, key)),
      );
      expect([first.status, second.status, second.body.id]).toEqual([201, 201, first.body.id]);
      expect(
        await api.send('POST', '/rolls', { ...request, reason: 'Another' }, key),
      ).toMatchObject({ status: 422 });
      await ends(first.body, 'succeeded');
    });

    test("someone else's pause blocks it, and is not lifted", async () => {
      const { roll, release } = await startHeld(DEPLOYMENT);
      await patch(sandbox.client, await rowOf(DEPLOYMENT), { spec: { paused: true } });
      await ends(roll, 'blocked');
      for (const command of ['pause', 'resume'])
        await api.send('POST', `/rolls/${roll.id}/${command}`);
      await ends(roll, 'blocked');
      expect((await specOf(DEPLOYMENT)).paused).toBe(true);
      await patch(sandbox.client, await rowOf(DEPLOYMENT), { spec: { paused: null } });
      release();
      await ends(roll, 'succeeded');
    });

    test('cancelling says what goes on, and never begins the next pool', async () => {
      const untouched = await rollTimeOf(CONTROL_PLANE);
      sandbox.faults.enable('drain-blocked', DEPLOYMENT);
      onTestFinished(() => sandbox.faults.disable('drain-blocked', DEPLOYMENT));
      const roll = await start(DEPLOYMENT, CONTROL_PLANE);
      await expect
        .poll(async () => (await api.get(`/rolls/${roll.id}`)).pools[0].instances.length)
        .toBeGreaterThan(3);
      await api.send('POST', `/rolls/${roll.id}/cancel`, {});
      await ends(roll, 'cancelled');
      expect(await api.get(`/rolls/${roll.id}`)).toMatchObject({
        message: expect.stringContaining('goes on replacing'),
        pools: [{ state: 'cancelled' }, { state: 'cancelled', replaced: 0 }],
      });
      expect(await rollTimeOf(CONTROL_PLANE)).toBe(untouched);
    });

    test('a reverted roll time fails the roll, and is not written again', async () => {
      const previous = await rollTimeOf(DEPLOYMENT);
      const { roll } = await startHeld(DEPLOYMENT);
      await patch(sandbox.client, await rowOf(DEPLOYMENT), rollTime(previous));
      await ends(roll, 'failed');
      expect((await api.get(`/rolls/${roll.id}`)).message).toContain('GitOps');
      expect(await rollTimeOf(DEPLOYMENT)).toBe(previous);
    });

    test('a record that was altered is not shown or acted on', async () => {
      const [roll] = await api.list('/rolls');
      const configMap = {
        apiVersion: 'v1',
        kind: 'ConfigMap',
        namespace: 'rollcall',
        name: `roll-${roll.id}`,
      };
      const record = JSON.parse((await read(sandbox.client, configMap)).data.record);
      expect(record.format).toBe(2);
      await patch(sandbox.client, configMap, {
        data: { record: JSON.stringify({ ...record, state: 'running', finishedAt: null }) },
      });
      await expect.poll(async () => (await api.send('GET', `/rolls/${roll.id}`)).status).toBe(404);
    });

    test('where records cannot be stored, the missing right is named and nothing is rolled', async () => {
      const kubeconfig = await userWith(sandbox.controlPlane, 'no-records', [
        { apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list', 'watch', 'patch'] },
      ]);
      await restart({ kubeconfig });
      const before = await rollTimeOf(CONTROL_PLANE);
      expect(await api.send('POST', '/rolls', (await plan(CONTROL_PLANE)).request)).toMatchObject({
        status: 403,
        body: { detail: expect.stringContaining('cannot create resource "configmaps"') },
      });
      expect(await rollTimeOf(CONTROL_PLANE)).toBe(before);
    });
  });
});
