import { editOf } from '@rollcall/providers/testing';
import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { parse, stringify } from 'yaml';
import { patch, read } from '../support/kube.ts';
import { readManifest } from '../support/manifests.ts';
import { startRollcall } from '../support/rollcall.ts';
import { hasUpstream, upstreamPath } from '../support/upstream.ts';

test
  .skipIf(!hasUpstream)
  .each([
    'azure-v1.33/doc-shoot-1',
    'azure-v1.33/doc-shoot-2',
    'azure-v1.33/doc-shoot-3',
    'azure-v1.33/doc-cloudprofile-1',
    'core/90-shoot',
    'core/30-cloudprofile',
    'core/35-namespacedcloudprofile',
  ])("upstream's %s breaks no rule", (file) => {
  const [object] = readManifest(`gardener/${file}.yaml`) as any[];
  expect(editOf([object], object, () => {}).violations).toEqual([]);
});

describe('in the sandbox', () => {
  let sandbox, rollcall, api, cluster, shoot, technicalId;

  const live = (): Promise<any> => read(sandbox.client, shoot);
  const list = async (plural) =>
    (
      await sandbox.client.request({
        path: `/apis/machine.sapcloud.io/v1alpha1/namespaces/${technicalId}/${plural}`,
      })
    ).body.items;
  const machines = async () => (await list('machines')).map(({ metadata }) => metadata.name);
  const pools = async () =>
    (await api.list('/pools')).filter((one) => one.clusterId === cluster.id);
  const until = (holds) => vi.waitUntil(holds, { timeout: 45_000, interval: 50 });
  const worker = (): Promise<any> =>
    read(sandbox.client, {
      apiVersion: 'extensions.gardener.cloud/v1alpha1',
      kind: 'Worker',
      namespace: technicalId,
      name: shoot.name,
    });

  /** Waits until the Worker has acted on a spec newer than `generation`, and Rollcall has seen it. */
  async function settled(generation) {
    await until(async () => {
      const { metadata, status } = await worker();
      const isCurrent = status.observedGeneration === metadata.generation;
      return (
        metadata.generation > generation && isCurrent && status.lastOperation.state === 'Succeeded'
      );
    });
    await until(async () => {
      const seen = await Promise.all(
        (await pools()).map(({ id }) => api.list(`/pools/${id}/instances`)),
      );
      const names = seen.flat().map(({ name }) => name);
      return new Set(names).symmetricDifference(new Set(await machines())).size === 0;
    });
  }

  async function draftOf(change) {
    const { yaml: base } = await api.get(`/objects/${shoot.id}`);
    const object = parse(base);
    change(object.spec, object.spec.provider.workers[1]);
    return { base, yaml: stringify(object) };
  }

  async function action(path, values = {}) {
    const { status, body } = await api.send('POST', path, { values });
    expect(status).toBe(200);
    return { base: body.base, yaml: body.yaml };
  }

  async function save(draft) {
    const { body: preview } = await api.send('POST', `/objects/${shoot.id}/preview`, draft);
    expect(preview.problems).toEqual([]);
    expect((await api.send('PUT', `/objects/${shoot.id}`, draft)).status).toBe(200);
    return preview;
  }

  async function expectReplaced(draft, verdict, replaces) {
    const [originals, { metadata }] = [await machines(), await worker()];
    const preview = await save(draft);
    expect(preview.impact).toMatchObject({ verdict, replaces });
    await settled(metadata.generation);
    const left = await machines();
    expect(originals.filter((name) => !left.includes(name))).toHaveLength(replaces);
    return preview;
  }

  beforeAll(async () => {
    sandbox = await startSandbox({
      clusters: 6,
      only: ['gardener'],
      stepMs: 50,
      crds: hasUpstream ? [upstreamPath('crds', 'gardener')] : [],
    });
    rollcall = await startRollcall({ kubeconfig: sandbox.kubeconfigPath });
    api = rollcall.api;
    cluster = await until(async () =>
      (await api.list('/clusters')).find(({ provider }) => provider === 'gardener'),
    );
    shoot = await api.object('Shoot', cluster.name);
    technicalId = (await live()).status.technicalID;
    await settled(0);
  });
  afterAll(async () => {
    await rollcall?.close();
    await sandbox?.stop();
  });

  test("the editor's schema reaches inside the raw documents", async () => {
    const { schema } = await api.get(`/objects/${shoot.id}/schema`);
    const { infrastructureConfig, workers } = schema.properties.spec.properties.provider.properties;
    expect(infrastructureConfig.properties.networks.properties).toHaveProperty('natGateway');
    expect(workers.items.properties.providerConfig.properties).toHaveProperty('nodeTemplate');
  });

  test('an edit elsewhere leaves the raw documents out of the patch, even when reordered', async () => {
    const { base, yaml } = await draftOf(
      (spec) => (spec.maintenance.timeWindow.end = '040000+0000'),
    );
    const preview = await save({ base, yaml: JSON.stringify(reversed(parse(yaml))) });
    expect(preview.patch).toEqual({
      spec: { maintenance: { timeWindow: { end: '040000+0000' } } },
    });
  });

  test("changing one pool resends another's providerConfig as it was read", async () => {
    const configOf = ({ spec }) => JSON.stringify(spec.provider.workers[1].providerConfig);
    const before = configOf(await live());
    const { base, yaml } = await draftOf((spec) => (spec.provider.workers[0].labels = { a: 'b' }));
    const draft = { base, yaml: JSON.stringify(reversed(parse(yaml))) };
    const preview = await expectReplaced(draft, 'in-place', 0);
    expect(Object.keys(preview.patch.spec.provider)).toEqual(['workers']);
    expect(configOf(preview.patch)).toBe(before);
    expect(configOf(await live())).toBe(before);
  });

  test("the seed's API server sorts a providerConfig, so key order does not reach the hash", async () => {
    const { apiVersion, kind, metadata, spec } = await worker();
    await patch(sandbox.client, { apiVersion, kind, ...metadata }, { spec: reversed(spec) });
    const after = await worker();
    expect(JSON.stringify(after.spec)).toBe(JSON.stringify(spec));
    expect(after.metadata.generation).toBe(metadata.generation);
  });

  test("a pool's providerConfig replaces that pool alone", async () => {
    const draft = await draftOf(
      (_spec, apps) => (apps.providerConfig.nodeTemplate.capacity.cpu = 7),
    );
    const { impact } = await expectReplaced(draft, 'replaces', 3);
    expect(impact.pools).toMatchObject([{ name: 'apps', batch: 3, lowestCapacity: 1 }]);
  });

  test('a new identity replaces every pool', async () => {
    const draft = await draftOf(
      (spec) => (spec.provider.infrastructureConfig.identity.name = 'new'),
    );
    await expectReplaced(draft, 'replaces', 6);
  });

  test('the version action moves up one minor, which replaces every pool', async () => {
    const path = `/clusters/${cluster.id}/actions/version`;
    const minor = Number((await live()).spec.kubernetes.version.split('.')[1]);
    const skip = await api.send('POST', path, { values: { version: `1.${minor + 2}.0` } });
    expect(skip.status).toBe(422);
    const version = { 32: '1.33.5', 33: '1.34.2', 34: '1.35.0' }[minor];
    await expectReplaced(await action(path, { version }), 'replaces', 6);
  });

  test('the scale action adds nodes and replaces none', async () => {
    const { id } = (await pools()).find(({ name }) => name === 'apps');
    const draft = await action(`/pools/${id}/actions/scale`, { minimum: 4, maximum: 6 });
    const { impact } = await expectReplaced(draft, 'in-place', 0);
    expect(impact.pools).toMatchObject([{ name: 'apps', highestCapacity: 4 }]);
    expect(await machines()).toHaveLength(7);
  });

  test('the retry action starts a failed shoot again', async () => {
    const stateIs = (state) =>
      until(async () => (await live()).status.lastOperation.state === state);
    await stateIs('Succeeded');
    await patch(
      sandbox.client,
      shoot,
      { status: { lastOperation: { state: 'Failed' } } },
      'status',
    );
    const path = `/clusters/${cluster.id}/actions/retry`;
    await until(async () => (await api.send('POST', path, {})).status === 200);
    expect((await save(await action(path))).impact.replaces).toBe(0);
    await stateIs('Succeeded');
  });

  test('a confined edit replaces its nodes once the reconcile action is saved', async () => {
    const held = await draftOf((spec, apps) => {
      spec.maintenance.confineSpecUpdateRollout = true;
      apps.machine.type = 'Standard_D16s_v5';
    });
    expect((await save(held)).impact).toMatchObject({ verdict: 'replaces', replaces: 4 });
    await until(async () => (await pools()).some(({ outdated }) => outdated === 4));
    const [originals, { metadata }] = [await machines(), await worker()];
    const { impact } = await save(await action(`/clusters/${cluster.id}/actions/reconcile`));
    expect(impact.pools).toContainEqual(expect.objectContaining({ name: 'apps', replaces: 4 }));
    await settled(metadata.generation);
    const left = await machines();
    expect(originals.filter((name) => !left.includes(name))).toHaveLength(4);
  });

  test('hibernation removes every node', async () => {
    const originals = await machines();
    const { impact } = await save(await draftOf((spec) => (spec.hibernation = { enabled: true })));
    expect(impact.replaces).toBe(originals.length);
    await expect.poll(machines).toEqual([]);
  });
});

function reversed(value) {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== 'object' || value === null) return value;
  const entries = Object.entries(value).map(([key, one]) => [key, reversed(one)]);
  return Object.fromEntries(entries.toReversed());
}
