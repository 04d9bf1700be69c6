import { type Controller, controller } from '../engine/controller.ts';
import { type Kind, type Shaped, stamp } from '../engine/objects.ts';
import type { World } from '../engine/world.ts';
import { condition } from './conditions.ts';
import { ANNOTATION, type Cluster, type Status } from './kinds.ts';
import { clusterOf, hasAnnotation } from './relations.ts';

/** A controller that waits for the object's Cluster, and does nothing while either is paused. */
export function pausable<Shape extends Shaped<unknown, Status>>(
  kind: Kind<Shape>,
  reconcile: (world: World, object: Shape, cluster: Cluster) => void,
): Controller {
  return controller(kind, (world, object) => {
    const cluster = clusterOf(world, object);
    if (!cluster) return;
    const causes = [
      ...(cluster.spec.paused ? ['Cluster spec.paused is set to true'] : []),
      // Any value pauses, even "false".
      ...(hasAnnotation(object, ANNOTATION.paused)
        ? [`${kind.kind} has the ${ANNOTATION.paused} annotation`]
        : []),
    ];
    if (causes.length === 0) reconcile(world, object, cluster);
    else if (object.apiVersion.endsWith('/v1beta2')) markPaused(world, object, causes.join(', '));
  });
}

function markPaused(world: World, object: Shaped<unknown, Status>, message: string): void {
  const earlier = object.status?.conditions ?? [];
  const paused = {
    ...condition('Paused', true, { message }),
    observedGeneration: object.metadata.generation,
  };
  const others = earlier.filter(({ type }) => type !== paused.type);
  world.setStatus(object, {
    ...object.status,
    conditions: [...others, ...stamp([paused], earlier, world.now)],
  });
}
