import { resourcePath } from '@rollcall/kube';
import type { Host, ObjectRow, PoolDetail } from '@rollcall/model';
import { kindOf, KINDS, toWholeObject } from '@rollcall/providers';
import { fleetOf, trim } from '@rollcall/providers/testing';
import { fleetObjects, type Sandbox, startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { AGENT_STOPPED, group } from '../../apps/sandbox/src/byoh/kinds.ts';
import { manifestsIn, readManifest } from '../support/manifests.ts';
import { type Rollcall, startRollcall } from '../support/rollcall.ts';
import { hasUpstream, upstreamPath } from '../support/upstream.ts';

const isOwn = ({ kind }: { kind: string }) => /^(Byo|K8sInstaller|BootstrapKubeconfig)/.test(kind);

describe.skipIf(!hasUpstream)("upstream's manifests", () => {
  const summaryOf = (raw: unknown) => {
    const kind = kindOf(trim(raw)!.type)!;
    const whole = toWholeObject(raw, kind, { sourceId: 'main', server: 'main' });
    const facts = kind.describe!(whole, fleetOf([]).view).flatMap(
      (section) => section?.facts ?? [],
    );
    return Object.fromEntries(facts.map(({ label, text }) => [label, text]));
  };

  test.each([
    ['cluster-template.yaml', { 'demo-control-plane': 3, 'demo-md-0': 2 }],
    ['cluster-with-kcp.yaml', { 'demo-control-plane': 3 }],
    ['md.yaml', { 'demo-md-0': 2 }],
  ])('%s gives its pools', (file, desired) => {
    const { clusters, pools } = fleetOf(readManifest(`byoh/${file}`));
    expect(clusters).toMatchObject([{ name: 'demo', provider: 'byoh', providerLabel: 'BYOH' }]);
    expect(Object.fromEntries(pools.map((pool) => [pool.name, pool.desired]))).toEqual(desired);
    for (const pool of pools) expect(pool).toMatchObject({ ready: null, spareHosts: 0 });
  });

  test('every object of its kinds has a summary', () => {
    const variables = {
      BUNDLE_LOOKUP_BASE_REGISTRY: 'r.example',
      CONTROL_PLANE_ENDPOINT_IP: '10.0.0.1',
    };
    const expected: Record<string, object> = {
      ByoCluster: { 'Control plane endpoint': '10.0.0.1:6443' },
      ByoClusterTemplate: { 'Control plane endpoint': 'Set for each cluster' },
      ByoMachineTemplate: { Selector: 'Any host', 'Spare hosts': '0' },
      K8sInstallerConfigTemplate: { 'Bundle repository': 'r.example', 'Bundle type': 'k8s' },
      BootstrapKubeconfig: { 'Verifies TLS': 'No', 'Kubeconfig issued': 'No' },
    };
    const objects = manifestsIn('byoh')
      .flatMap((path) => readManifest(path, variables))
      .filter(isOwn);
    expect(objects).toHaveLength(16);
    for (const object of objects) expect(summaryOf(object)).toMatchObject(expected[object.kind]!);
  });
});

describe('the sandbox', () => {
  let sandbox: Sandbox;
  let rollcall: Rollcall;
  let healthy: ObjectRow;
  let broken: ObjectRow;

  beforeAll(async () => {
    const sets = ['capi-v1beta2', 'byoh'];
    sandbox = await startSandbox({
      only: ['byoh'],
      stepMs: 50,
      crds: hasUpstream ? sets.map((set) => upstreamPath('crds', set)) : [],
    });
    rollcall = await startRollcall({ kubeconfig: sandbox.kubeconfigPath });
    const seeded = fleetObjects().filter(({ kind }) => kind === 'ByoCluster');
    healthy = await rollcall.api.object('ByoCluster', seeded[0]!.metadata.name);
    broken = await rollcall.api.object('ByoCluster', seeded[1]!.metadata.name);
  });

  afterAll(async () => {
    await rollcall?.close();
    await sandbox?.stop();
  });

  const hostsOf = async ({ name }: ObjectRow) =>
    (await rollcall.api.list<Host>('/hosts')).filter(({ labels }) => labels.site === name);

  async function standing(cluster: ObjectRow) {
    const { id } = await rollcall.api.cluster(cluster.name);
    const { health, ready, spareHosts } = await rollcall.api.pool(`${cluster.name}-workers`);
    const findings = (await rollcall.api.findings()).filter(({ clusterId }) => clusterId === id);
    const workers = (await hostsOf(cluster)).filter(({ labels }) => labels.role === 'worker');
    return {
      health,
      ready,
      spareHosts,
      codes: findings.map(({ code }) => code).toSorted(),
      hosts: workers.map(({ state }) => state).toSorted(),
    };
  }

  function patch(row: Pick<ObjectRow, 'kind' | 'namespace' | 'name'>, body: object, sub?: string) {
    const api = isOwn(row)
      ? { group, version: 'v1beta1' }
      : { group: 'cluster.x-k8s.io', version: 'v1beta2' };
    const resource = {
      ...api,
      kind: row.kind,
      plural: `${row.kind.toLowerCase()}s`,
      namespaced: true,
    };
    const path = resourcePath(resource, row.namespace!, row.name, sub);
    return sandbox.client.request({ method: 'PATCH', path, body });
  }

  test('attaches and releases hosts as a pool is scaled', async () => {
    const scale = async (replicas: number) => {
      const pool = await rollcall.api.pool(`${healthy.name}-workers`);
      await patch(pool, { spec: { replicas } });
      await expect
        .poll(() => standing(healthy))
        .toMatchObject({ health: 'healthy', ready: replicas, spareHosts: 5 - replicas, codes: [] });
    };
    await scale(3);
    await scale(5);
    const instances = await rollcall.api.instances(`${healthy.name}-workers`);
    expect(new Set(instances.map(({ vm }) => vm.name)).size).toBe(5);
    for (const { vm, node, providerId } of instances) {
      expect([vm.presence, node.name]).toEqual(['present', vm.name]);
      expect(providerId).toMatch(`byoh://${vm.name}/`);
    }
    await scale(2);
  });

  test('is short of a host in its second cluster, until a stopped agent returns', async () => {
    expect(await standing(broken)).toEqual({
      health: 'degraded',
      ready: 3,
      spareHosts: 0,
      codes: ['host-orphaned', 'no-spare-host'],
      hosts: ['attached', 'attached', 'attached', 'orphaned', 'releasing'],
    });
    const host = (await hostsOf(broken)).find(({ state }) => state === 'releasing')!;
    await patch(host, { metadata: { annotations: { [AGENT_STOPPED]: null } } });
    await expect
      .poll(() => standing(broken))
      .toMatchObject({ health: 'healthy', ready: 4, codes: ['host-orphaned'] });
  });

  test('keeps hosts read-only, and planted secrets out of every response', async () => {
    const { api } = rollcall;
    // Its agent leaves the script of a free host alone.
    const host = (await hostsOf(broken)).find(({ state }) => state === 'free')!;
    const request = await api.object('BootstrapKubeconfig', `${broken.name}-registration`);
    await patch(host, { spec: { uninstallationScript: 'PLANTED' } });
    await patch(request, { status: { bootstrapKubeconfigData: 'PLANTED' } }, 'status');

    const pool = await api.pool(`${broken.name}-control-plane`);
    const paths = ['/hosts', `/clusters/${pool.clusterId}`, `/pools/${pool.id}`];
    for (const { kind } of KINDS.filter(isOwn)) {
      const rows = await api.list<ObjectRow>(`/objects?kind=${kind}`);
      const own = rows.filter(({ name }) => name.startsWith(broken.name));
      paths.push(`/objects?kind=${kind}`, ...own.map(({ id }) => `/objects/${id}`));
    }
    const bodies = JSON.stringify(await Promise.all(paths.map((path) => api.get(path))));
    expect(bodies).toContain('bootstrapKubeconfigData: ');
    expect(bodies).toContain('uninstallationScript: ');
    expect(bodies).not.toContain('PLANTED');

    const { detail } = await api.get<{ detail: PoolDetail }>(`/pools/${pool.id}`);
    expect(detail.sections[0]?.table?.rows[0]?.[0]).toEqual({
      text: host.name,
      objectId: host.objectId,
    });
    const { yaml } = await api.get<{ yaml: string }>(`/objects/${host.objectId}`);
    const edit = { base: yaml, yaml: yaml.replace('role: control-plane', 'role: worker') };
    const { status, body } = await api.send('PUT', `/objects/${host.objectId}`, edit);
    expect(status).toBe(403);
    expect(JSON.stringify(body)).toContain('--label');
  });
});
