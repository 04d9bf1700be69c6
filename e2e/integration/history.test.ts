import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { systemClock } from '@rollcall/clock';
import { startSandbox, startTcpProxy } from '@rollcall/sandbox';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openEditor } from '../support/editor.ts';
import { patch, remove, rewriteKubeconfig } from '../support/kube.ts';
import { Rolls } from '../support/pool-rolls.ts';
import { azureOf, startRollcall } from '../support/rollcall.ts';
import { grant, PROXY, READ, teamServerUser } from '../support/team.ts';

const POOL = 'dev-weu-platform-general';
// It tries the file again without waiting half a minute.
const brisk = {
  ...systemClock,
  after: (ms, callback) => systemClock.after(ms === 30_000 ? 100 : ms, callback),
};

let sandbox, serverUser;
beforeAll(async () => {
  sandbox = await startSandbox({ clusters: 2, stepMs: 50 });
  serverUser = await teamServerUser(sandbox.controlPlane);
});
afterAll(() => sandbox?.stop());

const folder = (name) => join(dirname(sandbox.kubeconfigPath), name);

async function start(name, options = {}) {
  const server = await startRollcall({
    kubeconfig: sandbox.kubeconfigPath,
    dataDir: folder(name),
    ...options,
  });
  onTestFinished(server.close);
  return server;
}

const typesIn = async (api, query = '') =>
  (await api.list(`/history?${query}`)).map(({ type }) => type);

test('a restart opens no finding again, though Azure answers later than Kubernetes', async () => {
  const options = { azure: azureOf(sandbox) };
  const stopped = async (api) =>
    (await api.list('/history?type=finding-opened,finding-closed&q=code:vm-stopped')).map(
      ({ type }) => type,
    );
  const first = await start('restart', options);
  await expect.poll(() => stopped(first.api)).toEqual(['finding-opened']);
  await first.close();

  const { api } = await start('restart', options);
  await expect
    .poll(async () => (await api.findings()).map(({ code }) => code))
    .toContain('vm-stopped');
  expect(await stopped(api)).toEqual(['finding-opened']);
  expect(await api.list('/history?type=gap')).toMatchObject([
    { title: 'Rollcall was not running' },
  ]);
  expect(await typesIn(api, 'type=instance-added,instance-removed,finding-closed')).toEqual([]);
});

test('an edit and a roll are told once by two servers that share a folder', async () => {
  const [{ api }, other] = [await start('shared'), await start('shared')];
  const pool = await api.pool(POOL);
  const editor = await openEditor(api, sandbox.client, 'MachineDeployment', POOL);
  await editor.save(editor.with('metadata.labels.history', 'not-to-be-kept'));
  const rolls = new Rolls(() => api);
  await rolls.reaches(await rolls.start(pool.id), 'succeeded');

  const events = await other.api.list(`/history?poolId=${pool.id}`);
  const count = (type) => events.filter((event) => event.type === type).length;
  await expect
    .poll(() => typesIn(other.api, `poolId=${pool.id}&type=edit,roll-started,roll-ended`))
    .toEqual(['roll-ended', 'roll-started', 'edit']);
  expect([count('instance-added'), count('instance-removed'), count('gap')]).toEqual([
    pool.desired,
    pool.desired,
    0,
  ]);
  expect(JSON.stringify(events)).not.toContain('not-to-be-kept');

  const { instanceId } = events.find(({ type }) => type === 'instance-removed');
  expect(await api.get(`/history/timeline?instanceId=${instanceId}`)).toMatchObject({
    subject: { poolId: pool.id },
    lives: [{ isGone: true }],
  });
  const csv = await (
    await fetch(`${api.url}/api/v1/history?poolId=${pool.id}&type=edit&format=csv`)
  ).text();
  expect(csv).toMatch(/^at,type,title,.*\n[^,]+,edit,Pool edited,.*metadata\.labels\.history.*\n$/);

  const [roll, edit] = await api.list(`/activity?poolId=${pool.id}&from=-1h`);
  expect(await api.list(`/activity?poolId=${pool.id}&to=${edit.at}`)).toEqual([edit]);
  expect(await api.list(`/activity?poolId=${pool.id}&from=${roll.at}`)).toEqual([roll]);
  const exported = await fetch(`${api.url}/api/v1/activity?poolId=${pool.id}&format=csv`);
  expect((await exported.text()).trim().split('\n')).toHaveLength(3);
});

test('a lost source is a gap, and closes nothing', async () => {
  const cable = await startTcpProxy(sandbox.controlPlane.url);
  onTestFinished(() => cable.close());
  const kubeconfig = rewriteKubeconfig(sandbox.kubeconfigPath, 'cabled', (text) =>
    text.replace(sandbox.controlPlane.url, cable.url),
  );
  const { api } = await start('lost', { kubeconfig });
  const { id } = await api.pool('prod-weu-payments-workers');
  const before = await typesIn(api, `poolId=${id}`);
  expect(before).toContain('finding-opened');
  // The gap begins at the last answer, so there must be one after those events.
  const recordedBy = Date.now();
  await expect
    .poll(async () => Date.parse((await api.sources())[0].lastSuccessAt))
    .toBeGreaterThan(recordedBy);
  cable.cut();
  await expect.poll(async () => (await api.pool(POOL)).health).toBe('unknown');
  await expect
    .poll(async () => (await api.get(`/history/timeline?poolId=${id}`)).gaps.at(-1).cause)
    .toBe('source-lost');
  cable.restore();
  await expect.poll(async () => (await api.pool(POOL)).staleSince).toBeNull();
  expect(await typesIn(api, `poolId=${id}`)).toEqual(['gap', ...before]);
});

