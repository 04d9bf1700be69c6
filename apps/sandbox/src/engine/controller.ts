import type { KubeObject } from '@rollcall/kube';
import { type Kind, kindKey, kindOf } from './objects.ts';
import type { World } from './world.ts';

export type Reconcile<Shape extends KubeObject> = (world: World, object: Shape) => void;

/** Looks at one object, and asks for whatever brings it closer to its spec. */
export interface Controller {
  kind: Kind;
  reconcile: Reconcile<KubeObject>;
}

export function controller<Shape extends KubeObject>(
  kind: Kind<Shape>,
  reconcile: Reconcile<Shape>,
): Controller {
  return { kind, reconcile: (world, object) => reconcile(world, object as Shape) };
}

export function reconcileWith(controllers: readonly Controller[]): Reconcile<KubeObject> {
  const byKind = Map.groupBy(controllers, ({ kind }) => kindKey(kind));
  return (world, object) => {
    for (const { reconcile } of byKind.get(kindKey(kindOf(object))) ?? []) reconcile(world, object);
  };
}
