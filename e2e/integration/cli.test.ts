import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Sandbox, startSandbox } from '@rollcall/sandbox';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { Api } from '../support/rollcall.ts';

const MAIN = join(import.meta.dirname, '../../apps/server/src/main.ts');
const folder = mkdtempSync(join(tmpdir(), 'rollcall-cli-'));
afterAll(() => rmSync(folder, { recursive: true }));

// Nothing is inherited, so that no kubeconfig of the user's can be found.
const place = (env = {}) => ({ cwd: folder, env: { HOME: folder, ...env } });

function rollcall(args: string[], env = {}) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, [MAIN, ...args], place(env), (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

function write(name: string, content: unknown) {
  writeFileSync(
    join(folder, name),
    typeof content === 'string' ? content : JSON.stringify(content),
  );
  return name;
}

function kubeconfigFor(port: number) {
  return {
    clusters: [{ name: 'c', cluster: { server: `https://127.0.0.1:${port}` } }],
    users: [{ name: 'u', user: { token: 't' } }],
    contexts: [{ name: 'only', context: { cluster: 'c', user: 'u' } }],
    'current-context': 'only',
  };
}

/** A port of our own, which either never answers or hangs up at once. */
async function occupyPort(manner: 'silent' | 'hang-up') {
  const server = createServer((socket) =>
    manner === 'silent' ? socket.on('error', () => {}).resume() : socket.destroy(),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return (server.address() as AddressInfo).port;
}

const pausedCluster = (name: string) => ({
  apiVersion: 'cluster.x-k8s.io/v1beta1',
  kind: 'Cluster',
  metadata: { name, namespace: 'a' },
  spec: { paused: true },
});
const dump = write('dump.json', pausedCluster('one'));

describe('what cannot start exits with 2 and a sentence', () => {
  test.each([
    [['serve', '--prot', '1'], /Did you mean --port\?/],
    [['report', '--output', 'xml'], /--output must be one of table, json, csv, not "xml"/],
    [['report', '--config', write('typo.yaml', 'failon: info')], /Did you mean "fail-on"\?/],
    [['report'], /No kubeconfig was found at/],
    [['report', '--kubeconfig', write('one', kubeconfigFor(1)), '--context', 'x'], /"x".*only/],
    [['report', '--from-files', write('bad.yaml', 'a: 1\n b: 2')], /bad.yaml, line 2: bad indent/],
  ])('%j', async (args, message) => {
    const { code, stdout, stderr } = await rollcall(args);
    expect({ code, stdout }).toEqual({ code: 2, stdout: '' });
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  test('a port that is in use', async () => {
    const port = await occupyPort('silent');
    const { code, stderr } = await rollcall(['serve', '--from-files', dump, '--port', `${port}`]);
    expect(code).toBe(2);
    expect(stderr).toContain(`port ${port}: something else is using it`);
  });
});

test('serve takes a flag over a variable over the file, and stops when asked', async () => {
  const config = write('serve.yaml', `from-files: ${dump}\nbase-path: /file\nsandbox: false`);
  const env = { ROLLCALL_CONFIG: config, ROLLCALL_BASE_PATH: '/variable', ROLLCALL_SANDBOX: '1' };
  const args = [MAIN, 'serve', '--port', '0', '--base-path', '/flag'];
  const child = spawn(process.execPath, args, place(env));
  onTestFinished(() => void child.kill());
  const [line] = await once(child.stdout, 'data');
  const api = new Api(/http:\S+\/flag$/m.exec(String(line))![0]);
  expect(await api.get('/info')).toMatchObject({ sandbox: true, readOnly: true });
  expect(await api.cluster('one')).toMatchObject({ namespace: 'a' });
  child.kill();
  expect(await once(child, 'exit')).toEqual([0, null]);
});

describe('report', () => {
  test('exits with 1 only for findings at or above the severity', async () => {
    const failOn = (severity: string) =>
      rollcall(['report', '--from-files', dump, '--fail-on', severity]);
    const [warning, info] = await Promise.all([failOn('warning'), failOn('info')]);
    expect(warning).toMatchObject({ code: 0, stderr: '' });
    expect(info).toMatchObject({ code: 1, stderr: 'rollcall: 1 finding at or above info.\n' });
    expect(info.stdout).toContain('INFO  left-paused  a/one');
  });

  test('gives all of a large report to a slow reader, and is quiet when one leaves', async () => {
    const many = write(
      'many.json',
      Array.from({ length: 1000 }, (_, n) => pausedCluster(`c${n}`)),
    );
    const piped = async (reader: string) => {
      const command = `"$0" "$1" report --from-files ${many} --output json | ${reader}`;
      const shell = spawn('/bin/sh', ['-c', command, process.execPath, MAIN], place());
      const streams = await Promise.all([shell.stdout.toArray(), shell.stderr.toArray()]);
      return streams.map((chunks) => Buffer.concat(chunks).toString());
    };
    const [[whole], head] = await Promise.all([piped('dd bs=64'), piped('head -n 1')]);
    expect(JSON.parse(whole!).findings).toHaveLength(1000);
    expect(head).toEqual(['{\n', '']);
  });

  test.each([
    ['hang-up', [], /Could not read kubernetes source only: \S/],
    ['silent', ['--timeout', '1'], /source only: No answer within 1 second\./],
  ] as const)('exits with 2 for a %s API server', async (manner, flags, message) => {
    const kubeconfig = write(manner, kubeconfigFor(await occupyPort(manner)));
    const { code, stderr } = await rollcall(['report', '--kubeconfig', kubeconfig, ...flags]);
    expect(code).toBe(2);
    expect(stderr).toMatch(message);
  });
});

describe('report on a live fleet', () => {
  // The fewest that include an Ocean cluster.
  const CLUSTERS = 6;
  let sandbox: Sandbox;
  beforeAll(async () => void (sandbox = await startSandbox({ clusters: CLUSTERS })));
  afterAll(() => sandbox?.stop());

  async function report(...flags: string[]) {
    const args = ['report', '--kubeconfig', sandbox.kubeconfigPath, '--output', 'json', ...flags];
    const { stdout, ...rest } = await rollcall(args);
    const { clusters, findings } = JSON.parse(stdout);
    return { ...rest, clusters, codes: findings.map(({ code }: any) => code) };
  }

  function azure(tokenFile = sandbox.azure.tokenFile) {
    const { endpoint, caFile } = sandbox.azure;
    const values = {
      credential: 'token-file',
      endpoint,
      'ca-file': caFile,
      'token-file': tokenFile,
    };
    return Object.entries(values).flatMap(([name, value]) => [`--azure-${name}`, value]);
  }

  function spot() {
    const { account, endpoint, caFile, tokenFile } = sandbox.spot;
    const values = { account, endpoint, 'ca-file': caFile, 'token-file': tokenFile };
    return Object.entries(values).flatMap(([name, value]) => [`--spot-${name}`, value]);
  }

  test('waits for Azure and Spot, and leaves nothing behind in the cluster', async () => {
    const { code, stderr, clusters, codes } = await report(...azure(), ...spot());
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    expect(clusters).toHaveLength(CLUSTERS);
    expect(clusters.find(({ provider }: any) => provider === 'spot').ready).toBeGreaterThan(0);
    expect(codes).toEqual(expect.arrayContaining(['vm-stopped', 'vm-without-machine']));
    await expect(sandbox.client.request({ path: '/api/v1/namespaces/rollcall' })).rejects.toThrow(
      'not found',
    );
  });

  test('prints what it has, and exits with 2 rather than 1, when Azure refuses', async () => {
    const flags = [...azure(write('token', 'wrong')), '--fail-on', 'info'];
    const { code, stderr, clusters } = await report(...flags);
    expect(code).toBe(2);
    expect(stderr).toContain('Could not read azure source');
    expect(clusters).toHaveLength(CLUSTERS);
  });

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
