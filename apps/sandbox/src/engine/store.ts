import type { KubeObject } from '@rollcall/kube';
import { type Kind, kindKey, kindOf } from './objects.ts';

/** A topic names a set of objects. It is both an index and something to wait on. */
export const topics = {
  kind: (kind: Kind): string => kindKey(kind),
  name: (kind: Kind, namespace: string | undefined, name: string): string =>
    `${kindKey(kind)} ${namespace} named ${name}`,
  owner: (kind: Kind, uid: string | undefined): string => `${kindKey(kind)} owned by ${uid}`,
  label: (kind: Kind, namespace: string | undefined, key: string, value: string): string =>
    `${kindKey(kind)} ${namespace} labelled ${key}=${value}`,
};

export function keyOf(object: KubeObject): string {
  return topics.name(kindOf(object), object.metadata.namespace, object.metadata.name);
}

function topicsOf(object: KubeObject): string[] {
  const kind = kindOf(object);
  const { namespace, labels = {}, ownerReferences = [] } = object.metadata;
  return [
    keyOf(object),
    topics.kind(kind),
    ...ownerReferences.map(({ uid }) => topics.owner(kind, uid)),
    ...Object.entries(labels).map(([key, value]) => topics.label(kind, namespace, key, value)),
  ];
}

/** The objects that controllers see, and which controllers must look again because one changed. */
export class Store {
  /** The keys of the objects to reconcile, longest waiting first. */
  readonly due = new Set<string>();
  readonly #objects = new Map<string, KubeObject>();
  readonly #members = new Map<string, Set<string>>();
  readonly #readers = new Map<string, Set<string>>();

  get(key: string): KubeObject | undefined {
    return this.#objects.get(key);
  }

  all(): KubeObject[] {
    return [...this.#objects.values()];
  }

  find(topic: string): KubeObject[] {
    return [...(this.#members.get(topic) ?? [])].flatMap((key) => this.#objects.get(key) ?? []);
  }

  put(object: KubeObject): void {
    const key = keyOf(object);
    this.#unindex(key);
    this.#objects.set(key, object);
    for (const topic of topicsOf(object)) {
      addTo(this.#members, topic, key);
      this.touch(topic);
    }
    this.due.add(key);
  }

  remove(key: string): void {
    this.#unindex(key);
    this.#objects.delete(key);
    this.due.add(key);
  }

  /** Makes the reader due at the topic's next change. */
  subscribe(topic: string, reader: string): void {
    addTo(this.#readers, topic, reader);
  }

  touch(topic: string): void {
    for (const reader of this.#readers.get(topic) ?? []) this.due.add(reader);
    this.#readers.delete(topic);
  }

  #unindex(key: string): void {
    const object = this.#objects.get(key);
    for (const topic of object ? topicsOf(object) : []) {
      const members = this.#members.get(topic);
      members?.delete(key);
      if (members?.size === 0) this.#members.delete(topic);
      this.touch(topic);
    }
  }
}

function addTo(sets: Map<string, Set<string>>, topic: string, key: string): void {
  sets.set(topic, (sets.get(topic) ?? new Set<string>()).add(key));
}
