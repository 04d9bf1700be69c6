import { writeFileSync } from 'node:fs';
import { systemClock } from '@rollcall/clock';
import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { openEditor } from '../support/editor.ts';
import { Rolls } from '../support/pool-rolls.ts';
import { ROLLCALL, runToEnd } from '../support/process.ts';
import { startRollcall } from '../support/rollcall.ts';
import { skippingClock } from '../support/skipping-clock.ts';
import { grant, PROXY, READ, teamServerUser, WRITE } from '../support/team.ts';

const [DEV, PROD] = ['dev-weu-platform-general', 'prod-weu-payments-general'];

let sandbox, kubeconfig;
beforeAll(async () => {
  sandbox = await startSandbox({ clusters: 2, stepMs: 20 });
  kubeconfig = await teamServerUser(sandbox.controlPlane);
  await grant(sandbox.client, { kind: 'Group', name: 'ops' }, null, [WRITE]);
  await grant(sandbox.client, { kind: 'User', name: 'vera' }, null, [READ]);
});
afterAll(() => sandbox?.stop());

async function start(options = {}) {
  const server = await startRollcall({
    kubeconfig,
    auth: PROXY,
    requireApproval: ['env:prod'],
    ...options,
  });
  onTestFinished(server.close);
  const [ann, bob] = ['ann', 'bob'].map((user) => server.api.as(user, ['ops']));
  const [dev, prod] = [(await ann.pool(DEV)).id, (await ann.pool(PROD)).id];
  return { ...server, ann, bob, dev, prod, rolls: new Rolls(() => ann) };
}

test('production waits for a second person, across a restart, and holds no pool meanwhile', async () => {
  const first = await start();
  const { dev, prod } = first;
  const roll = await first.rolls.start([prod, dev], {
    stages: [{ filter: 'env:dev' }, { name: 'prod' }],
  });
  expect(roll.waves).toMatchObject([
    { poolIds: [dev] },
    { poolIds: [prod], gates: { needsApproval: true } },
  ]);
  await expect
    .poll(() => first.rolls.read(roll))
    .toMatchObject({ state: 'running', waitingFor: 'approval', wave: 2 });
  await first.close();

  const { api, ann, bob, rolls } = await start();
  expect([await rolls.refusals(dev), await rolls.refusals(prod)]).toEqual([[], []]);
  const approve = async (who) => (await who.send('POST', `/rolls/${roll.id}/approve`)).status;
  expect([await approve(ann), await approve(api.as('vera'))]).toEqual([403, 403]);
  expect((await rolls.read(roll)).pools[1].startedAt).toBeNull();
  expect(await approve(bob)).toBe(200);
  await rolls.reaches(roll, 'succeeded');
  const proof = await ann.list(`/rolls/${roll.id}/instances`);
  expect(
    new Set(proof.map(({ pool, startedBy, approvedBy }) => `${pool} ${startedBy} ${approvedBy}`)),
  ).toEqual(new Set([`${DEV} ann null`, `${PROD} ann bob`]));
});

test('where approval is required, an edit may neither replace nodes nor shed the requirement', async () => {
  const { ann } = await start();
  const problemOf = async (kind, name, path, value) => {
    const editor = await openEditor(ann, sandbox.client, kind, name);
    const edit = { base: editor.base, yaml: editor.with(path, value) };
    return (await ann.send('POST', `/objects/${editor.row.id}/preview`, edit)).body.problems[0]
      ?.message;
  };
  const replacing = ['spec.template.spec.failureDomain', '3'];
  expect(await problemOf('MachineDeployment', PROD, ...replacing)).toMatch(/Apply it as a roll/);
  expect(await problemOf('MachineDeployment', DEV, ...replacing)).toBeUndefined();
  expect(await problemOf('MachineDeployment', PROD, 'metadata.labels.note', 'a')).toBeUndefined();
  expect(
    await problemOf('Cluster', 'prod-weu-payments', 'metadata.labels.environment', 'dev'),
  ).toMatch(/out of the clusters/);
});

