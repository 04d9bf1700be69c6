import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { systemClock } from '@rollcall/clock';
import type { PoolDetail } from '@rollcall/model';
import { kindOf } from '@rollcall/providers';
import { fleetOf, trim } from '@rollcall/providers/testing';
import { createObjects, type Sandbox, startSandbox } from '@rollcall/sandbox';
import { connectSpot } from '@rollcall/spot';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { nodeItems, rollItems } from '../../apps/sandbox/src/spot/bodies.ts';
import { manifestsIn, readManifest } from '../support/manifests.ts';
import { azureOf, type Rollcall, startRollcall } from '../support/rollcall.ts';
import { skippingClock } from '../support/skipping-clock.ts';
import { hasUpstream, upstreamPath } from '../support/upstream.ts';

const GROUPS = '/apis/oceanaksvng.spot.upbound.io/v1alpha1/oceanaksvngs';

describe.skipIf(!hasUpstream)("upstream's manifests", () => {
  const summaryOf = (file: string) => {
    const object = trim(readManifest(`spot/${file}`)[0])!;
    const sections = kindOf(object.type)!.describe!(object, fleetOf([]).view);
    return Object.fromEntries(
      sections.flatMap((one) => one?.facts.map(({ label, text }) => [label, text]) ?? []),
    );
  };

  it('each become a cluster or a pool of unknown health', () => {
    const rows = manifestsIn('spot')
      .filter((path) => !path.includes('rest-openapi'))
      .map((path) => fleetOf(readManifest(path)))
      .flatMap(({ clusters, pools, findings }) =>
        clusters.map(({ name, region, health }) => [
          name,
          region,
          health,
          pools.map((pool) => pool.name),
          findings,
        ]),
      );
    expect(rows).toEqual([
      ['example', 'eastus', 'unknown', [], []],
      ['o-134abcd', null, 'unknown', ['example'], []],
      ['crossplane-test', 'eastus', 'unknown', [], []],
      ['o-123456', null, 'unknown', ['example'], []],
    ]);
  });

  it('are summarised', () => {
    expect(summaryOf('generated/oceanaksvng.yaml')).toMatchObject({
      Bounds: 'Min 1, max 100',
      'Spot share': '50%',
      vCPUs: '2 to 16',
      'Data disks': 'At least 1',
      Taints: 'taintKey=taintValue:NoSchedule',
      'Node subnets': 'ExampleVirtualNetwork/default',
      'sysctl vm.max_map_count': '79550',
    });
    expect(summaryOf('oceanaks.yaml')).toMatchObject({
      'Cluster limits': '750 vCPUs, 1500 GiB',
      'Automatic headroom': '20%',
      'Shutdown hours': 'Sat:08:00-Sun:08:00',
    });
  });
});

