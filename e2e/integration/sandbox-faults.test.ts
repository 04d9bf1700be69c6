import { once } from 'node:events';
import { get } from 'node:http';
import { type Sandbox, startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { FleetApi } from '../../apps/sandbox/src/testing/fleet-api.ts';

const SIZES = { machinedeployments: ['general', 3], machinepools: ['workers', 4] };

let sandbox: Sandbox;
let api: FleetApi;

beforeAll(async () => {
  // The one place where the API server validates the sandbox's own CRDs.
  sandbox = await startSandbox({ clusters: 1, stepMs: 20, checksCrds: true });
  api = new FleetApi(sandbox.client, 'v1beta2', 'platform');
});

afterAll(() => sandbox?.stop());

const all = async (plural: string): Promise<any[]> => ((await api.get(plural)) as any).items;
const conditions = async (plural: string) =>
  (await all(plural))
    .flatMap(({ status }) => status?.conditions ?? [])
    .map(({ type, status, reason, message }) => `${type}=${status} ${reason}: ${message}`)
    .join('\n');

async function post(body: unknown, headers = {}) {
  const response = await fetch(sandbox.faultsUrl, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: typeof body === 'string' ? body : JSON.stringify(body),
  });
  return { status: response.status, ...((await response.json()) as object) };
}

async function enabledFaults() {
  const { items } = (await (await fetch(sandbox.faultsUrl)).json()) as any;
  return items.filter(({ enabled }) => enabled);
}

it.each(['azure', 'spot'])('%s is switched off and on from outside', async (cloud) => {
  const down = { fault: `${cloud}-down`, enabled: true };
  expect(await post(down)).toEqual({ status: 200, ...down });
  expect(sandbox[cloud].faults.hang).toBe(true);
  expect(await enabledFaults()).toEqual([down]);
  await post({ ...down, enabled: false });
  expect(sandbox[cloud].faults.hang).toBe(false);
});

const AZURE_DOWN = { fault: 'azure-down', enabled: true };

it.each([
  [{ fault: 'quota', enabled: true }, {}, 400, /no fault "quota".*azure-down.*quota-exceeded/],
  [{ fault: 'never-ready', enabled: true }, {}, 400, /needs a pool.*dev-weu-platform-general/],
  [
    { fault: 'preflight-failed', pool: 'dev-weu-platform-workers', enabled: true },
    {},
    400,
    /It works on: dev-weu-platform-general\.$/,
  ],
  [{ ...AZURE_DOWN, pool: 'dev-weu-platform-general' }, {}, 400, /takes no pool/],
  [{ ...AZURE_DOWN, enabled: 'false' }, {}, 400, /true or false/],
  [{ ...AZURE_DOWN, cluster: 'dev-weu-platform' }, {}, 400, /no other field/],
  ['{"fault"', {}, 400, /JSON/],
  [AZURE_DOWN, { 'content-type': 'text/plain' }, 415, /application\/json/],
  [AZURE_DOWN, { origin: 'https://example.com' }, 403, /not from a page/],
])('%j with the headers %j is refused', async (body, headers, status, words) => {
  expect(await post(body, headers)).toMatchObject({ status, detail: expect.stringMatching(words) });
  expect(await enabledFaults()).toEqual([]);
});

it('the faults are not served under a name that is not loopback', async () => {
  const request = get(sandbox.faultsUrl, { headers: { host: 'example.com:80' } });
  const [response] = await once(request, 'response');
  expect(response.resume().statusCode).toBe(403);
});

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
  const pool = `dev-weu-platform-${suffix}`;
  const machines = async () =>
    (await all('machines')).filter(({ metadata }) => metadata.name.startsWith(pool));
  await post({ fault, pool, enabled: true });
  await api.delete('machines', (await machines())[0].metadata.name);
  await expect.poll(() => conditions(reporter)).toMatch(words);

  await post({ fault, pool, enabled: false });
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
