import type { OceanNode, OceanRoll } from '@rollcall/model';
import { CallFailure } from './failure.ts';
import { type Fields, fields, number, parseJson, records, text, time } from './json.ts';

// Spot lists every roll that a cluster ever had.
const ROLLS_KEPT = 20;

/** The items of a reply, which must be whole: half a list would make nodes vanish. */
export function itemsOf(body: string): Fields[] {
  const { items, count } = fields(fields(parseJson(body)).response);
  if (!Array.isArray(items)) {
    throw new CallFailure('The reply holds no list of items. Is --spot-endpoint the Spot API?');
  }
  if (typeof count === 'number' && count > items.length) {
    throw new CallFailure(`Spot counted ${count} items, and sent ${items.length}.`);
  }
  return records(items);
}

export function toNodes(items: readonly Fields[]): OceanNode[] {
  const nodes = items.map((item, index) => ({
    name: text(item.nodeName) ?? text(item.nodeId) ?? `unnamed-${index + 1}`,
    groupId: text(item.virtualNodeGroupId),
    groupName: text(item.virtualNodeGroupName),
    poolName: text(item.nodePoolName),
    size: text(item.vmSize),
    lifeCycle: text(item.lifeCycle),
    zone: text(item.availabilityZone),
    address: text(item.ipAddress),
    status: text(item.nodeStatus),
    registration: text(item.registrationStatus),
    subscriptionId: text(fields(item.labels)['kubernetes.azure.com/network-subscription']),
    createdAt: time(item.createdAt),
  }));
  return [...new Map(nodes.map((node) => [node.name, node])).values()];
}

export function toRolls(items: readonly Fields[]): OceanRoll[] {
  return items
    .map(toRoll)
    .toSorted((a, b) => (b.createdAt ?? '').localeCompare(a.createdAt ?? ''))
    .filter(({ status }, index) => index < ROLLS_KEPT || status === 'IN_PROGRESS');
}

function toRoll(item: Fields): OceanRoll {
  const progress = fields(item.progress);
  return {
    id: text(item.id) ?? 'unnamed',
    status: text(item.status),
    scope: text(item.scope),
    trigger: text(item.type),
    comment: text(item.comment),
    batch: number(item.currentBatch),
    batches: number(item.numOfBatches),
    percent: number(progress.progressPercentage),
    nodes: records(fields(progress.detailedStatus).rollNodes).flatMap((node) => {
      const name = text(node.nodeName);
      return name ? [{ name, status: text(node.status) }] : [];
    }),
    createdAt: time(item.createdAt),
    updatedAt: time(item.updatedAt),
  };
}
