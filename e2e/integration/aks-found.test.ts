import { dirname } from 'node:path';
import { systemClock } from '@rollcall/clock';
import {
  STANDALONE_STORIES,
  startAzureSandbox,
  startControlPlane,
  startSandbox,
} from '@rollcall/sandbox';
import { pino } from 'pino';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { AZURE_BUCKETS } from '../../apps/sandbox/src/azure/simulator.ts';
import { openSources } from '../../apps/server/src/fleet/sources.ts';
import { listInstances } from '../../apps/server/src/inventory/instances.ts';
import { auditRows, summariseVersions } from '../../apps/server/src/inventory/versions.ts';
import { subscriptionId } from '../support/azure.ts';
import { startFaultyApi } from '../support/faulty-api.ts';
import { foundFleet, NO_KUBECONFIG } from '../support/found.ts';
import { rewriteKubeconfig } from '../support/kube.ts';
import { ROLLCALL, runToEnd } from '../support/process.ts';
import { azureOf, startRollcall } from '../support/rollcall.ts';

const PAYMENTS = 'aks-prod-weu-payments';
const OTHER = '99999999-2222-3333-4444-555555555555';
const LIST_INTERVAL = 300;

test('finds every cluster, pool and VM of every subscription', async () => {
  const { open, pass, azure, cluster, pool } = await foundFleet();
  const sources = await open();
  expect(sources.clouds.gaps()).toEqual([]);
  const { cloud } = azure;
  const vms = [...cloud.vms(), ...cloud.scaleSets().flatMap((set) => cloud.instances(set))];
  expect(sources.fleet.instances().toArray()).toHaveLength(vms.length);
  expect(
    sources.fleet
      .clusters()
      .map(({ name, health }) => `${name} ${health}`)
      .sort(),
  ).toEqual([
    'AKS-Prod-Sea-Search unknown',
    'aks-dev-eus2-platform unknown',
    'aks-dev-weu-platform paused',
    'aks-prod-eus2-data unknown',
    'aks-prod-neu-payments unknown',
    'aks-prod-weu-apps failed',
    'aks-prod-weu-payments unknown',
    'aks-stage-neu-apps unknown',
  ]);
  expect(pool('aks-prod-eus2-data-mixed')).toMatchObject({ desired: 3, size: null });
  expect(pool('aks-prod-eus2-data-jobs')).toMatchObject({ desired: 2, size: 'Standard_D4s_v5' });
  expect(pool('aks-stage-neu-apps-batch')).toMatchObject({ expected: 2 });
  expect(cluster('aks-prod-eus2-data')).toMatchObject({ environment: 'prod', team: 'data' });
  expect(cluster('aks-prod-neu-payments').support.lts).toBe(true);
  // The two subscriptions that hold no cluster have no row.
  expect(sources.rows().map(({ state }) => state)).toEqual(['live', 'live', 'live', 'live']);

  await pass(180);
  expect(cluster(PAYMENTS)).toMatchObject({ version: '1.32.9', upgrades: ['1.33.5'] });
  expect(pool(`${PAYMENTS}-apps`).newestImage).toBe('202612.06.0');
  expect(
    azure.requests.filter(({ method, url }) => method !== 'GET' && !url.includes('Graph')),
  ).toEqual([]);
});

test('reads only the subscriptions that are named', async () => {
  const { open, record, azure } = await foundFleet();
  const { subscriptionId: named } = record('aks-stage-neu-apps');
  const sources = await open([named.toUpperCase()]);
  expect(sources.fleet.clusters().map(({ name }) => name)).toEqual(['aks-stage-neu-apps']);
  const elsewhere = azure.requests.filter(
    ({ url }) => !url.includes(named) && !url.includes('Graph'),
  );
  expect(elsewhere).toEqual([]);
});

test('a subscription and its source come and go with its clusters', async () => {
  const { open, pass, record, cluster, azure } = await foundFleet();
  const sources = await open();
  const ids = () => [
    sources.objectSources.length,
    sources.rows().some(({ name }) => name === OTHER),
  ];
  expect(ids()).toEqual([3, false]);
  const added = { ...record(PAYMENTS), subscriptionId: OTHER, name: 'added' };
  azure.cloud.putAksCluster(added);
  await pass(LIST_INTERVAL);
  expect([cluster('added')?.subscription, ...ids()]).toEqual([OTHER, 4, true]);
  azure.cloud.removeAksCluster(added);
  await pass(2 * LIST_INTERVAL);
  expect([cluster('added'), ...ids()]).toEqual([undefined, 3, false]);
});

