import { describe, expect, it, vi } from 'vitest';
import { maskSecrets } from '../core/secrets.ts';
import { hasVersion } from '../goals/upgrade.ts';
import { clusterDetail, poolDetail } from '../rollcall/details.ts';
import { azureWith, CAPZ, clusterOn, poolOn, raw } from '../testing/capz-fixtures.ts';
import {
  aksClusterOf,
  aksPoolOf,
  fleetOf,
  instanceOf,
  inventoryOf,
  minutesAgo,
  NOW,
  reading,
  scaleSetIn,
  SUBSCRIPTION,
  vmIn,
} from '../testing/index.ts';
import { AKS_CLUSTER, toAksManifest } from './kind.ts';

const CAPZ_TAG = { 'sigs.k8s.io_cluster-api-provider-azure_cluster_shop': 'owned' };
const image = (version, name = '2204gen2containerd') => ({ name, version });
const set = scaleSetIn('nodes', 'aks-apps-1-vmss', { tags: { 'aks-managed-poolName': 'apps' } });
const two = [instanceOf(set, 0), instanceOf(set, 1)];
const single = (number, overrides = {}) =>
  vmIn('nodes', `aks-apps-12345678-vms${number}`, { image: image('202611.09.0'), ...overrides });
const karpenter = (name, pool) => vmIn('nodes', name, { tags: { 'karpenter.sh_nodepool': pool } });
const codes = ({ findings }) => findings.map(({ code }) => code);
const withPool = (overrides) => ({ pools: [aksPoolOf('apps', overrides)] });

const nodeOf = (vm, overrides = {}) => ({
  name: vm.computerName,
  // The cloud provider lower-cases the group.
  providerId: `azure://${vm.resourceId.replace('/nodes/', '/NODES/')}`,
  ready: true,
  since: minutesAgo(60),
  message: null,
  version: 'v1.33.5',
  unschedulable: false,
  addresses: [],
  labels: {},
  ...overrides,
});

function manifest(cluster = {}, problem = null, spec?) {
  const where = { subscriptionId: SUBSCRIPTION, resourceGroup: 'rg' };
  return toAksManifest({ ...where, cluster: aksClusterOf(cluster), problem }, spec);
}

function found({ cluster = {}, vms = two, scaleSets = [set], problem = null, ...world } = {}) {
  const fleet = fleetOf([manifest(cluster, problem)], {
    ...azureWith('nodes', { scaleSets, vms }),
    ...world,
  });
  return { ...fleet, cluster: fleet.clusters[0], apps: () => fleet.pool('demo-apps') };
}

