import { systemClock } from '@rollcall/clock';
import { KubeClient, loadContexts } from '@rollcall/kube';
import { reuseControlPlanes, startControlPlane, startSandbox } from '@rollcall/sandbox';
import { expect, onTestFinished, test } from 'vitest';
import { clearLeftovers } from '../support/leftovers.ts';
import { spawnProcess } from '../support/process.ts';

const RBAC = '/apis/rbac.authorization.k8s.io/v1';
const CLUSTERS = '/apis/cluster.x-k8s.io/v1beta2/clusters';

test('a control plane that is used again holds nothing of its last user', async () => {
  // One that an earlier file left could be on its last use.
  await reuseControlPlanes(false);
  await reuseControlPlanes(true);
  const first = await startSandbox({ clusters: 1, stepMs: 50 });
  onTestFinished(() => first.stop());
  const { client, url } = first.controlPlane;
  await client.request({
    method: 'POST',
    path: `${RBAC}/clusterrolebindings`,
    body: {
      metadata: { name: 'ada' },
      roleRef: {
        apiGroup: 'rbac.authorization.k8s.io',
        kind: 'ClusterRole',
        name: 'cluster-admin',
      },
      subjects: [{ kind: 'User', name: 'ada' }],
    },
  });
  await client.request({ method: 'DELETE', path: `${RBAC}/clusterroles/view` });
  await first.stop();

  const second = await startControlPlane();
  onTestFinished(() => second.stop());
  expect(second.url).toBe(url);
  const { body } = await second.client.request({ path: '/api/v1/namespaces' });
  expect(body.items.map(({ metadata }) => metadata.name)).toEqual([
    'default',
    'kube-node-lease',
    'kube-public',
    'kube-system',
  ]);
  await expect(second.client.request({ path: CLUSTERS })).rejects.toMatchObject({ status: 404 });
  await second.client.request({ path: `${RBAC}/clusterroles/view` });
  const ada = new KubeClient(loadContexts({ kubeconfig: await second.kubeconfigFor('ada') })[0]);
  onTestFinished(() => ada.close());
  await expect(ada.request({ path: '/api/v1/namespaces' })).rejects.toMatchObject({ status: 403 });
});

test('one whose API server was left stopped is not used again', async () => {
  const first = await startControlPlane();
  await first.stopApiServer();
  await first.stop();
  await expect(fetch(`${first.etcdUrl}/version`)).rejects.toThrow();
});

test('a file that failed leaves neither its processes nor its control plane to the next', async () => {
  onTestFinished(() => reuseControlPlanes(true));
  const plane = await startControlPlane();
  await plane.stop();
  const { child } = spawnProcess([process.execPath, '-e', 'process.stdin.resume()'], { env: {} });

  await clearLeftovers({ tasks: [{ tasks: [{ result: { state: 'fail' } }] }] });
  expect(child.signalCode).toBe('SIGKILL');
  await expect(fetch(`${plane.etcdUrl}/version`)).rejects.toThrow();
});

test('the sandbox keeps the time of the clock that it is given', async () => {
  const clock = { ...systemClock, now: () => Date.UTC(2020, 0, 1) };
  const sandbox = await startSandbox({ clusters: 1, clock });
  onTestFinished(() => sandbox.stop());
  const { body } = await sandbox.client.request({ path: CLUSTERS });
  const [{ lastTransitionTime }] = body.items[0].status.conditions;
  expect(Date.parse(lastTransitionTime)).toBeLessThanOrEqual(clock.now());
});