test('a folder that cannot be written, or a damaged file, costs only the history', async () => {
  writeFileSync(folder('blocked'), '');
  const { api } = await start('blocked', { clock: brisk });
  const failure = async () => (await api.sources()).find(({ kind }) => kind === 'history')?.message;
  await expect.poll(failure).toMatch(/History is not being kept in .*--data-dir/);
  expect(await api.send('GET', '/history')).toMatchObject({ status: 503 });
  expect(await api.pool(POOL)).toMatchObject({ health: 'healthy' });

  rmSync(folder('blocked'));
  mkdirSync(folder('damaged'));
  await expect.poll(failure).toBeUndefined();
  expect(await api.list('/history?type=gap')).toMatchObject([
    { title: 'History could not be written' },
  ]);

  writeFileSync(join(folder('damaged'), 'history.sqlite'), 'x'.repeat(5000));
  const damaged = await start('damaged');
  expect(await typesIn(damaged.api)).toContain('finding-opened');
  expect((await damaged.api.sources()).at(-1).message).toMatch(/was damaged/);
});

test('a disk that stops taking writes is one gap, and the server goes on', async () => {
  let skippedMs = 0;
  // Time passes between any two readings, as it does on a busy server.
  const clock = { ...brisk, now: () => systemClock.now() + skippedMs++ };
  const server = await start('filling', { clock });
  const { api } = server;
  const failure = async () => (await api.sources()).find(({ kind }) => kind === 'history')?.message;
  // Rolls and edits come with the records, which are read apart from the fleet.
  await expect.poll(() => server.services.unreadiness()).toBeNull();
  const before = await typesIn(api);
  expect(before).toContain('finding-opened');

  using file = new DatabaseSync(join(folder('filling'), 'history.sqlite'), { timeout: 10_000 });
  file.exec(`CREATE TRIGGER is_full BEFORE UPDATE ON watches
    BEGIN SELECT raise(ABORT, 'database or disk is full'); END;
    CREATE TRIGGER stays_full BEFORE INSERT ON watches
    BEGIN SELECT raise(ABORT, 'database or disk is full'); END`);
  await typesIn(api);
  await expect.poll(failure).toMatch(/disk is full/);
  expect(server.services.unreadiness()).toBeNull();
  await expect.poll(() => api.send('GET', '/history')).toMatchObject({ status: 200 });

  file.exec('DROP TRIGGER is_full; DROP TRIGGER stays_full');
  await expect.poll(failure).toBeUndefined();
  expect(await api.list('/history?type=gap')).toMatchObject([
    { title: 'History could not be written' },
  ]);
  expect(await typesIn(api)).toEqual(['gap', ...before]);
});

test('events are filtered by severity', async () => {
  const { api } = await start('severity');
  const found = await api.list('/history?q=severity:critical');
  expect(new Set(found.map(({ severity }) => severity))).toEqual(new Set(['critical']));
});

test.each([
  ['from=yesterday', /"from" must be a time with its zone/],
  ['to=2027-01-01T00:00:00', /"to" must be a time with its zone/],
  ['from=-1h&to=-2h', /not be later/],
  ['type=reboot', /"reboot" is not a type/],
  ['limit=5&format=csv', /takes no "limit"/],
])('%s is refused', async (query, detail) => {
  const { api } = await start('refusals');
  expect(await api.send('GET', `/history?${query}`)).toMatchObject({
    status: 400,
    body: { detail: expect.stringMatching(detail) },
  });
});

test('an edit is not told again after its pool has gone', async () => {
  const first = await start('edited');
  const name = 'prod-weu-payments-workers';
  const { clusterId } = await first.api.pool(name);
  const editor = await openEditor(first.api, sandbox.client, 'MachinePool', name);
  await editor.save(editor.with('metadata.labels.history', 'once'));
  const edits = (api) => api.list(`/history?type=edit&clusterId=${clusterId}`);
  await expect.poll(() => edits(first.api)).toMatchObject([{ title: 'Pool edited' }]);
  await remove(sandbox.client, await first.api.object('MachinePool', name));
  await expect
    .poll(async () => (await first.api.list('/pools')).map((pool) => pool.name))
    .not.toContain(name);
  await first.close();

  const { api, services } = await start('edited');
  await expect.poll(() => services.unreadiness()).toBeNull();
  expect(await edits(api)).toMatchObject([{ title: 'Pool edited' }]);
});

test("a deleted cluster's history stays its owners', even if it went while nobody watched", async () => {
  await grant(sandbox.client, { kind: 'User', name: 'vera' }, 'platform', [READ]);
  await grant(sandbox.client, { kind: 'User', name: 'paul' }, 'payments', [READ]);
  const options = { kubeconfig: serverUser, auth: PROXY };
  const first = await start('deleted', options);
  const cluster = await first.api.as('vera').cluster('dev-weu-platform');
  await first.close();

  const owner = await start('other');
  const objects = async () =>
    (await owner.api.list('/objects')).filter(({ namespace }) => namespace === 'platform');
  await expect
    .poll(async () => {
      const left = await objects();
      for (const object of left) {
        await remove(sandbox.client, object).catch(() => {});
        await patch(sandbox.client, object, { metadata: { finalizers: null } }).catch(() => {});
      }
      return left.map(({ kind }) => kind);
    })
    .toEqual([]);

  const { api } = await start('deleted', options);
  const query = `clusterId=${cluster.id}`;
  await expect.poll(() => typesIn(api.as('vera'), query)).toContain('cluster-removed');
  expect(await typesIn(api.as('paul'), query)).toEqual([]);
  expect(JSON.stringify(await api.as('paul').list('/history'))).not.toContain('platform');
  expect(await api.as('paul').get(`/history/timeline?${query}`)).toMatchObject({
    subject: null,
    counts: [],
  });
});
