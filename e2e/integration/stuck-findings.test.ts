import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { patch, remove } from '../support/kube.ts';
import { azureOf, startRollcall } from '../support/rollcall.ts';

const DEPLOYMENT = 'dev-weu-platform-general';
const SCALE_SET = 'dev-weu-platform-workers';

let sandbox, rollcall, api;

beforeAll(async () => {
  sandbox = await startSandbox({ clusters: 1, stepMs: 50 });
  rollcall = await startRollcall({ kubeconfig: sandbox.kubeconfigPath, azure: azureOf(sandbox) });
  api = rollcall.api;
});
afterAll(async () => {
  await rollcall?.close();
  await sandbox?.stop();
});

const draftOf = async (name) =>
  rollcall.services.sources.fleet.pool((await api.pool(name)).id).draft;

/** What a roll would read: every finding, whether or not its grace period is over. */
async function causes(name) {
  const { findings, members } = await draftOf(name);
  return [...findings, ...members.flatMap((member) => member.findings)].map((finding) => ({
    ...finding,
    facts: Object.fromEntries((finding.facts ?? []).map(({ label, value }) => [label, value])),
  }));
}

const cause = (code, evidence, facts) =>
  expect.objectContaining({
    code,
    since: expect.any(String),
    evidence: expect.stringMatching(evidence),
    facts: expect.objectContaining(facts),
  });

const BUDGET = {
  Pod: expect.stringMatching(/^shop\/checkout-/),
  PodDisruptionBudget: 'shop/checkout',
};
const HOOK = { Hook: expect.stringMatching(/^pre-drain\./), Owner: expect.any(String) };
const QUOTA = { Quota: 'standardDSv5Family Cores', Region: 'westeurope' };
const CAPACITY = { 'Azure error': 'ZonalAllocationFailed' };

test.each([
  ['drain-blocked', DEPLOYMENT, /cannot evict pod/, BUDGET],
  ['drain-blocked', SCALE_SET, /cannot evict pod/, BUDGET],
  ['deletion-hook', DEPLOYMENT, /Waiting for pre-drain hooks/, HOOK],
  ['preflight-failed', DEPLOYMENT, /preflight check failed/, { Check: 'ControlPlaneIsStable' }],
  ['quota-exceeded', DEPLOYMENT, /exceeding approved/, QUOTA],
  ['quota-exceeded', SCALE_SET, /exceeding approved/, QUOTA],
  ['allocation-failed', DEPLOYMENT, /sufficient capacity/, CAPACITY],
  ['allocation-failed', SCALE_SET, /sufficient capacity/, CAPACITY],
  ['bootstrap-failed', DEPLOYMENT, /bootstrapping process failed/, {}],
  ['bootstrap-failed', SCALE_SET, /CAPZ.Linux.Bootstrapping/, {}],
])('%s in %s is explained, and clears with its cause', async (code, name, evidence, facts) => {
  const pool = { namespace: 'platform', name };
  const { members, desired } = await draftOf(name);
  sandbox.faults.enable(code, pool);
  onTestFinished(() => sandbox.faults.disable(code, pool));
  if (code === 'deletion-hook') {
    await expect
      .poll(async () => Object.keys((await draftOf(name)).members[0].machine.annotations).join())
      .toContain('pre-drain');
  }
  await remove(sandbox.client, members[0].machine);
  await expect.poll(() => causes(name)).toContainEqual(cause(code, evidence, facts));

  sandbox.faults.disable(code, pool);
  if (code === 'bootstrap-failed') {
    const failed = async () => (await draftOf(name)).members.find(({ node }) => node === 'absent');
    await expect.poll(failed).toBeDefined();
    const { object } = (await causes(name)).find((one) => one.code === code);
    expect(await api.findings()).toContainEqual(
      expect.objectContaining({ code, objectId: object.id, severity: 'critical' }),
    );
    await remove(sandbox.client, (await failed()).machine);
  }
  await expect
    .poll(async () => [await causes(name), (await api.pool(name)).ready])
    .toEqual([[], desired]);
});

test('a pause is explained at once', async () => {
  await patch(sandbox.client, await api.object('MachineDeployment', DEPLOYMENT), {
    spec: { paused: true },
  });
  await expect
    .poll(() => causes(DEPLOYMENT))
    .toMatchObject([{ code: 'left-paused', facts: { 'Paused by': 'spec.paused' } }]);
});
