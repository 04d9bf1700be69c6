import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { KubeClient, loadContexts } from '@rollcall/kube';
import { KINDS } from '@rollcall/providers';
import { startSandbox } from '@rollcall/sandbox';
import { SETTINGS } from '@rollcall/server';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse, parseAllDocuments, stringify } from 'yaml';
import { AKS_CLUSTERS } from '../../apps/server/src/access/rights/aks-rights.ts';
import { read, rewriteKubeconfig } from '../support/kube.ts';
import { freePort } from '../support/nginx.ts';
import { admitOperator, asOperator, OPERATOR } from '../support/operator.ts';
import { Rolls } from '../support/pool-rolls.ts';
import { ROLLCALL, runToEnd, startProcess, succeed } from '../support/process.ts';
import { toolPath } from '../support/tools.ts';

const ROOT = join(import.meta.dirname, '../..');
const CHART = join(ROOT, 'deploy/chart');
const EXAMPLE = ['--values', join(ROOT, 'deploy/example-values.yaml')];
const POOL = { kind: 'MachineDeployment', name: 'dev-weu-platform-general' };
const helm = toolPath('helm');

// Without a kubeconfig of its own, helm would look for the user's.
const OFFLINE = { env: { KUBECONFIG: '/dev/null' } };
const set = (values) =>
  Object.entries(values).flatMap(([key, value]) => [
    '--set-json',
    `${key}=${JSON.stringify(value)}`,
  ]);

async function render(...args) {
  const text = await succeed(
    [helm, 'template', 'rollcall', CHART, '--namespace=rollcall', ...args],
    OFFLINE,
  );
  return parseAllDocuments(text).map((document) => document.toJS());
}

const podOf = (objects) =>
  objects.find(({ kind }) => /^(StatefulSet|Deployment)$/.test(kind)).spec.template;
const variablesOf = (objects) =>
  Object.fromEntries(podOf(objects).spec.containers[0].env.map(({ name, value }) => [name, value]));

