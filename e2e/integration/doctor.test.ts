import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { rewriteKubeconfig } from '../support/kube.ts';
import { ROLLCALL, runToEnd, succeed } from '../support/process.ts';
import { startTcpProxy } from '../support/tcp-proxy.ts';
import { toolPath } from '../support/tools.ts';

let sandbox;
// The fewest clusters that include AKS and Ocean.
beforeAll(async () => void (sandbox = await startSandbox({ clusters: 6 })));
afterAll(() => sandbox?.stop());

const doctor = (kubeconfig, ...flags) =>
  runToEnd([...ROLLCALL, 'doctor', `--kubeconfig=${kubeconfig}`, ...flags], { env: {} });

const connection = (cloud, { endpoint, caFile, tokenFile } = sandbox[cloud]) => [
  `--${cloud}-endpoint=${endpoint}`,
  `--${cloud}-ca-file=${caFile}`,
  `--${cloud}-token-file=${tokenFile}`,
  cloud === 'azure' ? '--azure-credential=token-file' : `--spot-account=${sandbox.spot.account}`,
];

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
  ['a user', "o'neil $(id)", []],
  [
    'a server with sign-in',
    'server',
    ['--auth=proxy', '--trusted-proxy=127.0.0.1/32', '--replicas=2'],
  ],
])('the commands that it prints give %s every missing right', async (_who, user, more) => {
  const flags = [...more, '--state-namespace=default'];
  const kubeconfig = await sandbox.controlPlane.kubeconfigFor(user);
  const before = await doctor(kubeconfig, ...flags);
  expect(before.stdout).toMatch(
    /FAIL +May not read the fleet. It lacks get\/list\/watch clusters.cluster.x-k8s.io/,
  );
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
});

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
  const { azure, spot } = sandbox;
  const tokenFile = `${azure.tokenFile}-wrong`;
  writeFileSync(tokenFile, 'wrong');
  const { code, stdout, stderr } = await doctor(
    sandbox.kubeconfigPath,
    ...connection('azure', { ...azure, tokenFile }),
    ...connection('spot', { ...spot, tokenFile }),
  );
  expect(stderr).toBe('');
  expect(stdout).toMatch(/FAIL +Azure rejected the credential.*\n +Fix: /);
  expect(stdout).toMatch(/^Spot\n +FAIL .*\n +Fix: .*--spot-token-file/m);
  expect(code).toBe(1);
});

test.each([
  ['cut', /FAIL +The connection to the API server was cut.*\n.*\n +kubectl --context sandbox get/],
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
