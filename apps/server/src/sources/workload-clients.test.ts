import { ManualClock } from '@rollcall/clock/manual';
import { inlineContext, KubeError } from '@rollcall/kube';
import { expect, it, vi } from 'vitest';
import { WorkloadClients } from './workload-clients.ts';

const KUBECONFIG = JSON.stringify({
  clusters: [{ name: 'a', cluster: { server: 'https://127.0.0.1:1' } }],
  users: [{ name: 'a', user: { token: 'a' } }],
  contexts: [{ name: 'a', context: { cluster: 'a', user: 'a' } }],
  'current-context': 'a',
});

function setUp() {
  const clock = new ManualClock();
  const clients = new WorkloadClients(clock);
  const read = vi.fn(async () => inlineContext(KUBECONFIG));
  const use = (act = async (): Promise<unknown> => 'answer') => clients.use('c', read, act);
  return { clock, read, use };
}

it('reads the Secret once for requests that come together, and again after a rest', async () => {
  const { clock, read, use } = setUp();
  await Promise.all([use(), use()]);
  await use();
  expect(read).toHaveBeenCalledTimes(1);
  await clock.advance(10_000);
  await use();
  expect(read).toHaveBeenCalledTimes(2);
});

it('reads it again when a kept credential is refused, but only once', async () => {
  const { read, use } = setUp();
  await use();
  const refused = vi.fn(() => Promise.reject(new KubeError(401, { message: 'Refused' })));
  await expect(use(refused)).rejects.toThrow('Refused');
  expect([read.mock.calls.length, refused.mock.calls.length]).toEqual([2, 2]);
});

it('does not keep a failure to read the Secret', async () => {
  const { read, use } = setUp();
  read.mockRejectedValueOnce(new KubeError(404, { message: 'No Secret' }));
  await expect(use()).rejects.toThrow('No Secret');
  expect(await use()).toBe('answer');
});