describe.skipIf(!helm)('the Helm chart, as text', () => {
  test('passes helm lint, and has the version of the package', async () => {
    await succeed([helm, 'lint', '--strict', CHART, ...EXAMPLE], OFFLINE);
    const versionIn = (path) => parse(readFileSync(path, 'utf8'));
    expect(versionIn(join(CHART, 'Chart.yaml')).appVersion).toBe(
      versionIn(join(ROOT, 'package.json')).version,
    );
  });

  test('may read every kind that is watched, and no other', async () => {
    const { rules } = (await render(...EXAMPLE)).find(({ metadata }) =>
      metadata.name.endsWith(':fleet'),
    );
    const granted = rules.flatMap(({ apiGroups, resources, verbs }) =>
      resources.map((resource) => `${verbs} ${resource}.${apiGroups}`),
    );
    const pluralOf = (kind) => kind.toLowerCase().replace(/ss$/, 'sses').replace(/[^s]$/, '$&s');
    const watched = KINDS.map(({ kind, group }) => `get,list,watch ${pluralOf(kind)}.${group}`);
    expect(new Set(granted)).toEqual(new Set(watched));
  });

  test('serves the public URL, and federates with the Azure identity', async () => {
    const objects = await render(...EXAMPLE, ...set({ 'monitoring.enabled': true }));
    const byKind = Object.fromEntries(objects.map((object) => [object.kind, object]));
    expect(byKind).toMatchObject({
      StatefulSet: {
        spec: {
          replicas: 2,
          template: { metadata: { labels: { 'azure.workload.identity/use': 'true' } } },
        },
      },
      ServiceAccount: {
        metadata: {
          annotations: { 'azure.workload.identity/client-id': expect.stringMatching(/^2{8}-/) },
        },
      },
      Ingress: {
        spec: { rules: [{ host: 'ops.example.com', http: { paths: [{ path: '/rollcall' }] } }] },
      },
      PodMonitor: { spec: { podMetricsEndpoints: [{ port: 'metrics', path: '/metrics' }] } },
      PrometheusRule: { spec: parse(readFileSync(join(CHART, 'alerts.yaml'), 'utf8')) },
    });
  });

  test('sets only variables that serve reads, and mounts each file that they name', async () => {
    const spot = { secretName: 'spot', account: 'act-12345678' };
    const objects = await render(
      ...EXAMPLE,
      ...set({ spot, 'auth.userPrefix': 'a:', 'auth.groupPrefix': 'a:' }),
    );
    const mounts = podOf(objects).spec.containers[0].volumeMounts.map(({ mountPath }) => mountPath);
    for (const [name, value] of Object.entries(variablesOf(objects))) {
      const setting = SETTINGS[name.replace('ROLLCALL_', '').toLowerCase().replaceAll('_', '-')];
      expect(setting?.commands, name).toContain('serve');
      expect(!setting.isPath || mounts.includes(dirname(value)), name).toBe(true);
    }
    expect(mounts).toHaveLength(3);
  });

  test('may act as the pipelines that it is told of, and no other ServiceAccount', async () => {
    const objects = await render(
      ...EXAMPLE,
      ...set({ 'auth.impersonate.serviceAccounts': ['ci/a', 'ci/b'] }),
    );
    expect(
      objects.filter(({ rules }) =>
        rules?.some(({ resources }) => resources.includes('serviceaccounts')),
      ),
    ).toMatchObject([
      { kind: 'Role', metadata: { namespace: 'ci' }, rules: [{ resourceNames: ['a', 'b'] }] },
    ]);
    expect(variablesOf(objects).ROLLCALL_SERVICE_ACCOUNT).toBe('ci/a,ci/b');
  });

  test('gives each replica a disk for its history, or else a folder that goes with its pod', async () => {
    const kept = await render(...EXAMPLE, ...set({ 'history.storageClassName': 'zrs' }));
    expect(kept.find(({ kind }) => kind === 'StatefulSet').spec.volumeClaimTemplates).toMatchObject(
      [{ metadata: { name: 'history' }, spec: { storageClassName: 'zrs' } }],
    );
    const passing = await render(...EXAMPLE, ...set({ 'history.persistent': false }));
    expect(passing.map(({ kind }) => kind)).toContain('Deployment');
    expect(podOf(passing).spec.volumes).toContainEqual({ name: 'history', emptyDir: {} });
  });

  test('from Kubernetes 1.36, acts as anyone only on the kinds that it watches', async () => {
    const users = set({ 'auth.impersonate.users': [], 'auth.impersonate.objectIds': [] });
    const objects = await render(...EXAMPLE, ...users, '--kube-version=1.36.0');
    const { rules } = objects.find(({ metadata }) => metadata.name.endsWith(':users'));
    const grantedOn = (pattern) =>
      rules.flatMap(({ verbs, resources }) =>
        verbs.some((one) => pattern.test(one)) ? resources : [],
      );
    expect(grantedOn(/^impersonate$/)).toEqual([]);
    expect(grantedOn(/^impersonate:/)).toEqual(['users', 'groups']);
    // The API server would refuse every request that carried one.
    expect(variablesOf(objects).ROLLCALL_OIDC_OMIT_OBJECT_ID).toBe('true');
    expect(grantedOn(/^impersonate-on:.*:create/)).toContain('selfsubjectaccessreviews');
    expect(grantedOn(/^impersonate-on:/)).toContain('machines');
    expect(grantedOn(/^impersonate-on:/)).not.toContain('secrets');
  });

  test.each([
    [{}, ['55555555-5555-5555-5555-555555555555']],
    [{ 'auth.impersonate': { groups: ['ops'], users: [], objectIds: [], anyUser: true } }, []],
    [{ 'auth.impersonate.objectIds': [] }, undefined],
    [
      {
        'auth.impersonate': { users: ['entra:5'], objectIds: [] },
        'auth.userPrefix': 'entra:',
        'settings.oidc-user-claim': 'oid',
      },
      ['5'],
    ],
  ])('with %j, sends object ids only if it may impersonate them', async (values, names) => {
    const objects = await render(...EXAMPLE, ...set(values));
    const { rules } = objects.find(({ metadata }) => metadata.name.endsWith(':users'));
    const rule = rules.find(({ resources }) => resources.includes('userextras/oid'));
    expect(rule?.resourceNames).toEqual(names);
    expect('ROLLCALL_OIDC_OMIT_OBJECT_ID' in variablesOf(objects)).toBe(names === undefined);
  });

  test('refuses object ids with constrained impersonation', async () => {
    const users = set({ 'auth.impersonate.users': [] });
    await expect(render(...EXAMPLE, ...users, '--kube-version=1.36.0')).rejects.toThrow(
      'cannot carry object ids',
    );
  });

  test('passes on extra variables and volumes', async () => {
    const extraEnv = [{ name: 'HTTPS_PROXY', value: 'http://proxy.example.com:3128' }];
    const extraVolumes = [{ name: 'ca', configMap: { name: 'corporate-ca' } }];
    const extraVolumeMounts = [{ name: 'ca', mountPath: '/etc/corporate' }];
    const { spec } = podOf(
      await render(...EXAMPLE, ...set({ extraEnv, extraVolumes, extraVolumeMounts })),
    );
    expect(spec.containers[0].env).toContainEqual(extraEnv[0]);
    expect(spec.containers[0].volumeMounts).toContainEqual(extraVolumeMounts[0]);
    expect(spec.volumes).toContainEqual(extraVolumes[0]);
  });

  test('with subscriptions, offers roles on AKS clusters, binds none, and needs no Secret', async () => {
    const values = { 'azure.subscriptions': ['all'], 'workloadAccess.enabled': true };
    const objects = await render(...EXAMPLE, ...set(values));
    expect(variablesOf(objects).ROLLCALL_AZURE_SUBSCRIPTION).toBe('all');
    const rule = { apiGroups: [AKS_CLUSTERS.group], resources: [AKS_CLUSTERS.plural] };
    expect(objects.filter(({ metadata }) => metadata.name.includes(':aks-'))).toMatchObject([
      { kind: 'ClusterRole', rules: [{ ...rule, verbs: ['list', 'patch'] }] },
      { kind: 'ClusterRole', rules: [{ ...rule, verbs: ['list'] }] },
    ]);
    expect(objects.filter(({ metadata }) => metadata.name.endsWith(':workloads'))).toEqual([]);
  });

  test('a fleet of shoots is granted viewer kubeconfigs, and no Secret', async () => {
    const values = { workloadAccess: { enabled: true, shootsOnly: true } };
    const granted = (await render(...EXAMPLE, ...set(values)))
      .filter(({ kind }) => kind === 'ClusterRole')
      .flatMap(({ rules }) => rules);
    expect(granted).toContainEqual({
      apiGroups: ['core.gardener.cloud'],
      resources: ['shoots/viewerkubeconfig'],
      verbs: ['create'],
    });
    expect(granted.flatMap(({ resources }) => resources)).not.toContain('secrets');
  });

  test.each([
    [
      { 'auth.impersonate.groups': [], 'auth.impersonate.users': [] },
      'Set auth.impersonate.groups',
    ],
    [{ 'auth.impersonate.groups': ['system:masters'] }, '/auth/impersonate/groups'],
    [{ 'auth.impersonate.users': ['system:kube-scheduler'] }, '/auth/impersonate/users'],
    [{ 'auth.impersonate.users': [] }, 'Before Kubernetes 1.36'],
    [{ 'workloadAccess.enabled': true }, 'every Secret in the cluster'],
    [{ azure: { clientId: '', subscriptions: ['all'] } }, 'needs azure.clientId'],
    [{ cloudScopes: [] }, 'Set cloudScopes'],
    [{ 'auth.mode': 'proxy' }, 'Set auth.trustedProxies'],
    [{ 'auth.mode': 'local' }, '/auth/mode'],
    [{ readonly: true }, 'readonly'],
  ])('refuses %j', async (values, message) => {
    await expect(render(...EXAMPLE, ...set(values), '--kube-version=1.35.0')).rejects.toThrow(
      new RegExp(`Error:[^]*${message}`),
    );
  });
});

