import { release, scenario } from '../support/lab.ts';

const SKIP = 'machineset.cluster.x-k8s.io/skip-preflight-checks';
const DEFER = 'topology.cluster.x-k8s.io/defer-upgrade';
/** It has no ControlPlaneVersionSkew, and its other checks are behind a gate that the lab turns on. */
const isOld = release.name === 'v1.8';

function rollingIn(cluster, { api, rolls }) {
  const idOf = async (pool) => (await api.pool(cluster.nameOf(pool))).id;
  const choose = async (pool, names) => ({
    instanceIds: (await api.instances(cluster.nameOf(pool)))
      .filter(({ name }) => names.includes(name))
      .map(({ id }) => id),
  });
  const check = async (code, pool, names?) => {
    const plan = await rolls.plan(await idOf(pool), names ? await choose(pool, names) : {});
    return plan.checks.find((one) => one.code === code);
  };
  return { idOf, choose, check };
}

/** Deletes a Machine behind Rollcall's back, and expects what was predicted of its replacement. */
async function expectAgreement(expect, cluster, pool, predicted, failing): Promise<void> {
  expect(predicted).toEqual(
    failing &&
      expect.objectContaining({
        level: isOld ? 'warn' : 'refuse',
        message: expect.stringContaining(`(preflight check ${failing})`),
      }),
  );
  const [victim, ...others] = await cluster.machines(pool);
  await cluster.delete('Machine', victim);
  const added = async () =>
    (await cluster.machines(pool)).filter((name) => name !== victim && !others.includes(name));
  if (!failing) return expect.poll(added).toHaveLength(1);
  const reported = async () => {
    const said = JSON.stringify((await cluster.list('MachineSet')).map(({ status }) => status));
    return [...new Set(said.match(/\w+(?=\\" preflight (?:check )?failed)/g))];
  };
  await expect.poll(reported).toEqual([failing]);
  expect(await added()).toEqual([]);
}

scenario(
  'rolls never cost a control plane its quorum',
  async ({ expect, createCluster, serve }) => {
    const cluster = await createCluster({ name: 'roll-quorum', controlPlane: 3, general: 0 });
    const rollcall = await serve(cluster.name);
    const { rolls } = rollcall;
    const { idOf, choose, check } = rollingIn(cluster, rollcall);
    await cluster.settled();
    const [a, b, c] = await cluster.machines('control-plane');
    const quorum = (names?) => check('etcd-quorum', 'control-plane', names);

    for (const sick of [b, c]) cluster.setNodeFaults(sick, 'api-server-crash-loop');
    await expect
      .poll(() => quorum([a]))
      .toMatchObject({
        level: 'refuse',
        message: expect.stringMatching(/APIServerPodHealthy is False.* 0 of 3 .*quorum needs 2/),
      });
    expect(await quorum()).toMatchObject({ level: 'refuse' });

    // One sick member may go, and another that sickens meanwhile stops the next deletion.
    cluster.setNodeFaults(c);
    await expect.poll(() => quorum([a, b])).toMatchObject({ level: 'ok' });
    const roll = await rolls.start(
      await idOf('control-plane'),
      await choose('control-plane', [a, b]),
    );
    await expect.poll(() => cluster.machines('control-plane')).not.toContain(b);
    cluster.setNodeFaults(c, 'api-server-crash-loop');
    await expect
      .poll(async () => (await rolls.read(roll)).pools[0].blocker?.title)
      .toBe('Quorum at risk');
    expect((await cluster.get('Machine', a)).metadata.deletionTimestamp).toBeUndefined();
  },
);

scenario(
  'rolls foresee that a pool behind its control plane gets no replacement',
  async (given) => {
    const { expect, createCluster, serve } = given;
    const cluster = await createCluster({
      name: 'roll-behind',
      adjust(object: any) {
        if (object.kind !== 'MachineDeployment') return;
        object.metadata.annotations = { [SKIP]: 'KubeadmVersionSkew' };
        object.spec.template.spec.version = 'v1.32.9';
      },
    });
    const { check } = rollingIn(cluster, await serve(cluster.name));
    // That it settles shows that Cluster API honours the annotation too.
    await cluster.settled();
    const [chosen] = await cluster.machines('general');
    const predicted = () => check('preflight', 'general', [chosen]);
    await expect.poll(predicted).toBeUndefined();

    await cluster.patch('MachineDeployment', 'general', {
      metadata: { annotations: { [SKIP]: null } },
    });
    await expect
      .poll(async () =>
        JSON.stringify(
          (await cluster.list('MachineSet')).map(({ metadata }) => metadata.annotations),
        ),
      )
      .not.toContain(SKIP);
    await expectAgreement(expect, cluster, 'general', await predicted(), 'KubeadmVersionSkew');
  },
);

scenario('rolls foresee that a deferred topology pool gets no replacement', async (given) => {
  const { expect, createCluster, serve } = given;
  const cluster = await createCluster({ name: 'roll-deferred', topology: true });
  const { check } = rollingIn(cluster, await serve(cluster.name));
  await cluster.settled();
  const entry = '/spec/topology/workers/machineDeployments/0/metadata';
  await cluster.patch('Cluster', undefined, [
    { op: 'add', path: entry, value: { annotations: { [DEFER]: '' } } },
    { op: 'replace', path: '/spec/topology/version', value: 'v1.33.6' },
  ]);
  await expect
    .poll(async () => (await cluster.get<any>('KubeadmControlPlane', 'control-plane')).status)
    .toMatchObject({ version: 'v1.33.6', replicas: 1 });
  const [chosen] = await cluster.machines('general');
  const predicted = () => check('preflight', 'general', [chosen]);
  await expect
    .poll(predicted)
    .toEqual(
      isOld
        ? undefined
        : expect.objectContaining({ message: expect.stringContaining(`Remove the ${DEFER}`) }),
    );
  await expectAgreement(
    expect,
    cluster,
    'general',
    await predicted(),
    isOld ? undefined : 'ControlPlaneVersionSkew',
  );
});

scenario(
  'rolls take an image back after a failed canary',
  async ({ expect, createCluster, serve }) => {
    const cluster = await createCluster({ name: 'roll-back', general: 1, batch: 1 });
    const rollcall = await serve(cluster.name);
    const { rolls } = rollcall;
    const { idOf } = rollingIn(cluster, rollcall);
    await cluster.settled();
    const ended = async (pools, value) => {
      const roll = await rolls.start(await Promise.all<string>(pools.map(idOf)), {
        change: { field: 'image', value },
        pacing: { canary: 1 },
      });
      await expect.poll(async () => (await rolls.read(roll)).finishedAt).not.toBeNull();
      return rolls.read(roll);
    };

    // A template is named by its contents, so going back finds this one's MachineSet again.
    expect(await ended(['general'], '2026.12.1')).toMatchObject({ state: 'succeeded' });
    const good = await cluster.machines('general');
    cluster.setPoolFault('general', 'bootstrap-failed');
    expect(await ended(['general', 'batch'], '2026.12.2')).toMatchObject({ state: 'failed' });
    cluster.setPoolFault('general', 'bootstrap-failed', false);

    const back = await ended(['general'], '2026.12.1');
    expect(back.state).toBe('succeeded');
    expect(back.events.map(({ message }) => message).join()).toContain('Keeping 1 node');
    expect(await cluster.machines('general')).toEqual(good);
  },
);