test('an operation is noticed when the VMs change, and its end within a minute', async () => {
  const { open, pass, record, pool, azure } = await foundFleet();
  await open();
  const aks = record(PAYMENTS);
  azure.cloud.putAksPool(aks, {
    ...aks.pools.find(({ name }) => name === 'apps'),
    count: 4,
    provisioning: 'Scaling',
  });
  await pass(130);
  expect(pool(`${PAYMENTS}-apps`)).toMatchObject({
    desired: 4,
    summary: '4 VMs running, readiness unknown',
  });
});

describe('a read that fails removes no row', () => {
  test.each([
    ['Azure is down', { unavailable: true }],
    ['a later page fails', { failLaterPages: true }],
    ['AKS is forbidden', { aksForbidden: true }],
    ['subscription-wide lists are refused', { subscriptionListsRefused: true }],
    ['Resource Graph is refused', { graphRefused: true }],
    ['reads are throttled', { throttle: { by: 'resource-manager', retryAfterSeconds: 60 } }],
  ])('%s', async (_, fault) => {
    const { open, pass, azure } = await foundFleet();
    const sources = await open();
    const before = [sources.fleet.clusters(), sources.fleet.pools()].map((rows) =>
      rows.map(({ id, health }) => [id, health]),
    );
    const removed = [];
    sources.fleet.changes.listen(({ clusters, pools, instances }) =>
      removed.push(...[...clusters, ...pools, ...instances].filter(({ after }) => !after)),
    );
    const sound = { ...azure.faults };
    Object.assign(azure.faults, fault);
    await pass(LIST_INTERVAL + 60);
    expect(sources.rows().some(({ message }) => message)).toBe(true);
    Object.assign(azure.faults, sound);
    await pass(LIST_INTERVAL + 60);
    expect(removed).toEqual([]);
    expect(
      [sources.fleet.clusters(), sources.fleet.pools()].map((rows) =>
        rows.map(({ id, health }) => [id, health]),
      ),
    ).toEqual(before);
    expect(sources.rows().filter(({ message }) => message)).toEqual([]);
  });

  test('in an outage, even a stopped cluster is unknown', async () => {
    const { open, pass, azure } = await foundFleet();
    const { fleet } = await open();
    azure.faults.unavailable = true;
    await pass(30);
    for (const row of fleet.clusters())
      expect(row).toMatchObject({ health: 'unknown', staleSince: expect.any(String) });
  });

  test('VMs that cannot be read are counted neither as none nor as running', async () => {
    const { open, pass, azure, record, clock, cluster } = await foundFleet();
    const forbid = (name) =>
      azure.faults.forbiddenGroups.add(record(name).nodeResourceGroup.toLowerCase());
    const terms = { now: clock.now(), supportAsOf: null, maxNodeAgeDays: 30 };
    forbid(PAYMENTS);
    const { fleet } = await open();
    forbid('aks-prod-neu-payments');
    await pass(2 * LIST_INTERVAL);
    const first = (name) => auditRows(fleet, name, terms)[0];
    expect(first(PAYMENTS)).toMatchObject({
      nodes: null,
      nodesOverAge: null,
      note: expect.stringMatching(/^Its nodes are not known\. Its VMs cannot be read.*403/),
    });
    expect(cluster('aks-prod-neu-payments').summary).toBe('VMs not read');
    expect(first('aks-prod-neu-payments')).toMatchObject({
      nodes: expect.any(Number),
      note: expect.stringMatching(/^Its VMs cannot be read.*403/),
    });
    expect(first('aks-dev-weu-platform')).toMatchObject({ nodes: 0, note: null });
    expect(summariseVersions(fleet, '', terms).unlistedPools).toBe(3);
    expect(listInstances(fleet, {}, 10, clock.now()).unlistedPools).toBe(3);
  });

  test('a cluster that the list silently leaves out stays, and says why', async () => {
    const { open, pass, record, cluster, azure } = await foundFleet();
    const sources = await open();
    azure.faults.forbiddenGroups.add(record(PAYMENTS).resourceGroup);
    await pass(LIST_INTERVAL + 30);
    expect(cluster(PAYMENTS)).toMatchObject({ summary: 'Cannot be read from Azure', pools: 3 });
    expect(sources.clouds.gaps()).toEqual([
      {
        subject: `AKS cluster ${PAYMENTS}`,
        cause: expect.stringContaining('managedClusters/read'),
      },
    ]);
  });
});

test.each([
  [['all'], 'may not list AKS clusters in 5 of 5 subscriptions'],
  [[subscriptionId], 'managedClusters/read'],
])(
  'a credential that may list no cluster of %s fails, and is not an empty fleet',
  async (named, words) => {
    const { open, azure } = await foundFleet();
    azure.faults.aksForbidden = true;
    expect((await open(named)).rows()).toMatchObject([
      { state: 'failed', message: expect.stringContaining(words) },
    ]);
  },
);

