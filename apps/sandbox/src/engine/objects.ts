import type { KubeObject } from '@rollcall/kube';

export type Metadata = KubeObject['metadata'];
export type OwnerReference = NonNullable<Metadata['ownerReferences']>[number];

export interface Shaped<Spec, Status = never> extends KubeObject {
  spec: Spec;
  status?: Status;
}

/** A kind, in whichever version the API server stores. */
export interface Kind<Shape extends KubeObject = KubeObject> {
  group: string;
  kind: string;
  /** Never set: it carries the type of the kind's objects. */
  shape?: Shape;
}

export function kindOf({ apiVersion, kind }: { apiVersion: string; kind: string }): Kind {
  return { group: apiVersion.slice(0, Math.max(apiVersion.indexOf('/'), 0)), kind };
}

export function kindKey({ group, kind }: Pick<Kind, 'group' | 'kind'>): string {
  return `${kind}.${group}`;
}

export function isDeleting(object: KubeObject): boolean {
  return object.metadata.deletionTimestamp !== undefined;
}

/** Whether the API server drops the object once it is stored like this. */
export function isFinalized(object: KubeObject): boolean {
  return isDeleting(object) && !object.metadata.finalizers?.length;
}

export function createdAt(object: KubeObject): number {
  return Date.parse(object.metadata.creationTimestamp ?? '');
}

export function oldestFirst(a: KubeObject, b: KubeObject): number {
  return createdAt(a) - createdAt(b) || a.metadata.name.localeCompare(b.metadata.name);
}

export function ownerReference(owner: KubeObject, role: 'controller' | 'owner'): OwnerReference {
  const { apiVersion, kind, metadata } = owner;
  const reference = { apiVersion, kind, name: metadata.name, uid: metadata.uid ?? '' };
  return role === 'controller' ? { ...reference, controller: true } : reference;
}

export function withMetadata<Shape extends KubeObject>(
  object: Shape,
  metadata: Partial<Metadata>,
): Shape {
  return { ...object, metadata: { ...object.metadata, ...metadata } };
}

export function withSpec<Shape extends Shaped<object, unknown>>(
  object: Shape,
  spec: Partial<Shape['spec']>,
): Shape {
  return { ...object, spec: { ...object.spec, ...spec } };
}

export function withFinalizer<Shape extends KubeObject>(object: Shape, finalizer: string): Shape {
  return withMetadata(object, {
    finalizers: [...new Set([...(object.metadata.finalizers ?? []), finalizer])],
  });
}

export function withoutFinalizer<Shape extends KubeObject>(
  object: Shape,
  finalizer: string,
): Shape {
  const rest = object.metadata.finalizers?.filter((name) => name !== finalizer);
  return withMetadata(object, { finalizers: rest });
}

/** Kubernetes keeps times to the second. */
export function formatTime(time: number): string {
  return `${new Date(time).toISOString().slice(0, 19)}Z`;
}

/** A condition keeps its transition time for as long as it keeps its status. */
export function stamp<Condition extends { type: string; status: string }>(
  conditions: Condition[],
  earlier: readonly { type: string; status: string; lastTransitionTime?: string }[] | undefined,
  now: number,
): (Condition & { lastTransitionTime: string })[] {
  return conditions.map((next) => {
    const same = earlier?.find(({ type, status }) => type === next.type && status === next.status);
    return { ...next, lastTransitionTime: same?.lastTransitionTime ?? formatTime(now) };
  });
}
