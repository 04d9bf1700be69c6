import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import type { KubeObject, Resource } from '@rollcall/kube';
import { kindKey, kindOf } from '../../../apps/sandbox/src/engine/objects.ts';

function base64(value: string): string {
  return Buffer.from(value).toString('base64');
}

/**
 * Stores custom resources where the API server does, as the JSON that it would write. It then
 * lists and watches them like any others, without the minutes that admitting each one takes.
 */
export class Etcd {
  readonly #url: string;
  readonly #resources: Map<string, Resource>;

  constructor(url: string, resources: Map<string, Resource>) {
    this.#url = url;
    this.#resources = resources;
  }

  put(object: KubeObject): Promise<void> {
    return this.#call('put', this.#entry(object));
  }

  /** At most 128. They share one revision, which watches do not expect, so stop the API server first. */
  putAll(objects: KubeObject[]): Promise<void> {
    return this.#call('txn', { success: objects.map((one) => ({ requestPut: this.#entry(one) })) });
  }

  remove(object: KubeObject): Promise<void> {
    return this.#call('deleterange', { key: this.#key(object) });
  }

  #entry(object: KubeObject): { key: string; value: string } {
    const metadata = { ...object.metadata, resourceVersion: undefined };
    return { key: this.#key(object), value: base64(JSON.stringify({ ...object, metadata })) };
  }

  #key(object: KubeObject): string {
    const { group, plural } = this.#resources.get(kindKey(kindOf(object))) as Resource;
    const { namespace, name } = object.metadata;
    return base64(`/registry/${group}/${plural}/${namespace}/${name}`);
  }

  async #call(verb: string, body: object): Promise<void> {
    const sent = request(`${this.#url}/v3/kv/${verb}`, { method: 'POST' });
    const [response] = (await once(sent.end(JSON.stringify(body)), 'response')) as [
      IncomingMessage,
    ];
    const answer = await text(response);
    if (response.statusCode !== 200) throw new Error(`etcd refused a ${verb}: ${answer}`);
  }
}