test("nothing is sent to a cluster that is tagged as CAPZ's, or to its VMs", async () => {
  const { open, record, azure } = await foundFleet();
  const { clouds } = await open();
  const callsOn = (aks) => [
    {
      type: 'upgrade-node-image',
      subscriptionId: aks.subscriptionId,
      resourceGroup: aks.resourceGroup,
      cluster: aks.name,
      pool: 'apps',
    },
    {
      type: 'restart-vm',
      subscriptionId: aks.subscriptionId,
      resourceGroup: aks.nodeResourceGroup,
      scaleSet: azure.cloud.agentPoolSet(aks, 'apps').name,
      vm: '0',
    },
  ];
  const sent = azure.requests.length;
  for (const call of callsOn(record('aks-dev-eus2-platform')))
    expect(await clouds.call('azure', call)).toMatchObject({
      state: 'refused',
      message: expect.stringContaining("tagged as CAPZ's"),
    });
  expect(azure.requests).toHaveLength(sent);
  expect(await clouds.call('azure', callsOn(record(PAYMENTS))[0])).toMatchObject({
    state: 'accepted',
  });
});

// In one subscription, where they cost the most.
test('an hour of 500 clusters stays within a tenth of each bucket', async () => {
  const { open, pass, azure, clock } = await foundFleet({ standalone: 500, subscriptionId });
  const spent = new Map();
  const take = azure.buckets.take.bind(azure.buckets);
  azure.buckets.take = (policy, scope) => {
    const key = `${policy.name} ${scope}`;
    spent.set(key, { policy, calls: (spent.get(key)?.calls ?? 0) + 1 });
    return take(policy, scope);
  };
  const startedAt = clock.now();
  const sources = await open();
  await pass(25);
  expect(sources.fleet.clusters()).toHaveLength(500);
  expect(sources.clouds.gaps()).toEqual([]);
  const pools = sources.fleet.pools().filter(({ expected }) => expected);
  let viewers = [];
  const busy = azure.cloud.aksClusters().filter(({ name }) => name.includes('payments'));
  let throttled = 0;
  for (let minute = 0; minute < 60; minute++) {
    // Ten pools are always being viewed, each for ten minutes, and someone scales one each minute.
    if (minute % 10 === 0) {
      for (const leave of viewers) leave();
      viewers = pools.slice(minute, minute + 10).map(({ id }) => sources.focus.hold(id));
    }
    const aks = busy[minute % busy.length];
    const pool = aks.pools.find(({ mode }) => mode === 'System');
    azure.cloud.putAksPool(aks, { ...pool, count: pool.count + 1, provisioning: 'Scaling' });
    await pass(minute === 0 ? 30 : 60);
    throttled += azure.requests.splice(0).filter(({ status }) => status === 429).length;
  }
  expect(clock.now() - startedAt).toBe(3_600_000);

  const shares = [...spent].map(([key, { policy, calls }]) => ({
    key,
    share: calls / (policy.refillPerMinute * 60),
  }));
  expect(shares.filter(({ share }) => share > 0.1)).toEqual([]);
  const used = new Set([...spent.values()].map(({ policy }) => policy));
  for (const name of ['subscriptionReads', 'aksLists', 'aksOthers', 'setLists', 'graph'])
    expect(used).toContain(AZURE_BUCKETS[name]);
  expect(throttled).toBe(0);
  expect(sources.clouds.gaps()).toEqual([]);
  expect(sources.rows().filter(({ message }) => message)).toEqual([]);
  expect(sources.fleet.clusters().filter(({ upgrades }) => upgrades === null)).toEqual([]);
});

