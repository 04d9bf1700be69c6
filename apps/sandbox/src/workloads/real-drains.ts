import { isDeepStrictEqual } from 'node:util';
import {
  explainFailure,
  hasStatus,
  type KubeClient,
  KubeError,
  resourcePath,
} from '@rollcall/kube';
import { isDeleting } from '../engine/objects.ts';
import { keyOfPod, type Pod, staysOnNode } from './applications.ts';
import type { DrainState } from './contents.ts';
import { PODS } from './pod-runner.ts';

export interface RealDrainsOptions {
  client: KubeClient;
  signal: AbortSignal;
  isSilent(node: string): boolean;
  /** Resolves once the cordons and budgets that came before have been written. */
  caughtUp(): Promise<unknown>;
  onChange(): void;
}

const BEGUN: DrainState = { isDone: false, terminating: [], refusals: [] };

/** The controllers' drains in a real API server. They cannot wait, so they get the last pass's result. */
export class RealDrains {
  readonly #options: RealDrainsOptions;
  readonly #drains = new Map<string, { state: DrainState; isPassing: boolean }>();

  constructor(options: RealDrainsOptions) {
    this.#options = options;
  }

  ask(node: string): DrainState {
    const drain = this.#drains.get(node) ?? { state: BEGUN, isPassing: false };
    this.#drains.set(node, drain);
    if (drain.isPassing || drain.state.isDone) return drain.state;
    drain.isPassing = true;
    void this.#pass(node)
      // While the API server is down, the drain stands still.
      .catch(() => drain.state)
      .then((state) => {
        const isNews = !isDeepStrictEqual(state, drain.state);
        Object.assign(drain, { state, isPassing: false });
        if (isNews) this.#options.onChange();
      });
    return drain.state;
  }

  forget(node: string): void {
    this.#drains.delete(node);
  }

  async #pass(node: string): Promise<DrainState> {
    const { client, signal } = this.#options;
    await this.#options.caughtUp();
    const query = { fieldSelector: `spec.nodeName=${node}` };
    const { body } = await client.request<{ items: Pod[] }>({
      path: '/api/v1/pods',
      query,
      signal,
    });
    const pods = body.items.filter(
      (pod) => !staysOnNode(pod) && !(isDeleting(pod) && this.#options.isSilent(node)),
    );
    const state: DrainState = { isDone: pods.length === 0, terminating: [], refusals: [] };
    for (const pod of pods) {
      const message = isDeleting(pod) ? undefined : await this.#evict(pod);
      if (message) state.refusals.push({ pod: keyOfPod(pod), message });
      else state.terminating.push(keyOfPod(pod));
    }
    return state;
  }

  async #evict({ metadata: { namespace, name } }: Pod): Promise<string | undefined> {
    const { client, signal } = this.#options;
    const path = resourcePath(PODS, namespace, name, 'eviction');
    const body = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { namespace, name } };
    try {
      await client.request({ method: 'POST', path, body, signal });
      return undefined;
    } catch (error) {
      if (hasStatus(error, 404)) return undefined;
      const causes = error instanceof KubeError ? error.causes.map(({ message }) => message) : [];
      return `${explainFailure(error)} ${causes.join(',')}`.trim();
    }
  }
}
