import type { Clock } from '@rollcall/clock';
import {
  hasStatus,
  type KubeClient,
  type KubeObject,
  type KubeRequest,
  listAndWatch,
  type Resource,
  resourcePath,
} from '@rollcall/kube';
import { isFinalized, kindKey, kindOf } from './objects.ts';
import { keyOf, Store, topics } from './store.ts';
import type { Write } from './world.ts';

export interface MirrorOptions {
  client: KubeClient;
  resources: Map<string, Resource>;
  clock: Clock;
  signal: AbortSignal;
  onChange(): void;
}

/**
 * A store that follows the API server. It takes in the answer to each write as well as the watches,
 * and never steps back, so a controller always sees what it has already done.
 */
export class Mirror {
  readonly store = new Store();
  readonly #options: MirrorOptions;
  readonly #goneUids = new Set<string | undefined>();

  constructor(options: MirrorOptions) {
    this.#options = options;
  }

  async watch(): Promise<void> {
    const { client, clock, signal, resources } = this.#options;
    const watches = resources.values().map((resource) =>
      listAndWatch(
        { client, resource, clock, signal },
        {
          trim: (object) => object,
          onList: (objects) => this.#acceptList(resource, objects),
          onUpsert: (object) => this.accept(object),
          onDelete: (object) => this.#forget(object),
        },
      ),
    );
    await Promise.all(watches);
  }

  accept(object: KubeObject): void {
    const known = this.store.get(keyOf(object));
    if (this.#goneUids.has(object.metadata.uid)) return;
    if (known && Number(known.metadata.resourceVersion) >= Number(object.metadata.resourceVersion))
      return;
    const { managedFields: _, ...metadata } = object.metadata as KubeObject['metadata'] & {
      managedFields?: unknown;
    };
    this.store.put({ ...object, metadata });
    this.#options.onChange();
  }

  async write(write: Write): Promise<void> {
    const { client, signal } = this.#options;
    const { body } = await client.request<KubeObject>({ ...this.#describe(write), signal });
    const isGone =
      write.verb === 'delete' ? !body.metadata.finalizers?.length : isFinalized(write.object);
    if (isGone) this.#forget(write.object);
    else this.accept(body);
  }

  #describe({ verb, object }: Write): KubeRequest {
    const { name, uid } = object.metadata;
    const query = { fieldValidation: 'Strict', fieldManager: 'manager' };
    switch (verb) {
      case 'create':
        return { method: 'POST', path: this.#path(object), query, body: object };
      case 'update':
        return { method: 'PUT', path: this.#path(object, name), query, body: object };
      case 'status':
        return {
          method: 'PATCH',
          path: this.#path(object, name, 'status'),
          query,
          contentType: 'application/json-patch+json',
          body: [{ op: 'add', path: '/status', value: object.status }],
        };
      case 'delete':
        return {
          method: 'DELETE',
          path: this.#path(object, name),
          body: { preconditions: { uid } },
        };
    }
  }

  #path(object: KubeObject, name?: string, subresource?: string): string {
    const resource = this.#options.resources.get(kindKey(kindOf(object)));
    if (!resource) throw new Error(`${object.kind} is not simulated.`);
    return resourcePath(resource, object.metadata.namespace, name, subresource);
  }

  // A list can be older than our last write, so what it lacks is asked for by name.
  #acceptList(resource: Resource, objects: KubeObject[]): void {
    const { client, signal } = this.#options;
    for (const object of objects) this.accept(object);
    const listed = new Set(objects.map(keyOf));
    for (const known of this.store.find(topics.kind(resource))) {
      if (listed.has(keyOf(known))) continue;
      client
        .request({ path: this.#path(known, known.metadata.name), signal })
        .catch((error: unknown) => {
          if (hasStatus(error, 404)) this.#forget(known);
        });
    }
  }

  #forget(object: KubeObject): void {
    const key = keyOf(object);
    this.#goneUids.add(object.metadata.uid);
    if (this.store.get(key)?.metadata.uid === object.metadata.uid) this.store.remove(key);
    this.#options.onChange();
  }
}
