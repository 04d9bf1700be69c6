import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import { bareMachine, type Machine } from '@rollcall/launcher/testing/machine';
import { expect, onTestFinished, test } from 'vitest';
import { envtestArchive } from './envtest.ts';
import { lookUpControlPlane, NoControlPlaneError } from './find.ts';

const PROGRAMS = ['kube-apiserver', 'etcd', 'kube-controller-manager'];

async function serveArchive({ root, write }: Machine) {
  for (const name of ['kube-apiserver', 'etcd']) write(`controller-tools/envtest/${name}`);
  const bytes = execFileSync('tar', ['-czf', '-', '-C', root, 'controller-tools']);
  const server = createServer((request, response) =>
    request.url === '/archive' ? response.end(bytes) : response.writeHead(404).end(),
  ).listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/archive`;
  return { name: 'envtest', url, sha512: createHash('sha512').update(bytes).digest('hex') };
}

test('the order is KUBEBUILDER_ASSETS, PATH, conda-forge, the envtest archive', async () => {
  const machine = bareMachine();
  const archive = await serveArchive(machine);
  const found = async () => (await lookUpControlPlane(machine, () => archive)).apiServer;
  expect(await found()).toMatch(/cache\/envtest\/.*\/controller-tools\/envtest\/kube-apiserver$/);
  machine.conda('conda', PROGRAMS);
  expect(await found()).toContain('cache/kubernetes-server');
  const [onPath] = PROGRAMS.map((name) => machine.script(name, ''));
  expect(await found()).toBe(onPath);
  const [inAssets] = PROGRAMS.map((name) => machine.write(`assets/${name}`));
  machine.env.KUBEBUILDER_ASSETS = dirname(inAssets);
  expect(await found()).toBe(inAssets);
});

test('the lack of a controller manager is explained', async () => {
  const machine = bareMachine();
  const archive = await serveArchive(machine);
  expect((await lookUpControlPlane(machine, () => archive)).controllerManager).toBeNull();
  expect(machine.logged.at(-1)).toMatch(/no kube-controller-manager.*disruption budgets/);
});

test('an archive with the wrong checksum is refused, and nothing of it is kept', async () => {
  const machine = bareMachine();
  const archive = { ...(await serveArchive(machine)), sha512: '0'.repeat(128) };
  await expect(lookUpControlPlane(machine, () => archive)).rejects.toThrow('pinned checksum');
  expect(readdirSync(join(machine.root, 'cache', 'envtest'))).toEqual([]);
});

test('a failure says what was tried, and why each failed', async () => {
  const machine = bareMachine();
  const archive = await serveArchive(machine);
  machine.script('kube-apiserver', '');
  machine.script('mamba', 'echo "No such package" >&2; exit 2');
  const url = `${archive.url}-moved`;
  const error = await lookUpControlPlane(machine, () => ({ ...archive, url })).catch((e) => e);
  expect(error).toBeInstanceOf(NoControlPlaneError);
  expect(error.message.split('\n').slice(1)).toEqual([
    '  KUBEBUILDER_ASSETS: not set',
    '  PATH: found no etcd',
    '  conda-forge: mamba failed (2): No such package',
    `  the envtest archive: could not download ${url}: status 404`,
  ]);
});

test("archives go by Go's names for platforms, and only pinned ones are offered", () => {
  expect(envtestArchive('linux', 'x64').url).toMatch(
    /\/(envtest-v[\d.]+)\/\1-linux-amd64\.tar\.gz$/,
  );
  expect(() => envtestArchive('freebsd', 'x64')).toThrow('none is pinned for freebsd-amd64');
});
