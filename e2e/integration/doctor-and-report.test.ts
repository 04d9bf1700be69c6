import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { startSandbox, startTcpProxy } from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { rewriteKubeconfig } from '../support/kube.ts';
import { ROLLCALL, runToEnd, succeed } from '../support/process.ts';
import { toolPath } from '../support/tools.ts';

// The fewest that include AKS and Ocean.
const CLUSTERS = 6;

let sandbox;
beforeAll(async () => void (sandbox = await startSandbox({ clusters: CLUSTERS })));
afterAll(() => sandbox?.stop());

const doctor = (kubeconfig, ...flags) =>
  runToEnd([...ROLLCALL, 'doctor', `--kubeconfig=${kubeconfig}`, ...flags], { env: {} });

const connection = (cloud, { endpoint, caFile, tokenFile } = sandbox[cloud]) => [
  `--${cloud}-endpoint=${endpoint}`,
  `--${cloud}-ca-file=${caFile}`,
  `--${cloud}-token-file=${tokenFile}`,
  ...(cloud === 'azure'
    ? ['--azure-credential=token-file', `--azure-aks-token-file=${sandbox.azure.clusterTokenFile}`]
    : [`--spot-account=${sandbox.spot.account}`]),
];

function wrongToken(cloud) {
  const tokenFile = `${sandbox[cloud].tokenFile}-wrong`;
  writeFileSync(tokenFile, 'wrong');
  return { ...sandbox[cloud], tokenFile };
}

describe('doctor', () => {
  test('a sound set-up passes, and nothing is written', async () => {
    const { code, stdout, stderr } = await doctor(
      sandbox.kubeconfigPath,
      ...connection('azure'),
      ...connection('spot'),
      '--workload-access',
    );
    expect(stdout).toMatch(/ok +Reached Kubernetes v1\.\d+.* as sandbox-admin/);
    expect(stdout).toMatch(/ok +Found cluster.x-k8s.io\/v1beta2: Cluster, /);
    expect(stdout).toMatch(/ok +Found 6 clusters/);
    expect(stdout).toMatch(/ok +May roll AKS pools/);
    expect(stdout).toMatch(/^Spot\n +ok /m);
    expect(stdout).toContain('0 failures, 0 warnings');
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    await expect(sandbox.client.request({ path: '/api/v1/namespaces/rollcall' })).rejects.toThrow(
      'not found',
    );
  });

  test.skipIf(!toolPath('kubectl')).each([
    ['a user', "o'neil $(id)", [], []],
    [
      'a server with sign-in',
      'server',
      [
        '--auth=proxy',
        '--trusted-proxy=127.0.0.1/32',
        '--replicas=2',
        '--service-account=platform/patcher',
      ],
      ["check pipelines' tokens", 'act as the ServiceAccount platform/patcher'],
    ],
  ])(
    'the commands that it prints give %s every missing right',
    async (_who, user, more, purposes) => {
      const flags = [...more, '--state-namespace=default'];
      const kubeconfig = await sandbox.controlPlane.kubeconfigFor(user);
      const before = await doctor(kubeconfig, ...flags);
      expect(before.stdout).toMatch(
        /FAIL +May not read the fleet. It lacks get\/list\/watch clusters.cluster.x-k8s.io/,
      );
      for (const purpose of purposes) expect(before.stdout).toContain(`FAIL  May not ${purpose}.`);
      expect(before.code).toBe(1);

      const commands = before.stdout.match(/kubectl create .*/g).join('\n');

      await succeed(['/bin/sh', '-ec', commands], {
        env: {
          PATH: process.env.PATH,
          HOME: dirname(sandbox.kubeconfigPath),
          KUBECONFIG: sandbox.kubeconfigPath,
        },
      });
      const after = await doctor(kubeconfig, ...flags);
      expect(after.stdout).toContain('0 failures, 0 warnings');
      expect(after.code).toBe(0);
    },
  );

  test('a Reader is told what rolling needs, unless the server only reads', async () => {
    sandbox.azure.faults.grantedActions = ['*/read'];
    onTestFinished(() => void (sandbox.azure.faults.grantedActions = ['*']));
    const [writing, reading] = await Promise.all(
      [[], ['--read-only']].map((flags) =>
        doctor(sandbox.kubeconfigPath, ...connection('azure'), ...flags),
      ),
    );
    expect(writing.stdout).toMatch(
      /WARN +May not roll AKS pools in .*upgradeNodeImageVersion\/action.*\n +Fix: .*roller\.json/,
    );
    expect(writing.code).toBe(0);
    expect(reading.stdout).toContain('0 failures, 0 warnings');
  });

  test('a cloud that rejects its token fails', async () => {
    const { code, stdout, stderr } = await doctor(
      sandbox.kubeconfigPath,
      ...connection('azure', wrongToken('azure')),
      ...connection('spot', wrongToken('spot')),
    );
    expect(stderr).toBe('');
    expect(stdout).toMatch(/FAIL +Azure rejected the credential.*\n +Fix: /);
    expect(stdout).toMatch(/^Spot\n +FAIL .*\n +Fix: .*--spot-token-file/m);
    expect(code).toBe(1);
  });

  test.each([
    [
      'cut',
      /FAIL +The connection to the API server was cut.*\n.*\n +kubectl --context sandbox get/,
    ],
    ['silence', /FAIL +The API server did not answer in time/],
  ])('a network that is broken by "%s" fails', async (fault, message) => {
    const proxy = await startTcpProxy(sandbox.controlPlane.url);
    onTestFinished(() => proxy.close());
    proxy[fault]();
    const kubeconfig = rewriteKubeconfig(sandbox.kubeconfigPath, fault, (text) =>
      text.replace(sandbox.controlPlane.url, proxy.url),
    );
    const { code, stdout } = await doctor(
      kubeconfig,
      fault === 'silence' ? '--timeout=1' : '--timeout=60',
    );
    expect(stdout).toMatch(message);
    expect(code).toBe(1);
  });

  test('an issuer that has another name fails, with that name', async () => {
    const issuer = createServer((_request, response) =>
      response.end('{"issuer": "https://id.example.com/v2.0"}'),
    );
    await once(issuer.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void issuer.close());
    const { code, stdout } = await doctor(
      sandbox.kubeconfigPath,
      '--auth=oidc',
      `--oidc-issuer=http://127.0.0.1:${issuer.address().port}`,
      '--oidc-client-id=rollcall',
      '--public-url=https://ops.example.com',
    );
    expect(stdout).toContain('FAIL  The issuer calls itself https://id.example.com/v2.0.');
    expect(code).toBe(1);
  });
});

