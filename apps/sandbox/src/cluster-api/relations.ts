import type { KubeObject } from '@rollcall/kube';
import type { PoolName } from '../engine/faults.ts';
import { type Kind, kindOf, ownerReference, withMetadata } from '../engine/objects.ts';
import type { World } from '../engine/world.ts';
import {
  CLUSTER,
  type Cluster,
  LABEL,
  type Machine,
  type ProviderObject,
  type Reference,
} from './kinds.ts';

export function referencedKind({ apiGroup, apiVersion = '', kind }: Reference): Kind {
  return { group: apiGroup ?? kindOf({ apiVersion, kind }).group, kind };
}

export function follow<Shape extends KubeObject = ProviderObject>(
  world: World,
  from: KubeObject,
  reference: Reference | undefined,
): Shape | undefined {
  return (
    reference &&
    world.get(referencedKind(reference) as Kind<Shape>, from.metadata.namespace, reference.name)
  );
}

export function clusterOf(world: World, object: KubeObject): Cluster | undefined {
  if (object.kind === CLUSTER.kind) return object as Cluster;
  const spec = object.spec as { clusterName?: string } | undefined;
  const name = spec?.clusterName ?? object.metadata.labels?.[LABEL.cluster];
  return name === undefined ? undefined : world.get(CLUSTER, object.metadata.namespace, name);
}

export function poolOf({ metadata }: Machine): PoolName {
  const { namespace = '', labels = {}, ownerReferences: [owner] = [] } = metadata;
  return {
    namespace,
    name: labels[LABEL.deployment] ?? labels[LABEL.pool] ?? owner?.name ?? '',
  };
}

export function hasAnnotation(object: KubeObject | undefined, name: string): boolean {
  return object?.metadata.annotations?.[name] !== undefined;
}

/** Gives an object its owner and its cluster's label, if it lacks them. */
export function adopt(
  world: World,
  object: KubeObject | undefined,
  owner: KubeObject,
  role: 'controller' | 'owner',
): void {
  const cluster = clusterOf(world, owner);
  if (!object || !cluster) return;
  const { labels, ownerReferences = [] } = object.metadata;
  if (ownerReferences.some(({ uid }) => uid === owner.metadata.uid)) return;
  // Two owners must not take an object from each other for ever.
  if (role === 'controller' && ownerReferences.some(({ controller }) => controller)) return;
  world.update(
    withMetadata(object, {
      labels: { [LABEL.cluster]: cluster.metadata.name, ...labels },
      ownerReferences: [...ownerReferences, ownerReference(owner, role)],
    }),
  );
}

/** Stands in for the garbage collector. The wait lets a new owner's watch catch up. */
export function deleteIfOrphaned(world: World, object: KubeObject): void {
  const reference = object.metadata.ownerReferences?.find(({ controller }) => controller);
  if (reference && !world.owner(kindOf(reference), object) && world.hasWaited('orphaned'))
    world.delete(object);
}