describe.skipIf(!helm)('the Helm chart, installed', () => {
  const VALUES = {
    'image.repository': 'registry.example.com/rollcall',
    publicUrl: 'https://ops.example.com/rollcall',
    'auth.mode': 'proxy',
    'auth.trustedProxies': ['127.0.0.1/32'],
    'auth.impersonate': { users: [OPERATOR], groups: ['operators'] },
    workloadAccess: { enabled: true, namespaces: ['platform'] },
    'ingress.enabled': true,
    allowFrom: [{ podSelector: {} }],
  };
  let sandbox, kubeconfig, server, api, metricsPort;

  const post = async (path, body) =>
    (await sandbox.client.request({ method: 'POST', path, body })).body;
  const deployed = async () => [
    await read(sandbox.client, {
      apiVersion: 'apps/v1',
      kind: 'StatefulSet',
      namespace: 'rollcall',
      name: 'rollcall',
    }),
  ];
  /** What the kubelet would give the container, but on loopback. */
  const inPod = async () => ({
    env: {
      ...variablesOf(await deployed()),
      KUBECONFIG: kubeconfig,
      ROLLCALL_HOST: '127.0.0.1',
      ROLLCALL_PORT: '0',
      ROLLCALL_DATA_DIR: dirname(kubeconfig),
      ROLLCALL_METRICS_PORT: `${metricsPort}`,
    },
  });
  const install = (...args) =>
    succeed([helm, 'upgrade', '--install', 'rollcall', CHART, '--namespace=rollcall', ...args], {
      env: { KUBECONFIG: sandbox.kubeconfigPath, HOME: dirname(sandbox.kubeconfigPath) },
    });
  const allowed = async (resourceAttributes) => {
    const spec = { user: 'system:serviceaccount:rollcall:rollcall', resourceAttributes };
    return (await post('/apis/authorization.k8s.io/v1/subjectaccessreviews', { spec })).status
      .allowed;
  };

  beforeAll(async () => {
    sandbox = await startSandbox({ clusters: 1, stepMs: 50 });
    await admitOperator(sandbox.client);
    const labels = { 'pod-security.kubernetes.io/enforce': 'restricted' };
    await post('/api/v1/namespaces', { metadata: { name: 'rollcall', labels } });
    await install(...set(VALUES));
    const { status } = await post('/api/v1/namespaces/rollcall/serviceaccounts/rollcall/token', {
      spec: {},
    });
    kubeconfig = rewriteKubeconfig(sandbox.kubeconfigPath, 'chart', (text) =>
      text.replace(/token: .*/, `token: ${status.token}`),
    );
    metricsPort = await freePort();
    server = await startProcess(
      [...ROLLCALL, ...podOf(await deployed()).spec.containers[0].args],
      await inPod(),
    );
    api = asOperator(
      server.url,
      Array.from({ length: 199 }, () => crypto.randomUUID()),
    );
  });
  afterAll(async () => {
    await server?.stop();
    await sandbox?.stop();
  });

  test('its pod meets the restricted standard, and its probes pass without signing in', async () => {
    const pod = podOf(await deployed());
    // As the StatefulSet's controller would.
    const claim = { name: 'history', persistentVolumeClaim: { claimName: 'history-rollcall-0' } };
    pod.spec.volumes = [...(pod.spec.volumes ?? []), claim];
    await post('/api/v1/namespaces/rollcall/pods?dryRun=All', {
      ...pod,
      metadata: { name: 'rollcall' },
    });
    const { livenessProbe, readinessProbe, securityContext } = pod.spec.containers[0];
    expect(securityContext.readOnlyRootFilesystem).toBe(true);
    for (const { httpGet } of [livenessProbe, readinessProbe])
      await expect
        .poll(async () => (await fetch(new URL(httpGet.path, api.url))).json())
        .toEqual({ status: 'ok' });
  });

  test('the port behind the Ingress has no metrics', async () => {
    expect(variablesOf(await deployed()).ROLLCALL_METRICS_PORT).toBe('7656');
    for (const path of ['/metrics', '/rollcall/metrics'])
      expect((await fetch(new URL(path, api.url))).status).toBe(404);
    const metrics = await fetch(`http://127.0.0.1:${metricsPort}/metrics`);
    expect(await metrics.text()).toContain('rollcall_source_live');
  });

  test.each([
    { user: OPERATOR, groups: ['system:masters'] },
    { user: 'system:kube-controller-manager', groups: [] },
  ])('the API server refuses its ServiceAccount to act as %j', async (as) => {
    const client = new KubeClient(loadContexts({ kubeconfig })[0]);
    onTestFinished(() => client.close());
    await expect(client.as(as).request({ path: '/version' })).rejects.toThrow(
      /^Rollcall is not allowed to act as .*cannot impersonate/,
    );
  });

  test('a user in 200 groups browses, edits and rolls under its ServiceAccount', async () => {
    await expect.poll(() => api.sources()).toMatchObject([{ state: 'live', message: null }]);
    await expect
      .poll(async () => (await api.instances(POOL.name)).map(({ node }) => node.presence))
      .toEqual(['present', 'present', 'present']);

    const object = await api.object(POOL.kind, POOL.name);
    await api.get(`/objects/${object.id}/events`);
    const { yaml: base } = await api.get(`/objects/${object.id}`);
    const edited = parse(base);
    edited.metadata.labels.owner = 'platform';
    expect(
      await api.send('PUT', `/objects/${object.id}`, { base, yaml: stringify(edited) }),
    ).toMatchObject({ status: 200 });
    expect((await read(sandbox.client, object)).metadata.labels.owner).toBe('platform');

    const roll = await new Rolls(() => api).start((await api.pool(POOL.name)).id);
    await expect
      .poll(() => api.get(`/rolls/${roll.id}`))
      .toMatchObject({ state: 'succeeded', replaced: 3, user: OPERATOR });
    expect(server.output()).not.toMatch(/forbidden/i);
  });

  test('the doctor finds nothing missing', async () => {
    const { code, stdout } = await runToEnd([...ROLLCALL, 'doctor'], await inPod());
    expect(stdout).toContain('May act as each user');
    expect(stdout).toContain('0 failures, 0 warnings');
    expect(code).toBe(0);
  });

  test.each([
    {
      verb: 'patch',
      group: 'cluster.x-k8s.io',
      resource: 'machinedeployments',
      namespace: 'platform',
    },
    { verb: 'delete', group: 'cluster.x-k8s.io', resource: 'machines', namespace: 'platform' },
    { verb: 'list', resource: 'secrets', namespace: 'rollcall' },
    { verb: 'get', resource: 'secrets', namespace: 'kube-system' },
    { verb: 'create', resource: 'configmaps', namespace: 'platform' },
    { verb: 'impersonate', resource: 'groups', name: 'system:masters' },
    { verb: 'impersonate', resource: 'serviceaccounts', namespace: 'kube-system' },
  ])('the ServiceAccount may not $verb $resource', async (attributes) => {
    expect(await allowed(attributes)).toBe(false);
  });

  test('with namespaces, it reads only those, and no Secret unless asked', async () => {
    await install(
      ...EXAMPLE,
      ...set({ namespaces: ['platform'], spot: { secretName: 'spot', account: 'act-12345678' } }),
    );
    const machines = { verb: 'list', group: 'cluster.x-k8s.io', resource: 'machines' };
    const asked = [
      { ...machines, namespace: 'platform' },
      { ...machines, namespace: 'default' },
      { verb: 'get', resource: 'secrets', namespace: 'platform' },
    ];
    await expect.poll(() => Promise.all(asked.map(allowed))).toEqual([true, false, false]);
  });
});
