import { text } from 'node:stream/consumers';
import { systemClock } from '@rollcall/clock';
import { type KubeClient, type KubeObject, listAndWatch } from '@rollcall/kube';
import type { PoolName, Sandbox } from '@rollcall/sandbox';
import { expect, onTestFinished, type TestContext } from 'vitest';
import { findControlPlaneBinaries } from '../../apps/sandbox/src/binaries/find.ts';
import { isDeleting } from '../../apps/sandbox/src/engine/objects.ts';
import { APPS, type Pod, SHOP } from '../../apps/sandbox/src/workloads/applications.ts';
import { PODS } from '../../apps/sandbox/src/workloads/pod-runner.ts';

/** A pool whose Nodes and pods are in a real API server. Every assertion asks that server. */
export interface RealPool {
  /** Its Nodes when the test began. Each has one storefront and one checkout pod. */
  nodes: string[];
  /** Puts the checkout pods under a budget that allows nothing, until `lift` or the test's end. */
  block(): Promise<void>;
  /** Waits for an eviction to be refused, and asserts that no checkout pod has left. */
  expectHeld(): Promise<void>;
  lift(): void;
  /** Asserts that both apps were evicted from each Node, and that no pod left any other way. */
  expectEvicted(nodes?: string[]): Promise<void>;
}

const REFUSALS = /^apiserver_request_total\{code="429".*subresource="eviction".*\} (\d+)$/m;

/**
 * Call it in a test, which is skipped where there is no kube-controller-manager. The cluster keeps
 * its server for later tests. A Gardener pool is given as one pool for each zone.
 */
export async function realPool(
  { skip }: Pick<TestContext, 'skip'>,
  { workloads, faults }: Pick<Sandbox, 'workloads' | 'faults'>,
  cluster: string,
  ...pools: PoolName[]
): Promise<RealPool> {
  const { controllerManager } = await findControlPlaneBinaries(() => {});
  skip(!controllerManager, 'There is no kube-controller-manager.');
  const { client } = await workloads.startApiServer(cluster);
  const nodes: string[] = [];
  for (const { name } of pools) nodes.push(...(await workloads.spread(cluster, name)));

  expect(nodes).not.toEqual([]);
  const leavers = await watchLeavers(client);
  const left = (app: string, node: string): Pod[] =>
    leavers().filter((pod) => pod.metadata.labels?.app === app && pod.spec.nodeName === node);
  const lift = (): void => pools.forEach((pool) => faults.disable('drain-blocked', pool));
  onTestFinished(lift);
  let refusedBefore = 0;
  return {
    nodes,
    lift,
    async block() {
      for (const pool of pools) faults.enable('drain-blocked', pool);
      await workloads.settled();
      refusedBefore = await refusals(client);
    },
    async expectHeld() {
      // The metrics are costly to read, so first wait for a drain to take what it may.
      await expect.poll(() => nodes.flatMap((node) => left('storefront', node))).not.toEqual([]);
      await expect.poll(() => refusals(client), { interval: 500 }).toBeGreaterThan(refusedBefore);
      expect(nodes.flatMap((node) => left('checkout', node))).toEqual([]);
    },
    async expectEvicted(drained = nodes) {
      expect(drained).not.toEqual([]);
      const spared = (node: string): boolean => APPS.some((app) => left(app, node).length === 0);
      await expect.poll(() => drained.filter(spared)).toEqual([]);
      expect(leavers().filter((pod) => !wasEvicted(pod))).toEqual([]);
    },
  };
}

/** Only the Eviction API gives a pod this reason. */
function wasEvicted({ status }: Pod): boolean {
  return status?.conditions?.some(({ reason }) => reason === 'EvictionByEvictionAPI') ?? false;
}

async function refusals(client: KubeClient): Promise<number> {
  const { body } = await client.open({ path: '/metrics' });
  return Number(REFUSALS.exec(await text(body))?.[1] ?? 0);
}

/** Gives each application pod that has been told to go since, as it was at that moment. */
async function watchLeavers(client: KubeClient): Promise<() => Pod[]> {
  const leavers = new Map<string | undefined, Pod>();
  const note = (pod: Pod): void => {
    const { namespace, uid } = pod.metadata;
    if (namespace === SHOP && !leavers.has(uid)) leavers.set(uid, pod);
  };
  const stopping = new AbortController();
  onTestFinished(() => stopping.abort());
  await new Promise((onList) => {
    void listAndWatch(
      { client, resource: PODS, clock: systemClock, signal: stopping.signal },
      {
        trim: (object: KubeObject) => object as Pod,
        onList,
        onUpsert: (pod) => isDeleting(pod) && note(pod),
        onDelete: note,
      },
    );
  });
  return () => [...leavers.values()];
}
