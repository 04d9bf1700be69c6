import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { ROLLCALL, runToEnd, startProcess } from '../support/process.ts';
import { Api } from '../support/rollcall.ts';

const folder = mkdtempSync(join(tmpdir(), 'rollcall-cli-'));
afterAll(() => rmSync(folder, { recursive: true }));

// Nothing is inherited, so that no kubeconfig of the user's can be found.
const place = (env = {}) => ({ cwd: folder, env: { HOME: folder, ...env } });

const rollcall = (args: string[]) => runToEnd([...ROLLCALL, ...args], place());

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
    [['report', '--context=a', '--namespace=b=shop'], /b=shop names a context that no --context/],
    [['doctor', '--require-approval=env:prod'], /--require-approval needs --auth/],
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
  const args = ['serve', '--port', '0', '--base-path', '/flag'];
  const server = await startProcess([...ROLLCALL, ...args], place(env));
  onTestFinished(() => server.stop());
  expect(server.url).toMatch(/\/flag$/);
  const api = new Api(server.url);
  expect(await api.get('/info')).toMatchObject({ sandbox: true, readOnly: true });
  expect(await api.cluster('one')).toMatchObject({ namespace: 'a' });
  expect(await server.stop()).toBe(0);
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

  test('exits with 2 for a dump that kubectl could not finish', async () => {
    const text = `Error from server (Forbidden): no\n${JSON.stringify(pausedCluster('one'))}`;
    const args = ['report', '--from-files', write('partial.json', text)];
    const { code, stdout, stderr } = await rollcall(args);
    expect(code).toBe(2);
    expect(stdout).toContain('1 cluster');
    expect(stderr).toContain('objects may be missing');
  });

  test('gives all of a large report to a slow reader, and is quiet when one leaves', async () => {
    const many = write(
      'many.json',
      Array.from({ length: 1000 }, (_, n) => pausedCluster(`c${n}`)),
    );
    const piped = (reader: string) => {
      const command = `"$@" report --from-files ${many} --output json | ${reader}`;
      return runToEnd(['/bin/sh', '-c', command, 'sh', ...ROLLCALL], place());
    };
    const [whole, head] = await Promise.all([piped('dd bs=64'), piped('head -n 1')]);
    expect(JSON.parse(whole.stdout).findings).toHaveLength(1000);
    expect(head).toMatchObject({ stdout: '{\n', stderr: '' });
  });

  test.each([
    ['hang-up', [], /Could not read the Kubernetes context "only": \S/],
    ['silent', ['--timeout', '1'], /context "only": No answer within 1 second\./],
  ] as const)('exits with 2 for a %s API server', async (manner, flags, message) => {
    const kubeconfig = write(manner, kubeconfigFor(await occupyPort(manner)));
    const { code, stderr } = await rollcall(['report', '--kubeconfig', kubeconfig, ...flags]);
    expect(code).toBe(2);
    expect(stderr).toMatch(message);
  });
});
