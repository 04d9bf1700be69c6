import type { KubeObject } from '@rollcall/kube';
import type { Reconcile } from '../engine/controller.ts';
import { formatTime, isFinalized, withMetadata } from '../engine/objects.ts';
import { uuidFrom } from '../engine/random.ts';
import { keyOf, Store } from '../engine/store.ts';
import { OUTSIDE, type Surroundings, World, type Write } from '../engine/world.ts';

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

const MOST_PASSES = 100_000;

/**
 * The past of one cluster, played out in memory by the same controllers that later run live.
 * A seed therefore gives only what people would write, and the result is at rest by construction.
 */
export class History {
  readonly #surroundings: Surroundings;
  readonly #reconcile: Reconcile<KubeObject>;
  readonly #now: number;
  readonly #store = new Store();

  constructor(
    surroundings: Omit<Surroundings, 'stepMs'>,
    reconcile: Reconcile<KubeObject>,
    now: number,
  ) {
    this.#surroundings = { ...surroundings, stepMs: 0 };
    this.#reconcile = reconcile;
    this.#now = now;
  }

  /** Does something that long ago, then lets the controllers settle. Go from oldest to newest. */
  ago(ageMs: number, act: (world: World) => void): void {
    const now = this.#now - ageMs;
    const { due } = this.#store;
    this.#play('', now, act);
    this.#store.touch(OUTSIDE);
    let passes = 0;
    for (const key of due) {
      if (passes++ > MOST_PASSES) throw new Error(`The controllers do not settle on ${key}.`);
      due.delete(key);
      const object = this.#store.get(key);
      if (object) this.#play(key, now, (world) => this.#reconcile(world, object));
    }
  }

  objects(): KubeObject[] {
    return this.#store.all();
  }

  #play(key: string, now: number, act: (world: World) => void): void {
    const world = new World(this.#surroundings, this.#store, { key, now });
    act(world);
    for (const write of world.writes) {
      const written = keyOf(write.object);
      const result = afterWrite(this.#store.get(written), write, formatTime(now));
      if (!result || isFinalized(result)) this.#store.remove(written);
      else this.#store.put(result);
    }
  }
}

// The generation stays at 1, as it will be once the object is created on an API server.
function afterWrite(
  stored: KubeObject | undefined,
  { verb, object }: Write,
  time: string,
): KubeObject | undefined {
  switch (verb) {
    case 'create':
      return withMetadata(object, {
        uid: uuidFrom(keyOf(object)),
        generation: 1,
        creationTimestamp: time,
      });
    case 'update':
      return stored && { ...stored, metadata: object.metadata, spec: object.spec };
    case 'status':
      return stored && { ...stored, status: object.status };
    case 'delete':
      return stored && withMetadata(stored, { deletionTimestamp: time });
  }
}