describe('the sandbox', () => {
  let sandbox: Sandbox;
  let spot: Sandbox['spot'];
  let rollcall: Rollcall;
  let names: { healthy: string; broken: string };
  // Jumping ahead brings the next poll forward.
  let aheadMs = 0;
  const clock = { ...systemClock, now: () => Date.now() + aheadMs };
  const spotOptions = () => ({
    endpoint: spot.endpoint,
    caFile: spot.caFile,
    tokenFile: spot.tokenFile,
  });
  const source = async () => (await rollcall.api.sources()).find(({ kind }) => kind === 'spot');
  const afterNextPoll = (name: string) => {
    aheadMs += 30_000;
    return expect.poll(() => rollcall.api.pool(name));
  };
  const patch = (name: string, body: object) =>
    sandbox.client.request({ method: 'PATCH', path: `${GROUPS}/${name}`, body });
  const instancesOf = (cluster: string) => {
    const { cloud } = sandbox.azure;
    const sets = cloud
      .scaleSets()
      .filter(({ resourceGroup }) => resourceGroup.includes(`_${cluster}_`));
    return sets.flatMap((set) => cloud.instances(set));
  };

  beforeAll(async () => {
    sandbox = await startSandbox({
      only: ['spot'],
      stepMs: 100,
      crds: hasUpstream ? [upstreamPath('crds', 'spot')] : [],
    });
    spot = sandbox.spot;
    rollcall = await startRollcall({
      kubeconfig: sandbox.kubeconfigPath,
      azure: azureOf(sandbox),
      spot: spotOptions(),
      clock,
    });
    const { body } = await sandbox.client.request<any>({ path: GROUPS });
    const groups: string[] = body.items.map(({ metadata }: any) => metadata.name);
    const broken = groups.find((name) => name.endsWith('-ingress'))!.replace('-ingress', '');
    const oceans = await rollcall.api.list<any>('/objects?kind=OceanAks');
    names = { broken, healthy: oceans.find(({ name }) => name !== broken).name };
  });

  afterAll(async () => {
    await rollcall?.close();
    await sandbox?.stop();
  });

  it('accounts for every node of the healthy cluster, in Spot and in Azure', async () => {
    const { api } = rollcall;
    await expect
      .poll(() => api.cluster(names.healthy))
      .toMatchObject({
        providerLabel: 'Spot Ocean',
        health: 'healthy',
        pools: 3,
        desired: null,
        ready: 8,
        outdated: 0,
      });
    const instances = await api.instances(`${names.healthy}-general`);
    const joined = {
      machine: { presence: 'not-applicable' },
      vm: { presence: 'present' },
      node: { ready: true },
    };
    expect(instances).toMatchObject([joined, joined, joined, joined]);
    expect(instances.filter(({ vm }) => vm.spot)).toHaveLength(3);
    expect(await api.pool(`${names.healthy}-ungrouped`)).toMatchObject({ ready: 2 });
    expect(await source()).toMatchObject({ name: spot.account, state: 'live', message: null });
    expect(
      spot.requests.filter(({ method, status }) => method !== 'GET' || (status ?? 200) !== 200),
    ).toEqual([]);
  });

  it('finds what is wrong with the broken cluster', async () => {
    const { id } = await rollcall.api.cluster(names.broken);
    const codes = async () =>
      (await rollcall.api.findings())
        .filter(({ clusterId }) => clusterId === id)
        .map(({ code }) => code)
        .toSorted();
    await expect
      .poll(codes)
      .toEqual([
        'left-paused',
        'node-not-ready',
        'not-synced',
        'operation-failed',
        'roll-hits-whole-cluster',
        'version-skew',
      ]);
  });

  it.each([false, true])(
    'closes no finding in the history when Spot is lost (workload access: %s)',
    async (workloadAccess) => {
      const later = skippingClock();
      const { api, close } = await startRollcall({
        kubeconfig: sandbox.kubeconfigPath,
        azure: azureOf(sandbox),
        spot: spotOptions(),
        dataDir: join(dirname(sandbox.kubeconfigPath), `history-${workloadAccess}`),
        workloadAccess,
        clock: later,
      });
      onTestFinished(close);
      const down = async () => (await api.findings()).find(({ code }) => code === 'node-not-ready');
      const state = async () => {
        later.skip(5000);
        return (await api.sources()).find(({ kind }) => kind === 'spot')?.state;
      };
      const told = async () =>
        (await api.list<any>('/history?q=code:node-not-ready')).map(({ type }) => type);
      await expect.poll(told).toEqual(['finding-opened']);
      // What appears in the first five minutes has no grace.
      later.skip(6 * 60_000);
      onTestFinished(() => void (spot.faults.failRolls = false));
      spot.faults.failRolls = true;
      await expect.poll(state).toBe('stale');
      await expect
        .poll(() => api.pool(`${names.healthy}-batch`))
        .toMatchObject({ health: 'unknown' });
      spot.faults.failRolls = false;
      await expect.poll(state).toBe('live');
      await expect
        .poll(() => api.pool(`${names.healthy}-batch`))
        .toMatchObject({ health: 'healthy' });
      await expect.poll(down).toBeDefined();
      expect(await told()).toEqual(['finding-opened']);
    },
  );

  it('goes by Crossplane alone without a token', async () => {
    const plain = await startRollcall({ kubeconfig: sandbox.kubeconfigPath });
    onTestFinished(() => plain.close());
    await expect
      .poll(() => plain.api.cluster(names.healthy))
      .toMatchObject({ health: 'healthy', pools: 2, ready: null });
    expect((await plain.api.sources()).map(({ kind }) => kind)).toEqual(['kubernetes']);
  });

  it.skipIf(!hasUpstream)("answers in the shapes of Spot's OpenAPI", async () => {
    const { cloud } = sandbox.azure;
    const aks = cloud.aksClusters().find(({ name }) => name === names.broken)!;
    const { body } = await sandbox.client.request<any>({ path: GROUPS });
    const check = (value: any, schema: any): void => {
      if (value === undefined) return;
      expect(Array.isArray(value) ? 'array' : typeof value).toBe(
        schema.type.replace('integer', 'number'),
      );
      if (schema.enum) expect(schema.enum).toContain(value);
      if (schema.items) for (const item of value) check(item, schema.items);
      else if (schema.properties)
        for (const key of Object.keys(value)) check(value[key], schema.properties[key]);
    };
    for (const [file, items] of [
      ['oceanNode.yaml', nodeItems(cloud, aks, body.items)],
      ['roll/roll-status.yaml', rollItems(cloud, aks)],
    ] as const) {
      const path = upstreamPath('manifests/spot/rest-openapi/api/services/ocean/aks/schemas', file);
      expect(items).not.toHaveLength(0);
      check(items, { type: 'array', items: parse(readFileSync(path, 'utf8')) });
    }
  });

  it('refuses a certificate that it was not told to trust', async () => {
    const deps = { clock, onChange() {}, onSources() {} };
    const client = await connectSpot({ ...spotOptions(), caFile: sandbox.azure.caFile }, deps);
    onTestFinished(() => client.close());
    client.track(['o-1']);
    await expect.poll(() => client.read('o-1').message).toContain('--spot-ca-file');
  });

  it('follows a group as it scales, rolls and is deleted', async () => {
    const name = `${names.healthy}-general`;
    await patch(name, { spec: { forProvider: { minCount: 5 } } });
    await expect.poll(() => instancesOf(names.healthy).length).toBe(9);
    await afterNextPoll(name).toMatchObject({ health: 'healthy', ready: 5 });

    const before = instancesOf(names.healthy);
    await patch(name, { spec: { forProvider: { osDiskSizeGb: 256 } } });
    await expect
      .poll(() => instancesOf(names.healthy).filter((one) => !before.includes(one)).length)
      .toBe(5);
    const { id, clusterId } = await rollcall.api.pool(name);
    aheadMs += 30_000;
    const rolls = async () =>
      JSON.stringify(
        (await rollcall.api.get<{ detail: PoolDetail }>(`/pools/${id}`)).detail.sections[0],
      );
    await expect.poll(rolls).toMatch(/Completed.*5 replaced/);
    expect(
      (await rollcall.api.findings()).filter((finding) => finding.clusterId === clusterId),
    ).toEqual([]);

    await sandbox.client.request({ method: 'DELETE', path: `${GROUPS}/${name}` });
    await expect.poll(() => instancesOf(names.healthy).length).toBe(4);
  });

  it('creates a group, and reports one that Spot refuses', async () => {
    const { body } = await sandbox.client.request<any>({
      path: `${GROUPS}/${names.healthy}-batch`,
    });
    const make = (name: string, osDiskSizeGb: number) => ({
      apiVersion: body.apiVersion,
      kind: body.kind,
      metadata: { name },
      spec: { forProvider: { ...body.spec.forProvider, osDiskSizeGb } },
    });
    const before = instancesOf(names.healthy).length;
    await createObjects(sandbox.client, [make('fresh', 64), make('tiny', 8)]);
    await expect.poll(() => instancesOf(names.healthy).length).toBe(before + 2);
    await afterNextPoll('fresh').toMatchObject({ health: 'healthy', ready: 2 });
    await expect
      .poll(() => rollcall.api.pool('tiny'))
      .toMatchObject({ summary: 'Not synced', ready: null });
  });

  it.each([
    ['500 GENERAL_ERROR', { failRolls: true }],
    ['rejected the token', { tokenRevoked: true }],
    ['throttling', { throttle: { retryAfterSeconds: 20 } }],
  ])('keeps its rows as unknown, then recovers: %s', async (words, fault) => {
    const name = `${names.healthy}-batch`;
    const none = { ...spot.faults };
    Object.assign(spot.faults, fault);
    await afterNextPoll(name).toMatchObject({ health: 'unknown', ready: null });
    await expect
      .poll(source)
      .toMatchObject({ state: 'stale', message: expect.stringContaining(words) });
    expect(await rollcall.api.instances(name)).toHaveLength(2);
    Object.assign(spot.faults, none);
    await afterNextPoll(name).toMatchObject({ health: 'healthy', ready: 2 });
  });

  it('shows neither the token nor the last-applied copy', async () => {
    const { api } = rollcall;
    const name = `${names.healthy}-batch`;
    const annotations = {
      'kubectl.kubernetes.io/last-applied-configuration': '{"planted":"hush-hush"}',
    };
    await patch(name, { metadata: { annotations } });
    const [object, pool] = [await api.object('OceanAksVng', name), await api.pool(name)];
    const paths = [
      '/sources',
      '/findings',
      `/objects/${object.id}`,
      `/pools/${pool.id}`,
      `/clusters/${pool.clusterId}`,
    ];
    const said = JSON.stringify(await Promise.all(paths.map((path) => api.get(path))));
    expect(said).toContain('last-applied-configuration');
    expect(said).not.toContain('hush-hush');
    expect(said).not.toContain(JSON.parse(readFileSync(spot.tokenFile, 'utf8')).token);
  });
});
