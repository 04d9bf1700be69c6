import { backoffDelay, type Clock, sleep } from '@rollcall/clock';
import { explainFailure, hasStatus, type KubeClient, type KubeObject } from '@rollcall/kube';
import { type Controller, type Reconcile, reconcileWith } from './controller.ts';
import { Mirror } from './mirror.ts';
import { OUTSIDE, type Surroundings, World, type Write } from './world.ts';

export interface RunnerOptions {
  client: KubeClient;
  clock: Clock;
  controllers: readonly Controller[];
  surroundings: Surroundings;
  /** Everything that exists already, as the API server returned it. */
  objects: readonly KubeObject[];
  log: (message: string) => void;
}

interface Progress {
  stages: Map<string, number>;
  failures: number;
  cancelWake?: () => void;
}

const CONCURRENT_PASSES = 8;
const PASSES_PER_TURN = 200;
const CLOUD_POLL = { steps: 4, leastMs: 500, msPerObject: 2 };

/** Runs the controllers against an API server, until it is stopped. */
export class Runner {
  readonly #options: RunnerOptions;
  readonly #reconcile: Reconcile<KubeObject>;
  readonly #mirror: Mirror;
  readonly #stopping = new AbortController();
  readonly #progress = new Map<string, Progress>();
  readonly #writing = new Map<string, Promise<void>>();
  readonly #loops: Promise<unknown>;
  #turn: NodeJS.Immediate | undefined;

  constructor(options: RunnerOptions) {
    const { client, clock, surroundings } = options;
    this.#options = options;
    this.#reconcile = reconcileWith(options.controllers);
    this.#mirror = new Mirror({
      client,
      clock,
      resources: surroundings.resources,
      signal: this.#stopping.signal,
      onChange: () => this.#schedule(),
    });
    for (const object of options.objects) this.#mirror.accept(object);
    surroundings.faults.onChange(() => this.#lookOutside());
    surroundings.workloads.onNews(() => this.#lookOutside());
    this.#loops = Promise.all([this.#mirror.watch(), this.#pollCloud()]);
  }

  async stop(): Promise<void> {
    this.#stopping.abort();
    clearImmediate(this.#turn);
    await Promise.all([this.#loops, ...this.#writing.values()]);
    for (const { cancelWake } of this.#progress.values()) cancelWake?.();
  }

  async #pollCloud(): Promise<void> {
    const { clock, objects, surroundings } = this.#options;
    const { steps, leastMs, msPerObject } = CLOUD_POLL;
    const periodMs = Math.max(leastMs, steps * surroundings.stepMs, msPerObject * objects.length);
    while (!this.#stopping.signal.aborted) {
      await sleep(clock, periodMs, this.#stopping.signal);
      this.#lookOutside();
    }
  }

  #lookOutside(): void {
    this.#mirror.store.touch(OUTSIDE);
    this.#schedule();
  }

  #schedule(): void {
    if (!this.#stopping.signal.aborted) this.#turn ??= setImmediate(() => this.#takeTurn());
  }

  #takeTurn(): void {
    this.#turn = undefined;
    const { due } = this.#mirror.store;
    let passes = 0;
    for (const key of due) {
      if (this.#writing.size >= CONCURRENT_PASSES) return;
      if (this.#writing.has(key)) continue;
      if (passes++ === PASSES_PER_TURN) return this.#schedule();
      due.delete(key);
      this.#pass(key);
    }
  }

  #pass(key: string): void {
    const { clock, surroundings, log } = this.#options;
    const { store } = this.#mirror;
    const earlier = this.#progress.get(key);
    earlier?.cancelWake?.();
    this.#progress.delete(key);
    const object = store.get(key);
    if (!object) return;

    const world = new World(surroundings, store, {
      key,
      now: clock.now(),
      stages: earlier?.stages,
    });
    try {
      this.#reconcile(world, object);
    } catch (error) {
      // With no admission webhooks, an edit can leave an object that makes no sense.
      return log(`The sandbox cannot reconcile ${describe(object)}: ${explainFailure(error)}`);
    }
    const progress = { stages: world.stages, failures: earlier?.failures ?? 0 };
    this.#progress.set(key, progress);
    if (world.wakeAt < Infinity) this.#wake(key, progress, world.wakeAt - world.now);
    if (world.writes.length === 0) return;
    const writing = this.#write(key, progress, world.writes).finally(() => {
      this.#writing.delete(key);
      this.#schedule();
    });
    this.#writing.set(key, writing);
  }

  async #write(key: string, progress: Progress, writes: Write[]): Promise<void> {
    for (const write of writes) {
      try {
        await this.#mirror.write(write);
      } catch (error) {
        if (hasStatus(error, 400, 403, 422)) {
          this.#options.log(`The sandbox cannot write ${describe(write.object)}: ${error.message}`);
        }
        return this.#wake(key, progress, backoffDelay(++progress.failures));
      }
    }
    progress.failures = 0;
  }

  #wake(key: string, progress: Progress, delayMs: number): void {
    progress.cancelWake?.();
    progress.cancelWake = this.#options.clock.after(delayMs, () => {
      this.#mirror.store.due.add(key);
      this.#schedule();
    });
  }
}

function describe({ kind, metadata }: KubeObject): string {
  return `${kind} ${metadata.namespace}/${metadata.name}`;
}