test('a roll that is cancelled while it waits is retried without the pool that was skipped', async () => {
  const clock = skippingClock(systemClock);
  const { ann, rolls, dev, prod } = await start({ clock, requireApproval: [] });
  const notBefore = new Date(clock.now() + 20_000).toISOString();
  const roll = await rolls.start([dev, prod], { notBefore });
  expect(roll).toMatchObject({ state: 'pending', waitingFor: 'time', waitingUntil: notBefore });
  expect(
    await ann.send('POST', `/rolls/${roll.id}/skip`, { poolId: prod, reason: 'Frozen' }),
  ).toMatchObject({
    body: {
      pools: [
        { state: 'pending' },
        { state: 'cancelled', isSkipped: true, message: 'Skipped by ann: Frozen' },
      ],
    },
  });
  await rolls.ask(roll, 'cancel');
  await rolls.reaches(roll, 'cancelled');

  const { status, body: again } = await ann.send('POST', `/rolls/${roll.id}/retry`, {
    acknowledge: roll.acknowledged,
  });
  expect([status, again.pools.map(({ poolId }) => poolId)]).toEqual([201, [dev]]);
  clock.skip(20_000);
  const { pools } = await rolls.reaches(again, 'succeeded');
  expect(pools[0].startedAt >= notBefore).toBe(true);
});

test('a carried change can be rolled back', async () => {
  const { ann, rolls, dev } = await start();
  const { size } = await ann.pool(DEV);
  const roll = await rolls.reaches(
    await rolls.start(dev, { change: { field: 'size', value: 'Standard_D16s_v5' } }),
    'succeeded',
  );
  expect(await ann.get(`/rolls/${roll.id}/follow-ups`)).toMatchObject({
    retry: null,
    rollbacks: [{ poolIds: [dev], change: { field: 'size', value: size } }],
  });
});

test("a pipeline rolls with a ServiceAccount's token, and its exit code says how that went", async () => {
  const { client, kubeconfigPath } = sandbox;
  const accounts = '/api/v1/namespaces/default/serviceaccounts';
  await client.request({ method: 'POST', path: accounts, body: { metadata: { name: 'patcher' } } });
  const user = 'system:serviceaccount:default:patcher';
  await grant(client, { kind: 'User', name: user }, 'platform', [WRITE]);
  await grant(client, { kind: 'User', name: 'rollcall' }, null, [
    { apiGroups: ['authentication.k8s.io'], resources: ['tokenreviews'], verbs: ['create'] },
    { apiGroups: [''], resources: ['serviceaccounts'], verbs: ['impersonate'] },
  ]);
  const { url } = await start();
  const run = async (audiences, ...flags) => {
    const { body } = await client.request({
      method: 'POST',
      path: `${accounts}/patcher/token`,
      body: { spec: { audiences } },
    });
    writeFileSync(`${kubeconfigPath}-token`, `${body.status.token}\n`);
    return runToEnd(
      [...ROLLCALL, 'roll', `--server=${url}`, `--token-file=${kubeconfigPath}-token`, ...flags],
      { env: {} },
    );
  };
  const dev = ['--pool=dev-weu-platform/general', '--reason=Weekly patch'];
  expect(await run([], ...dev)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('audience "rollcall"'),
  });
  expect(await run(['rollcall'], `--pool=${PROD}`, '--plan-only')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('No pool that you may see'),
  });
  const unheeded = await run(['rollcall'], ...dev);
  expect(unheeded).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('accepted with --acknowledge'),
  });

  const accepted = [...unheeded.stdout.matchAll(/^Warning \((.+?)\)/gm)].map(
    ([, code]) => `--acknowledge=${code}`,
  );
  const flags = [...dev, ...accepted, '--idempotency-key=run-1', '--wait', '--output=json'];
  const first = await run(['rollcall'], ...flags);
  expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining('of 3 nodes done') });
  const { roll } = JSON.parse(first.stdout);
  expect(roll).toMatchObject({ state: 'succeeded', user });
  expect(JSON.parse((await run(['rollcall'], ...flags)).stdout).roll.id).toBe(roll.id);

  const weekly = ['--older-than-days=30', '--reason=Weekly patch', '--wait'];
  expect(await run(['rollcall'], '--pool=dev-weu-platform/general', ...weekly)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Nothing is left to roll.'),
  });
  expect(await run(['rollcall'], '--filter=team:nobody', ...weekly)).toMatchObject({ code: 1 });
});
