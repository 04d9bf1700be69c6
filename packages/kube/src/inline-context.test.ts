import { expect, test } from 'vitest';
import { inlineContext } from './inline-context.ts';
import { kubeconfigText } from './testing/kubeconfig-files.ts';

const server = 'https://127.0.0.1:1';

test('inline data is taken, and nothing else', () => {
  const cluster = { server, 'certificate-authority-data': 'Y2E=' };
  const config = inlineContext(kubeconfigText('a', cluster, { token: 't', as: 'admin' })).load();
  expect(config.getCurrentCluster()).toMatchObject({
    server,
    caData: 'Y2E=',
    skipTLSVerify: false,
  });
  expect(config.getCurrentUser()).toEqual({ name: 'inline', token: 't' });
});

test.each(['exec', 'auth-provider', 'tokenFile', 'token-file', 'client-certificate', 'client-key'])(
  'a user with %s is refused',
  (key) => {
    expect(() => inlineContext(kubeconfigText('a', { server }, { [key]: 'x' }))).toThrow(
      `"${key}"`,
    );
  },
);

test.each([
  [{ server, 'certificate-authority': 'ca.crt' }, '"certificate-authority"'],
  [{ server, 'proxy-url': server }, '"proxy-url"'],
  [{ server: 'http://127.0.0.1:1' }, 'no HTTPS server'],
  [{ server: 'https://me:hunter2@127.0.0.1:1' }, "a credential in its server's address"],
])('the cluster %j is refused', (cluster, message) => {
  expect(() => inlineContext(kubeconfigText('a', cluster, {}))).toThrow(message);
});

test('another cluster never stands in for the one named', () => {
  const text = kubeconfigText('a', { server }, {}).replace('cluster: a', 'cluster: b');
  expect(() => inlineContext(text)).toThrow('no HTTPS server');
});

test.each(['', 'clusters: 3', 'contexts: [null]', 'token: "hunter2'])('%j is refused', (text) => {
  expect(() => inlineContext(text)).toThrow(
    /^The kubeconfig (names no|is not valid YAML \(line 1\))/,
  );
});