describe('without workload access', () => {
  it('is unknown, and says what is known', () => {
    const { cluster, apps, projected, findings } = found({
      cluster: { tags: { Environment: 'Prod', team: 'shop' }, upgrades: ['1.34.2'] },
    });
    expect(cluster).toMatchObject({
      provider: 'aks',
      health: 'unknown',
      summary: '2 VMs running, readiness unknown',
      desired: 2,
      ready: null,
      labels: { Environment: 'Prod', team: 'shop' },
      environment: 'prod',
      subscription: SUBSCRIPTION,
      upgrades: ['1.34.2'],
      support: { calendar: 'aks', lts: false },
    });
    expect(apps().instances.map(({ name, ready, vm }) => [name, ready, vm.power])).toEqual([
      ['aks-apps-1-vmss000000', null, 'running'],
      ['aks-apps-1-vmss000001', null, 'running'],
    ]);
    expect(poolDetail(projected[0], apps()).witnesses.node).toMatchObject({
      state: 'not-connected',
      message: expect.stringContaining('--workload-access'),
    });
    expect(findings).toEqual([]);
  });

  it('does not count VMs that have not been read', () => {
    const azure = () => inventoryOf({}, { value: null, asOf: null });
    expect(found({ azure }).cluster).toMatchObject({ summary: 'VMs not read', ready: null });
  });

  it('still knows that a pool is short of VMs', () => {
    const fleet = found({ cluster: withPool({ count: 3 }) });
    expect(fleet.cluster).toMatchObject({ health: 'degraded', summary: 'Has 2 of its 3 VMs' });
    expect(fleet.findings).toMatchObject([{ message: 'demo-apps: Has 2 of its 3 VMs.' }]);
  });

  it("takes an autoscaled pool's VMs over AKS's count, down to its minimum", () => {
    const scaled = (min) => found({ cluster: withPool({ count: 5, autoscaler: { min, max: 9 } }) });
    expect(scaled(1).apps().row).toMatchObject({ desired: 2, health: 'unknown' });
    expect(scaled(3).apps().row).toMatchObject({ desired: 3, health: 'degraded' });
  });

  it.each([
    ['Succeeded', true],
    ['UpgradingNodeImageVersion', true],
    ['Upgrading', false],
    ['Failed', false],
    ['Canceled', false],
  ])("in the state %s, it is %s that a pool's nodes have AKS's version", (provisioning, isSure) => {
    const fleet = found({ cluster: withPool({ provisioning, version: '1.33.5' }) });
    const pool = fleet.apps();
    expect(fleet.cluster.support.state).toBe(isSure ? 'supported' : 'unknown');
    expect(pool.row.running.versions).toEqual(isSure ? ['1.33.5'] : []);
    expect(hasVersion(pool, '1.33.5')).toBe(isSure);
  });

  it('says that an upgrade is under way', () => {
    const fleet = found({ cluster: withPool({ provisioning: 'UpgradingNodeImageVersion' }) });
    expect(fleet.cluster).toMatchObject({
      health: 'rolling',
      summary: 'Upgrading node image version',
    });
  });
});

describe('with workload access', () => {
  it('judges support after a failed upgrade by what the Nodes run', () => {
    const supportWith = (versions) =>
      found({
        cluster: withPool({ provisioning: 'Failed', version: '1.33.5' }),
        nodes: reading(two.map((vm, place) => nodeOf(vm, { version: versions[place] }))),
        policy: { supportAsOf: Date.UTC(2026, 0, 1) },
      }).cluster.support;
    expect(supportWith(['v1.33.5', 'v1.33.5']).state).toBe('supported');
    expect(supportWith(['v1.33.5', 'v1.26.3'])).toMatchObject({
      state: 'ended',
      version: '1.26.3',
    });
    expect(supportWith(['v1.33.5', null]).state).toBe('unknown');
  });

  it('is healthy once every Node is ready, however it spells its provider ID', () => {
    const fleet = found({ nodes: reading(two.map((vm) => nodeOf(vm))) });
    expect(fleet.cluster).toMatchObject({ health: 'healthy', ready: 2, outdated: 0 });
    expect(fleet.findings).toEqual([]);
  });

  it('reports a Node that is not ready', () => {
    const fleet = found({ nodes: reading([nodeOf(two[0]), nodeOf(two[1], { ready: false })]) });
    expect([fleet.cluster.health, fleet.cluster.ready, codes(fleet)]).toEqual([
      'degraded',
      1,
      ['node-not-ready'],
    ]);
  });

  it('is unknown again while the Nodes are stale', () => {
    const nodes = reading(
      two.map((vm) => nodeOf(vm)),
      { stale: true, message: 'Lost.' },
    );
    expect(found({ nodes }).cluster).toMatchObject({ health: 'unknown', ready: null });
  });

  it('raises no alarm for a scale-down that Resource Graph has yet to see', () => {
    const confirmVms = vi.fn();
    const world = (directAt) => ({
      cluster: withPool({ autoscaler: { min: 1, max: 5 } }),
      nodes: reading([nodeOf(two[0])]),
      onset: minutesAgo(3),
      confirmVms,
      azure: () =>
        inventoryOf({ scaleSets: [set], vms: two }, { lastDirect: { asOf: directAt, vms: two } }),
    });
    const lagging = found(world(NOW - 90_000));
    expect([lagging.cluster.health, codes(lagging)]).toEqual(['rolling', []]);
    expect(confirmVms).toHaveBeenCalledWith(expect.objectContaining({ scaleSet: set.name }));
    expect(codes(found(world(NOW - 30_000)))).toEqual(['vm-without-node']);
  });
});

