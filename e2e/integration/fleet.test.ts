import {
  createObjects,
  installCrds,
  readCrds,
  startControlPlane,
  startSandbox,
} from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { openStream } from '../support/event-stream.ts';
import { GENERATIONS, patch, realCrds } from '../support/kube.ts';
import { readManifest } from '../support/manifests.ts';
import { azureOf, startRollcall } from '../support/rollcall.ts';
import { hasUpstream } from '../support/upstream.ts';

describe.each(GENERATIONS)('a Cluster API %s fleet', (generation) => {
  let sandbox, rollcall, api;

  beforeAll(async () => {
    sandbox = await startSandbox({ clusters: 2, stepMs: 50, crds: realCrds(generation) });
    rollcall = await startRollcall({ kubeconfig: sandbox.kubeconfigPath, azure: azureOf(sandbox) });
    api = rollcall.api;
  });
  afterAll(async () => {
    await rollcall?.close();
    await sandbox?.stop();
  });

  test('reads each kind in the newest version that is served', async () => {
    const [source] = await api.sources();
    expect(source).toMatchObject({ kind: 'kubernetes', state: 'live', message: null });
    const versionOf = (kind) => source.kinds.find((one) => one.kind === kind).version;
    expect([versionOf('KubeadmControlPlane'), versionOf('AzureMachinePool')]).toEqual([
      generation,
      'v1beta1',
    ]);
  });

  test('shows the pools of a healthy cluster, and their counts', async () => {
    await expect
      .poll(() => api.cluster('dev-weu-platform'))
      .toMatchObject({
        namespace: 'platform',
        provider: 'capz',
        region: 'westeurope',
        health: 'healthy',
        pools: 3,
        desired: 10,
        ready: 10,
        outdated: 0,
      });
    const { id } = await api.cluster('dev-weu-platform');
    const pools = (await api.list('/pools')).filter(({ clusterId }) => clusterId === id);
    expect(
      pools.map(({ name, kind, role, health, desired, ready, outdated }) => [
        name,
        kind,
        role,
        health,
        desired,
        ready,
        outdated,
      ]),
    ).toEqual([
      [
        'dev-weu-platform-control-plane',
        'KubeadmControlPlane',
        'control-plane',
        'healthy',
        3,
        3,
        0,
      ],
      ['dev-weu-platform-general', 'MachineDeployment', 'worker', 'healthy', 3, 3, 0],
      ['dev-weu-platform-workers', 'MachinePool', 'worker', 'healthy', 4, 4, 0],
    ]);
  });

  test.each(['workers', 'general'])(
    'puts the Machine, VM and Node of each %s instance side by side',
    async (pool) => {
      const name = `dev-weu-platform-${pool}`;
      const { size, desired } = await api.pool(name);
      const expected = {
        health: 'healthy',
        outdated: false,
        machine: { presence: 'present', phase: 'Running' },
        vm: {
          presence: 'present',
          power: 'running',
          provisioning: 'Succeeded',
          size,
          image: 'ubuntu-2404',
          imageVersion: expect.stringMatching(/^2026\./),
          // The deployment names no failure domain.
          zone: pool === 'workers' ? expect.stringMatching(/^[123]$/) : null,
        },
        node: { presence: 'present', ready: true },
      };
      await expect.poll(() => api.instances(name)).toMatchObject(Array(desired).fill(expected));
    },
  );

  test('shows where Azure and Kubernetes disagree', async () => {
    const summaries = async () =>
      (await api.instances('prod-weu-payments-workers'))
        .map(({ summary }) => summary)
        .filter(Boolean)
        .sort();
    await expect.poll(summaries).toEqual([
      'Bootstrap failed',
      'Old size',
      'Old size',
      'Old size',

      'VM deallocated',
      'VM with no Machine',
    ]);
    const old = (await api.instances('prod-weu-payments-workers')).filter(
      ({ outdated }) => outdated,
    );
    expect(old.map(({ vm }) => vm.latestModel)).toEqual([false, false, false]);
    expect(await api.pool('prod-weu-payments-workers')).toMatchObject({
      health: 'degraded',
      desired: 12,
      ready: 10,
      outdated: 3,
    });
  });

  test('streams an outside change, and raises no finding for a healthy scale-up and scale-down', async () => {
    const { id, clusterId } = await api.pool('dev-weu-platform-general');
    const stream = await openStream(rollcall.url, `fleet,pool:${id}`);
    const deployment = await api.object('MachineDeployment', 'dev-weu-platform-general');
    const row = () => stream.topics.fleet?.pools.find((pool) => pool.id === id);
    for (const replicas of [5, 3]) {
      await patch(sandbox.client, deployment, { spec: { replicas } }, 'scale');
      await expect
        .poll(row)
        .toMatchObject({ desired: replicas, ready: replicas, health: 'healthy' });
      await expect.poll(() => stream.topics[`pool:${id}`].instances.length).toBe(replicas);
    }
    await vi.waitFor(
      async () => expect(await api.pool('dev-weu-platform-general')).toEqual(row()),
      {
        timeout: 45_000,
      },
    );
    const sent = (collection) =>
      stream.events
        .flatMap(({ data }) => data.rows?.[collection] ?? [])
        .filter((one) => one.clusterId === clusterId);
    expect(sent('findings')).toEqual([]);
    expect(new Set(sent('pools').map(({ health }) => health))).toEqual(
      new Set(['healthy', 'rolling']),
    );
    stream.close();
  });

  test('works without Azure, and says how to connect it', async () => {
    const bare = await startRollcall({ kubeconfig: sandbox.kubeconfigPath });
    try {
      const pool = await bare.api.pool('dev-weu-platform-workers');
      expect(pool).toMatchObject({
        id: (await api.pool(pool.name)).id,
        health: 'healthy',
        ready: 4,
      });
      expect((await bare.api.instances(pool.name)).map(({ vm }) => vm.presence)).toEqual(
        Array(4).fill('unknown'),
      );
      const { detail } = await bare.api.get(`/pools/${pool.id}`);
      expect(detail.witnesses.vm).toMatchObject({
        state: 'not-connected',
        message: expect.stringContaining('--azure-credential'),
      });
    } finally {
      await bare.close();
    }
  });

  test('lists a kind with its printer columns, and an object with its relatives and events', async () => {
    const { id, name, apiVersion, namespace } = await api.object(
      'MachineDeployment',
      'dev-weu-platform-general',
    );
    const { columns, rows } = await api.get('/kinds/MachineDeployment.cluster.x-k8s.io/table');
    expect(rows.find((row) => row.id === id).cells[columns.indexOf('Cluster')]).toBe(
      'dev-weu-platform',
    );

    const document = await api.get(`/objects/${id}`);
    expect(document.related.map(({ relation, kind }) => `${relation} ${kind}`)).toEqual(
      expect.arrayContaining(['owner Cluster', 'owns MachineSet', 'uses AzureMachineTemplate']),
    );
    expect(document.sections[0].facts).toContainEqual({ label: 'Desired', text: '3' });
    expect(document.conditions.map(({ type }) => type)).toContain('Available');

    const involvedObject = {
      apiVersion,
      kind: 'MachineDeployment',
      name,
      namespace,
      uid: /\n {2}uid: (\S+)/.exec(document.yaml)[1],
    };
    const event = {
      apiVersion: 'v1',
      kind: 'Event',
      metadata: { name: 'scaled', namespace },
      involvedObject,
      type: 'Warning',
      reason: 'Scaled',
      message: 'To three',
    };
    await createObjects(sandbox.client, [event]);
    expect(await api.list(`/objects/${id}/events`)).toMatchObject([
      { type: 'Warning', reason: 'Scaled', message: 'To three' },
    ]);
  });
});

