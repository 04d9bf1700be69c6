import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { parse } from 'yaml';
import { read } from '../support/kube.ts';
import { admitOperator, asOperator, OPERATOR } from '../support/operator.ts';
import { Rolls } from '../support/pool-rolls.ts';
import { ROLLCALL, startProcess } from '../support/process.ts';
import { startRecordingProxy } from '../support/recording-proxy.ts';

const POOL = { kind: 'MachineDeployment', namespace: 'platform', name: 'dev-weu-platform-general' };
const LEASES = '/apis/coordination.k8s.io/v1/namespaces/rollcall/leases';
// How long a replica trusts its last renewal. No real takeover can come sooner.
const RENEWAL_TRUSTED_MS = 4000;

let sandbox;
let replicas = [];

async function startReplica() {
  const proxy = await startRecordingProxy(sandbox.controlPlane);
  const { endpoint, caFile, tokenFile } = sandbox.azure;
  const server = await startProcess(
    [
      ...ROLLCALL,
      'serve',
      '--port=0',
      '--replicas=2',
      `--kubeconfig=${proxy.kubeconfig}`,
      '--auth=proxy',
      '--trusted-proxy=127.0.0.1/32',
      '--cloud-scope=*',
      '--azure-credential=token-file',
      `--azure-endpoint=${endpoint}`,
      `--azure-ca-file=${caFile}`,
      `--azure-token-file=${tokenFile}`,
    ],
    { env: {} },
  );
  const replica = { ...server, proxy, api: asOperator(server.url) };
  replicas.push(replica);
  await vi.waitUntil(async () => (await fetch(`${server.url}/readyz`)).ok, { timeout: 45_000 });
  return replica;
}

beforeAll(async () => {
  sandbox = await startSandbox({ clusters: 1, stepMs: 50 });
  await admitOperator(sandbox.client);
  await Promise.all([startReplica(), startReplica()]);
});
afterAll(async () => {
  for (const replica of replicas) {
    await replica.stop('SIGKILL');
    replica.proxy.close();
  }
  await sandbox?.stop();
});

const isWrite = ({ method, path }) => method !== 'GET' && !path.endsWith('reviews');
const isFleetWrite = (exchange) => isWrite(exchange) && exchange.path.includes('.x-k8s.io/');
const tookLease =
  (roll) =>
  ({ method, path, status }) =>
    method === 'PUT' && path === `${LEASES}/roll-${roll.id}` && status === 200;
const machines = async (api) => (await api.instances(POOL.name)).map(({ name }) => name);

async function startRoll() {
  const [{ api }] = replicas;
  await expect.poll(() => api.pool(POOL.name)).toMatchObject({ health: 'healthy', outdated: 0 });
  // A late status write would cost the roll a 409, and so a second patch.
  await expect
    .poll(async () => (await read(sandbox.client, await api.object(POOL.kind, POOL.name))).status)
    .toMatchObject({ replicas: 3, readyReplicas: 3, upToDateReplicas: 3 });
  for (const { proxy } of replicas) proxy.exchanges.length = 0;
  const { id } = await api.pool(POOL.name);
  return { originals: await machines(api), roll: await new Rolls(() => api).start(id) };
}

async function expectRolledOnce({ roll, originals }, api) {
  await expect
    .poll(() => api.get(`/rolls/${roll.id}`))
    .toMatchObject({ state: 'succeeded', replaced: 3 });
  await expect
    .poll(async () => (await machines(api)).map((name) => originals.includes(name)))
    .toEqual([false, false, false]);
  expect(replicas.flatMap(({ proxy }) => proxy.exchanges.filter(isFleetWrite))).toMatchObject([
    { method: 'PATCH', status: 200 },
  ]);
}

test('the Azure budget is divided between the replicas, however many turn up', async () => {
  const [{ api }] = replicas;
  const limit = async () =>
    (await api.sources()).find(({ kind }) => kind === 'azure').budgets[0].limit;
  await expect.poll(limit).toBe(18);
  const third = await startReplica();
  await expect.poll(limit).toBe(12);
  await third.stop();
  replicas = replicas.filter((replica) => replica !== third);
  third.proxy.close();
  await expect.poll(limit).toBe(18);
});