describe('findings', () => {
  const quota = 'QuotaExceeded: it results in exceeding approved standardDSv5Family Cores quota.';
  it.each([
    ['a failed operation', { cluster: { provisioning: 'Failed' } }, 'failed', 'operation-failed'],
    [
      'an aborted one',
      { cluster: withPool({ provisioning: 'Canceled' }) },
      'degraded',
      'operation-failed',
    ],
    [
      "AKS's own cause",
      { cluster: withPool({ provisioning: 'Failed', error: quota }) },
      'failed',
      'quota-exceeded',
    ],
    [
      'a stopped VM',
      { vms: [two[0], { ...two[1], power: 'deallocated' }] },
      'degraded',
      'vm-stopped',
    ],
    [
      'a failed VM',
      { vms: [two[0], { ...two[1], provisioning: 'Failed' }] },
      'degraded',
      'vm-failed',
    ],
    [
      'an old image',
      { vms: [two[0], { ...two[1], image: image('1') }] },
      'degraded',
      'vm-outdated',
    ],
    ['skew', { cluster: withPool({ version: '1.29.1' }) }, 'degraded', 'version-skew'],
    ['a pool with no VM', { vms: [] }, 'failed', 'pool-short'],
  ])('%s', (_, world, health, code) => {
    const fleet = found(world);
    expect([fleet.cluster.health, codes(fleet)]).toEqual([health, [code]]);
  });

  it('a stopped cluster is paused, and its stopped VMs are no fault', () => {
    const vms = two.map((vm) => ({ ...vm, power: 'deallocated' }));
    const fleet = found({ cluster: { power: 'stopped' }, vms });
    expect([fleet.cluster.health, fleet.cluster.summary, codes(fleet)]).toEqual([
      'paused',
      'Stopped',
      [],
    ]);
  });

  it('one that can no longer be read is unknown, though its Nodes are ready', () => {
    const fleet = found({ problem: 'Refused.', nodes: reading(two.map((vm) => nodeOf(vm))) });
    expect([fleet.cluster.health, fleet.apps().row.health]).toEqual(['unknown', 'unknown']);
    expect(clusterDetail(fleet.projected[0]).facts[0]).toMatchObject({ note: 'Refused.' });
  });
});