describe('with no kubeconfig', () => {
  let sandbox;
  beforeAll(
    async () => void (sandbox = await startAzureSandbox({ standalone: STANDALONE_STORIES })),
  );
  afterAll(() => sandbox?.stop());

  const run = (command, ...flags) => {
    const { endpoint, caFile, tokenFile } = sandbox.azure;
    const connection = [
      '--azure-credential=token-file',
      `--azure-endpoint=${endpoint}`,
      `--azure-ca-file=${caFile}`,
      `--azure-token-file=${tokenFile}`,
    ];
    return runToEnd([...ROLLCALL, command, ...connection, ...flags], {
      env: { HOME: dirname(caFile) },
    });
  };

  test('report lists them, and fails on a finding', async () => {
    const { code, stdout, stderr } = await run(
      'report',
      '--azure-subscription=all',
      '--output=json',
      '--fail-on=critical',
    );
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^[^\n]*4 findings at or above critical.\n$/),
    ]);
    const { clusters, pools } = JSON.parse(stdout);
    expect(clusters).toHaveLength(STANDALONE_STORIES);
    expect(pools.map(({ name }) => name)).toContain('aks-stage-neu-apps-batch');
  });

  test('doctor checks the roles in their groups', async () => {
    const { code, stdout } = await run('doctor', '--azure-subscription=all');
    expect(stdout).toContain(`Found ${STANDALONE_STORIES} clusters`);
    expect(stdout).toMatch(/ok +May read AKS clusters/);
    expect([code, stdout]).toEqual([0, expect.stringContaining('0 failures')]);
  });

  test('a context that is only there for the records need not be a management cluster', async () => {
    const plain = await startControlPlane({});
    onTestFinished(() => plain.stop());
    const flags = ['--azure-subscription=all', `--kubeconfig=${plain.kubeconfigPath}`];
    const [doctor, report] = await Promise.all([run('doctor', ...flags), run('report', ...flags)]);
    expect(doctor).toMatchObject({ code: 0, stdout: expect.stringContaining('0 failures') });
    expect(report).toMatchObject({ code: 0, stderr: '' });
  });

  test.each([
    [['--azure-subscription=production'], '"production" is not an Azure subscription id'],
    [['--azure-subscription=all', '--from-files=.'], 'cannot be used with --azure-subscription'],
    [['--azure-subscription=all', '--context=gone'], 'No kubeconfig was found'],
    [
      [
        '--azure-subscription=all',
        '--auth=proxy',
        '--trusted-proxy=127.0.0.1/32',
        '--cloud-scope=*',
      ],
      'Sign-in needs a Kubernetes context',
    ],
  ])('%s is refused', async (flags, words) => {
    expect(await run('doctor', ...flags)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(words),
    });
  });

  test('the server is ready, and opens a spec read-only with its secrets masked', async () => {
    const azure = { ...azureOf(sandbox), subscriptions: ['all'] };
    const { api, url, close } = await startRollcall({ kubeconfig: NO_KUBECONFIG, azure });
    onTestFinished(close);
    expect((await fetch(`${url}/readyz`)).status).toBe(200);
    const { objectId } = await api.cluster('aks-prod-neu-payments');
    const document = await api.get(`/objects/${objectId}`);
    expect(document.readOnlyReason).toContain('defined in Azure');
    expect(document.yaml).toMatch(/httpsProxy: .?<masked/);
    expect(JSON.stringify(document)).not.toContain('sandbox-proxy-password');
    const edit = { base: document.yaml, yaml: document.yaml.replace('count: 3', 'count: 4') };
    expect((await api.send('PUT', `/objects/${objectId}`, edit)).status).toBe(403);
    expect(await api.list('/objects?kind=AksCluster')).toHaveLength(STANDALONE_STORIES);
  });
});

describe('beside a management cluster', () => {
  let sandbox;
  beforeAll(async () => {
    sandbox = await startSandbox({ only: ['aks', 'spot'], standalone: 2 });
  });
  afterAll(() => sandbox?.stop());

  /** Its API server is silent until `release`. Notes every found cluster that is ever published. */
  async function open() {
    const api = await startFaultyApi(sandbox.controlPlane);
    const release = api.hold();
    const kubeconfig = rewriteKubeconfig(sandbox.kubeconfigPath, 'held', (text) =>
      text.replace(sandbox.controlPlane.url, api.url),
    );
    const azure = { ...azureOf(sandbox), subscriptions: ['all'] };
    const sources = await openSources(
      { kubeconfig, azure, spot: sandbox.spot },
      systemClock,
      pino({ level: 'silent' }),
    );
    onTestFinished(() => sources.close().then(() => api.close()));
    const everFound = new Set();
    sources.fleet.changes.listen(({ clusters }) => {
      for (const { after } of clusters) if (after?.kind === 'AksCluster') everFound.add(after.name);
    });
    const inAzure = sandbox.azure.cloud.aksClusters();
    await expect.poll(() => sources.store.all().toArray().length).toBe(inAzure.length);
    return { sources, release, everFound, inAzure };
  }

  test("CAPZ's and Ocean's clusters never get a second row, though Azure answers first", async () => {
    const { sources, release, everFound, inAzure } = await open();
    sources.fleet.flushAll();
    expect(sources.fleet.clusters()).toEqual([]);
    release();
    await expect.poll(() => sources.fleet.clusters().length).toBe(inAzure.length);
    // The list that found them also answers for CAPZ's and Ocean's rows.
    await expect.poll(() => sources.clouds.gaps()).toEqual([]);
    const kinds = new Set(sources.fleet.clusters().map(({ kind }) => kind));
    expect(kinds).toEqual(new Set(['Cluster', 'OceanAks', 'OceanAksVng', 'AksCluster']));
    expect(everFound).toEqual(
      new Set(inAzure.filter((one) => one.isStandalone).map(({ name }) => name)),
    );
  });
});