describe('report', () => {
  async function report(...flags) {
    const args = ['report', `--kubeconfig=${sandbox.kubeconfigPath}`, '--output=json', ...flags];
    const { stdout, ...rest } = await runToEnd([...ROLLCALL, ...args], { env: {} });
    const { clusters, findings } = JSON.parse(stdout);
    return { ...rest, clusters, codes: findings.map(({ code }) => code) };
  }

  test('waits for Azure and Spot, and leaves nothing behind in the cluster', async () => {
    const { code, stderr, clusters, codes } = await report(
      ...connection('azure'),
      ...connection('spot'),
    );
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(clusters).toHaveLength(CLUSTERS);
    expect(clusters.find(({ provider }: any) => provider === 'spot').ready).toBeGreaterThan(0);
    expect(codes).toEqual(expect.arrayContaining(['vm-stopped', 'vm-without-machine']));
    await expect(sandbox.client.request({ path: '/api/v1/namespaces/rollcall' })).rejects.toThrow(
      'not found',
    );
  });

  test('prints what it has, and exits with 2 rather than 1, when Azure refuses', async () => {
    const flags = [...connection('azure', wrongToken('azure')), '--fail-on', 'info'];
    const { code, stderr, clusters } = await report(...flags);
    expect(code).toBe(2);
    expect(stderr).toContain('Could not read the Azure connection');
    expect(clusters).toHaveLength(CLUSTERS);
  });

  // Last, since it leaves two Secrets broken.
  test('reads Nodes with --workload-access, and names the clusters that it cannot reach', async () => {
    // The management cluster stands in for one workload cluster. It has no Nodes, so all are gone.
    const value = Buffer.from(sandbox.client.context.load().exportConfig()).toString('base64');
    const secretOf = (namespace: string, cluster: string) =>
      `/api/v1/namespaces/${namespace}/secrets/${cluster}-kubeconfig`;
    const { client } = sandbox;
    await client.request({
      method: 'PATCH',
      path: secretOf('platform', 'dev-weu-platform'),
      body: { data: { value } },
    });
    await client.request({ method: 'DELETE', path: secretOf('payments', 'prod-weu-payments') });
    const { code, stderr, clusters } = await report('--workload-access');
    expect(clusters.find(({ name }: any) => name === 'dev-weu-platform').ready).toBe(0);
    expect(code).toBe(2);
    expect(stderr).toMatch(/^rollcall: Could not read the Nodes of prod-weu-payments: .*\n$/);
  });
});