test('a replica that loses the Lease while it stores its intent does not act on it', async () => {
  const stalled = Promise.withResolvers();
  const resume = Promise.withResolvers();
  for (const replica of replicas) {
    replica.proxy.beforeAnswer = ({ method, path }) => {
      if (method !== 'PUT' || !path.includes('/configmaps/roll-pool-')) return undefined;
      stalled.resolve(replica);
      return resume.promise;
    };
  }
  const started = await startRoll();
  const { proxy, api } = await stalled.promise;
  const path = `${LEASES}/roll-${started.roll.id}`;
  const holdElsewhere = () =>
    sandbox.client.request({
      method: 'PATCH',
      path,
      body: { spec: { holderIdentity: randomUUID() } },
    });
  await holdElsewhere();
  await sleep(RENEWAL_TRUSTED_MS);
  const lostAt = proxy.exchanges.length;
  resume.resolve();

  // By its second look at the Lease, the step that was under way has ended.
  const since = () => proxy.exchanges.slice(lostAt);
  const looks = () => since().filter((one) => one.method === 'GET' && one.path === path).length;
  await expect.poll(() => holdElsewhere().then(looks)).toBeGreaterThan(1);
  expect(proxy.exchanges.filter(isFleetWrite)).toEqual([]);
  expect(since().filter((one) => isWrite(one) && !one.path.startsWith(LEASES))).toEqual([]);

  await sandbox.client.request({ method: 'DELETE', path });
  await expectRolledOnce(started, api);
});

test('when the replica that runs a roll is killed, the other finishes it, once', async () => {
  sandbox.faults.enable('drain-blocked', POOL);
  const started = await startRoll();
  const hasWritten = ({ proxy }) => proxy.exchanges.some((one) => isFleetWrite(one) && one.status);
  await expect.poll(() => replicas.some(hasWritten)).toBe(true);
  const survivor = replicas.find((replica) => !hasWritten(replica));
  await replicas.find(hasWritten).stop('SIGKILL');
  expect(survivor.proxy.exchanges.filter(tookLease(started.roll))).toEqual([]);
  sandbox.faults.disable('drain-blocked', POOL);
  await expectRolledOnce(started, survivor.api);
  expect(survivor.proxy.exchanges.some(tookLease(started.roll))).toBe(true);
});

test('the metrics hold all that the example alerts ask for, and no name', async () => {
  const { url, api } = replicas.find(({ child }) => !child.killed);
  const metrics = async () => (await fetch(`${url}/metrics`)).text();
  const stream = await fetch(`${url}/api/v1/stream?topics=fleet`, {
    headers: api.headers,
  });
  const text = await metrics();
  await stream.body.cancel();
  expect(text).toMatch(/^rollcall_viewers 1$/m);
  expect(text).toMatch(/^rollcall_replicas 2$/m);
  expect(text).toContain(`rollcall_rolls{state="succeeded"} ${(await api.list('/rolls')).length}`);
  await expect.poll(metrics).toMatch(/^rollcall_viewers 0$/m);

  const rows = [
    ...(await api.list('/pools')),
    ...(await api.list('/clusters')),
    ...(await api.sources()),
  ];
  const names = rows.flatMap(({ name, namespace }) => [name, namespace ?? OPERATOR]);
  expect(names.filter((name) => text.includes(name))).toEqual([]);

  const { groups } = parse(
    readFileSync(new URL('../../deploy/chart/alerts.yaml', import.meta.url), 'utf8'),
  );
  for (const { expr, annotations } of groups.flatMap(({ rules }) => rules)) {
    const selectors = [...expr.matchAll(/(rollcall_\w+)(?:\{(.*?)\})?/g)];
    expect(selectors, expr).not.toEqual([]);
    const quotedLabels = annotations.summary.match(/(?<=\$labels\.)\w+/g) ?? [];
    for (const [, name, matchers] of selectors) {
      const wanted = [
        ...(matchers?.split(',') ?? []),
        ...quotedLabels.map((label) => `${label}="`),
      ];
      const series = text.split('\n').filter((line) => line.split(/[{ ]/)[0] === name);
      expect(
        series.some((line) => wanted.every((part) => line.includes(part))),
        expr,
      ).toBe(true);
    }
  }
});
