import { scaleSetBody } from './bodies.ts';
import { POLICIES } from './buckets.ts';
import { scaleSetResourceId } from './cloud.ts';
import { errorReply, type Reply, type World } from './exchange.ts';
import { accepted } from './operations.ts';
import type { ResourceRef } from './records.ts';
import { metered } from './throttling.ts';

function missing({ name }: ResourceRef): Reply {
  return errorReply(404, 'ResourceNotFound', `There is no set ${name}.`);
}

export function getScaleSet(world: World, ref: ResourceRef): Reply {
  const set = world.cloud.findScaleSet(ref);
  if (!set) return missing(ref);
  return metered(world, set.subscriptionId, [[POLICIES.oneSet, scaleSetResourceId(set)]], () => ({
    status: 200,
    body: scaleSetBody(world.cloud, set),
  }));
}

/** Nothing is drained, and nothing takes their place. */
export function deleteInstances(world: World, url: URL, ref: ResourceRef, body: unknown): Reply {
  const { cloud } = world;
  const set = cloud.findScaleSet(ref);
  if (!set) return missing(ref);
  if (set.provisioning === 'Updating') {
    return errorReply(409, 'OperationNotAllowed', `Another operation is running on ${set.name}.`);
  }
  const { instanceIds = [] } = body as { instanceIds?: string[] };
  const doomed = cloud.instances(set).filter((one) => instanceIds.includes(String(one.instanceId)));
  if (doomed.length === 0 || doomed.length < instanceIds.length) {
    return errorReply(
      400,
      'InvalidParameter',
      'An instance id is not one of the active instances.',
    );
  }
  const operation = cloud.beginOperation();
  for (const instance of doomed) cloud.putInstance(set, { ...instance, provisioning: 'Deleting' });
  world.later(() => {
    for (const { instanceId } of doomed) cloud.removeInstance(set, instanceId);
    cloud.endOperation(operation, { status: 'Succeeded' });
  });
  return accepted(url, 'Microsoft.Compute', set, operation);
}