describe('pools of single VMs', () => {
  const cluster = withPool({ type: 'VirtualMachines', size: null });
  const tagged = vmIn('nodes', 'odd', { tags: { poolName: 'apps' }, image: image('202611.09.0') });
  const others = [vmIn('nodes', 'jumpbox'), vmIn('nodes', 'aks-other-12345678-vms1')];

  it('finds them by tag or by name, and may mix sizes', () => {
    const vms = [single(1, { size: 'Standard_E4s_v5' }), tagged, ...others];
    const fleet = found({ cluster, vms, scaleSets: [] });
    expect(fleet.apps().instances.map(({ name }) => name)).toEqual([single(1).name, 'odd']);
    expect([fleet.apps().row.outdated, codes(fleet)]).toEqual([0, []]);
  });

  it.each([
    ['AKSUbuntu-2204gen2containerd-202611.09.0', image('202611.09.0'), 0],
    ['AKSUbuntu-2204gen2containerd-202612.06.0', image('202611.09.0'), 1],
    ['AKSUbuntu-2204gen2containerd-202611.09.0-2026.12.01', image('202611.09.7'), 0],
    [
      'AKSWindows-2022-containerd-20348.2762.241009',
      image('20348.2762.241009', 'windows-2022-containerd'),
      0,
    ],
    ['AKSAzureLinux-V3gen2-202611.09.0', image('202611.09.0', 'AzureLinuxV3'), 0],
  ])('in a pool on %s, a VM on %o counts as %d outdated', (nodeImageVersion, has, outdated) => {
    const one = withPool({ type: 'VirtualMachines', count: 1, nodeImageVersion });
    expect(found({ cluster: one, vms: [single(1, { image: has })] }).apps().row.outdated).toBe(
      outdated,
    );
  });

  it("groups Karpenter's by NodePool, and does not roll them", () => {
    const vms = [
      ...two,
      karpenter('a', 'default'),
      karpenter('b', 'batch'),
      karpenter('c', 'default'),
    ];
    const pools = [
      aksPoolOf('apps'),
      aksPoolOf('aksmanagedap', { mode: 'Machines', type: 'VirtualMachines' }),
    ];
    const fleet = found({ cluster: { pools }, vms });
    expect(fleet.pools.map(({ name, desired, expected }) => [name, desired, expected])).toEqual([
      ['demo-apps', 2, 2],
      ['demo-batch', null, 1],
      ['demo-default', null, 2],
    ]);
    expect(fleet.pool('demo-batch').row.rollRefusal).toContain('Karpenter');
    expect(fleet.cluster.summary).toBe('5 VMs running, readiness unknown');
  });

  it('shows both kinds under CAPZ', () => {
    const vms = [single(1), single(2), karpenter('a', 'default')];
    const providerIDList = vms.slice(0, 2).map(({ resourceId }) => `azure://${resourceId}`);
    const plane = { subscriptionID: SUBSCRIPTION, resourceGroupName: 'rg', location: 'westeurope' };
    const fleet = fleetOf(
      [
        ...clusterOn(
          raw(CAPZ, 'AzureManagedCluster', 'demo', {}),
          raw(CAPZ, 'AzureManagedControlPlane', 'demo', plane),
        ),
        ...poolOn(
          raw(CAPZ, 'AzureManagedMachinePool', 'workers', { name: 'apps', providerIDList }),
          {
            replicas: 2,
            readyReplicas: 2,
          },
        ),
      ],
      azureWith('nodes', { vms, aks: aksClusterOf(cluster) }),
    );
    expect(fleet.pool('workers').instances.map(({ vm }) => vm.presence)).toEqual([
      'present',
      'present',
    ]);
    expect(fleet.pool('workers').row.health).toBe('healthy');
    expect(fleet.pool('demo-default').instances).toHaveLength(1);
    expect(fleet.projected[0].draft.aks).toMatchObject({ resourceGroup: 'rg', name: 'demo' });
  });
});

describe('its owner', () => {
  it('has no row where Kubernetes objects describe it', () => {
    expect(found({ isDescribed: ({ name }) => name === 'demo' }).clusters).toEqual([]);
  });

  it("is marked and never rolled where it, or a pool's scale set, is tagged as CAPZ's", () => {
    const fleet = found({ cluster: { tags: CAPZ_TAG } });
    expect(clusterDetail(fleet.projected[0]).facts[0].text).toBe('CAPZ cluster shop');
    expect(fleet.projected[0].draft.writeRefusal).toContain('Cluster API cluster shop');
    const bySet = found({ scaleSets: [{ ...set, tags: { ...set.tags, ...CAPZ_TAG } }] });
    for (const one of [fleet, bySet]) expect(one.apps().row.rollRefusal).toContain('CAPZ');
  });
});

it('masks every secret of its spec, and tags that hold one', () => {
  const tags = { team: 'shop', 'db-password': 'hunter2', hook: 'https://x.example/?sig=hunter2' };
  const spec = {
    tags,
    dnsPrefix: 'shop',
    servicePrincipalProfile: { secret: 'hunter2' },
    windowsProfile: { adminPassword: 'hunter2' },
    aadProfile: { serverAppSecret: 'hunter2' },
    httpProxyConfig: { httpProxy: 'http://a:hunter2@p', httpsProxy: 'https://a:hunter2@p' },
    addonProfiles: { any: { enabled: true, config: { key: 'hunter2' } } },
    agentPoolProfiles: [{ name: 'apps', tags }],
  };
  const masked = maskSecrets(AKS_CLUSTER, manifest({ tags }, null, spec));
  expect(JSON.stringify(masked)).not.toContain('hunter2');
  expect(masked.spec).toMatchObject({ dnsPrefix: 'shop', tags: { team: 'shop' } });
});