describe.skipIf(!hasUpstream)("CAPZ's own cluster templates, on upstream's v1beta1 CRDs", () => {
  let controlPlane, rollcall;

  beforeAll(async () => {
    controlPlane = await startControlPlane();
    await installCrds(controlPlane, await readCrds(realCrds('v1beta1')));
    const templates = { plain: 'cluster-template', pooled: 'cluster-template-machinepool' };
    for (const [name, file] of Object.entries(templates)) {
      const variables = { CLUSTER_NAME: name, CLUSTER_IDENTITY_NAME: name };
      await createObjects(
        controlPlane.client,
        readManifest(`capi/capz-v1.26.0-${file}.yaml`, variables),
      );
    }
    rollcall = await startRollcall({ kubeconfig: controlPlane.kubeconfigPath });
  });
  afterAll(async () => {
    await rollcall?.close();
    await controlPlane?.stop();
  });

  test('show as the clusters and pools that they describe, with nothing claimed ready', async () => {
    const cluster = {
      namespace: 'default',
      provider: 'capz',
      region: 'westeurope',
      version: 'v1.33.5',
      pools: 2,
      desired: 5,
      ready: null,
      health: 'unknown',
    };
    expect(await rollcall.api.list('/clusters')).toMatchObject([
      { ...cluster, name: 'plain' },
      { ...cluster, name: 'pooled' },
    ]);
    expect(
      (await rollcall.api.list('/pools')).map(
        ({ clusterName, name, kind, size, desired, ready }) => [
          clusterName,
          name,
          kind,
          size,
          desired,
          ready,
        ],
      ),
    ).toEqual([
      ['plain', 'plain-control-plane', 'KubeadmControlPlane', 'Standard_D4s_v5', 3, null],
      ['plain', 'plain-md-0', 'MachineDeployment', 'Standard_D8s_v5', 2, null],
      ['pooled', 'pooled-control-plane', 'KubeadmControlPlane', 'Standard_D4s_v5', 3, null],
      ['pooled', 'pooled-mp-0', 'MachinePool', 'Standard_D8s_v5', 2, null],
    ]);
    const { id } = await rollcall.api.pool('pooled-mp-0');
    expect((await rollcall.api.list(`/pools/${id}/objects`)).map(({ kind }) => kind)).toEqual([
      'MachinePool',
      'AzureMachinePool',
      'KubeadmConfig',
    ]);
  });
});
