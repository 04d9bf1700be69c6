import { setImmediate as turn } from 'node:timers/promises';
import { connectAzure } from '@rollcall/azure';
import { ManualClock } from '@rollcall/clock/manual';
import { startAzureSimulator } from '@rollcall/sandbox';
import { type BucketPolicy, POLICIES } from '../../../apps/sandbox/src/azure/buckets.ts';
import type { Figure, Row } from '../figure.ts';

const PAGE_DEADLINE_MS = 30_000;
const VIEWED_SETS = 10;
/** The others belong to one resource. */
const SHARED = [POLICIES.subscriptionReads, POLICIES.setLists, POLICIES.vmLists, POLICIES.graph];

/** The server's Azure client in this process, since only here can the clock be moved. */
export const azureHour: Figure = async (rig) => {
  const { fleet, effort } = rig;
  const { cloud } = fleet.azure;
  await rig.stopServer();
  const clock = new ManualClock(Date.now());
  await using running = new AsyncDisposableStack();
  const simulator = running.adopt(await startAzureSimulator({ cloud, clock }), (one) => one.stop());
  const { buckets, requests, endpoint, caFile, tokenFile } = simulator;
  const spent = new Map<BucketPolicy, Map<string, number>>();
  const take = buckets.take.bind(buckets);
  buckets.take = (policy, scope) => {
    const byScope = spent.get(policy) ?? new Map<string, number>();
    spent.set(policy, byScope.set(scope, (byScope.get(scope) ?? 0) + 1));
    return take(policy, scope);
  };
  const azure = await connectAzure(
    { credential: 'token-file', endpoint, caFile, tokenFile },
    { clock, onChange: () => {}, onSources: () => {} },
  );
  running.defer(() => azure.close());

  const sets = fleet.clusters.flatMap(({ copy }) => copy(fleet.pattern.cloud).scaleSets ?? []);
  const lists = sets.map(({ subscriptionId, resourceGroup, name }) => ({
    subscriptionId,
    resourceGroup,
    scaleSet: name,
  }));
  const groups = new Map(
    lists.map(({ subscriptionId, resourceGroup }) => [
      resourceGroup,
      { subscriptionId, resourceGroup },
    ]),
  );
  azure.track([...groups.values()]);
  // All in one subscription, where they cost the most.
  const viewed = lists.filter((list) => list.subscriptionId === lists[0]?.subscriptionId);
  for (const list of viewed.slice(0, VIEWED_SETS)) azure.focus(list);
  let refused = 0;
  for (let second = 0; second < effort.azureMinutes * 60; second++) {
    do await turn();
    while (clock.pendingDelays().includes(PAGE_DEADLINE_MS));
    refused += requests.splice(0).filter(({ status }) => status === 429).length;
    await clock.advance(1000);
  }
  const unread = lists.filter((list) => {
    const reading = azure.read(list).instances.get(list.scaleSet.toLowerCase());
    return !reading?.value || reading.stale;
  });

  const bucketRow = (policy: BucketPolicy): Row => {
    const refill = policy.refillPerMinute * effort.azureMinutes;
    return {
      label: `Azure, ${effort.azureMinutes} minutes: the busiest ${policy.name} bucket`,
      unit: 'calls',
      value: Math.max(0, ...(spent.get(policy)?.values() ?? [])),
      baseline: ['its refill', refill],
      limit: refill / 10,
    };
  };
  return [
    ...SHARED.map(bucketRow),

    { label: 'Azure: answers of 429', unit: '', value: refused, baseline: null, limit: 0 },
    {
      label: 'Azure: scale sets unread or stale at the end',
      unit: '',
      value: unread.length,
      baseline: ['in all', lists.length],
      limit: 0,
    },
  ];
};
