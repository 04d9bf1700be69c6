import { errorReply, type Reply, type World } from './exchange.ts';
import type { RegionRef } from './records.ts';

/** A 202. An operation is polled with another api-version than the call that began it. */
export function accepted(url: URL, provider: string, region: RegionRef, id: string): Reply {
  const base = `${url.origin}/subscriptions/${region.subscriptionId}/providers/${provider}/locations/${region.location}`;
  const headers = {
    'azure-asyncoperation': `${base}/operations/${id}?api-version=2017-08-31`,
    location: `${base}/operationresults/${id}?api-version=2017-08-31`,
  };
  return { status: 202, headers, body: undefined };
}

export function answerOperation({ cloud }: World, id: string): Reply {
  const operation = cloud.findOperation(id);
  return operation
    ? { status: 200, body: { name: id, ...operation } }
    : errorReply(404, 'NotFound', `There is no operation ${id}.`);
}
