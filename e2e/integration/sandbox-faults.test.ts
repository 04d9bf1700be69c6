import { type Fault, type Sandbox, startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { FleetApi } from '../../apps/sandbox/src/testing/fleet-api.ts';

const SIZES = { machinedeployments: ['general', 3], machinepools: ['workers', 4] };

let sandbox: Sandbox;
let api: FleetApi;

beforeAll(async () => {
  sandbox = await startSandbox({ clusters: 1, stepMs: 20 });
  api = new FleetApi(sandbox.client, 'v1beta2', 'platform');
});

afterAll(() => sandbox?.stop());

const all = async (plural: string): Promise<any[]> => ((await api.get(plural)) as any).items;
const conditions = async (plural: string) =>
  (await all(plural))
    .flatMap(({ status }) => status?.conditions ?? [])
    .map(({ type, status, reason, message }) => `${type}=${status} ${reason}: ${message}`)
    .join('\n');

it.each([
  [
    'allocation-failed',
    'machinedeployments',
    'azuremachines',
    /VMRunning=False Failed: virtualmachine failed.*ZonalAllocationFailed/s,
  ],
  [
    'allocation-failed',
    'machinepools',
    'azuremachinepools',
    /BootstrapSucceeded=False Failed: scalesets failed.*ZonalAllocationFailed/s,
  ],
  [
    'quota-exceeded',
    'machinepools',
    'azuremachinepools',
    /exceeding approved standardDSv5Family Cores quota/,
  ],
  [
    'preflight-failed',
    'machinedeployments',
    'machinesets',
    /blocked because:\n\* KubeadmControlPlane platform\/.* preflight check failed/,
  ],
  [
    'deletion-hook',
    'machinedeployments',
    'machines',
    /Deleting=True WaitingForPreDrainHook: .*hooks: pre-drain\.delete/,
  ],
  [
    'bootstrap-failed',
    'machinedeployments',
    'azuremachines',
    /BootstrapSucceeded=False Failed: vmextensions failed/,
  ],
  [
    'bootstrap-failed',
    'machinepools',
    'azuremachinepoolmachines',
    /BootstrapSucceeded=False BootstrapFailed/,
  ],
])('%s stops a replacement in %s, until it is disabled', async (fault, owner, reporter, words) => {
  const [suffix, size] = SIZES[owner];
  const pool = { namespace: 'platform', name: `dev-weu-platform-${suffix}` };
  const machines = async () =>
    (await all('machines')).filter(({ metadata }) => metadata.name.startsWith(pool.name));
  sandbox.faults.enable(fault as Fault, pool);
  await api.delete('machines', (await machines())[0].metadata.name);
  await expect.poll(() => conditions(reporter)).toMatch(words);

  sandbox.faults.disable(fault as Fault, pool);
  if (fault === 'bootstrap-failed') {
    const failed = async () => (await machines()).find(({ status }) => !status?.nodeRef);
    await expect.poll(failed).toBeDefined();
    await api.delete('machines', (await failed()).metadata.name);
  }
  await expect
    .poll(async () => (await machines()).map(({ status }) => status?.phase))
    .toEqual(Array(size).fill('Running'));
  await expect.poll(() => conditions(reporter)).not.toMatch(words);
});
