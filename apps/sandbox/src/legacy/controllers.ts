import type { KubeClient } from '@rollcall/kube';
import { instanceResourceId, scaleSetResourceId } from '../azure/cloud.ts';
import type { NodeRecord } from '../engine/nodes.ts';
import type { ScaleSet } from './scale-set.ts';
import {
  type AzureMachinePool,
  type KubeadmConfig,
  type LegacyKind,
  type MachinePool,
  pathOf,
  SCALE_SET,
} from './seed.ts';

const DONE_ANNOTATION = 'cluster-api-provider-azure';

/**
 * CAPZ v0.4.5's pool controller, and Cluster API v0.3.6's. CAPZ makes a pass only when one of the two
 * pool objects changes. It looks at no pause, and nothing renews the join token.
 */
export class LegacyControllers {
  readonly #client: KubeClient;
  readonly #set: ScaleSet;
  #seen = '';
  /** The object as it was read by the pass that is waiting for Azure. */
  #waiting: AzureMachinePool | undefined;

  constructor(client: KubeClient, set: ScaleSet) {
    this.#client = client;
    this.#set = set;
  }

  async step(now: number, nodes: NodeRecord[]): Promise<void> {
    const [pool, azurePool] = await Promise.all([
      this.#read<MachinePool>('MachinePool'),
      this.#read<AzureMachinePool>('AzureMachinePool'),
    ]);
    const versions = `${pool.metadata.resourceVersion} ${azurePool.metadata.resourceVersion}`;
    if (this.#waiting) await this.#finishPass(this.#waiting);
    else if (versions !== this.#seen) {
      await this.#beginPass(pool, azurePool, now);
      this.#seen = versions;
    }
    await this.#countNodes(pool, azurePool, nodes);
  }

  async #beginPass(pool: MachinePool, azurePool: AzureMachinePool, now: number): Promise<void> {
    if (azurePool.status?.failureReason ?? azurePool.status?.failureMessage) return;
    const config = await this.#read<KubeadmConfig>('KubeadmConfig');
    const tokenId = config.spec.joinConfiguration.discovery.bootstrapToken.token.slice(0, 6);
    const { vmSize: size, image } = azurePool.spec.template;
    this.#set.update(
      { capacity: pool.spec.replicas, tokenId, size, image: image.marketplace },
      now,
    );
    this.#waiting = azurePool;
  }

  async #finishPass({ metadata }: AzureMachinePool): Promise<void> {
    const provisioningState = this.#set.record?.provisioning;
    if (provisioningState === 'Updating') return;
    if (provisioningState === 'Succeeded') {
      // This release writes four slashes.
      const providerID = `azure:///${scaleSetResourceId(SCALE_SET)}`;
      const providerIDList = this.#set
        .instances()
        .map(({ instanceId }) => `azure:///${instanceResourceId(SCALE_SET, instanceId)}`);
      // It patches only what differs from the object that it read.
      const isMarked = metadata.annotations?.[DONE_ANNOTATION] === 'true';
      await this.#patch(pathOf('AzureMachinePool'), {
        ...(!isMarked && { metadata: { annotations: { [DONE_ANNOTATION]: 'true' } } }),
        spec: { providerID, providerIDList },
      });
      await this.#patch(`${pathOf('AzureMachinePool')}/status`, {
        status: { ready: true, replicas: providerIDList.length, provisioningState },
      });
    } else {
      // It deletes the set with every instance, and makes another on its next pass.
      this.#set.remove();
      this.#seen = '';
    }
    this.#waiting = undefined;
  }

  /** Cluster API stops looking at the Nodes once its own counters agree. */
  async #countNodes(
    pool: MachinePool,
    { spec }: AzureMachinePool,
    nodes: NodeRecord[],
  ): Promise<void> {
    const { providerIDList = [] } = spec;
    const { replicas, readyReplicas } = pool.status ?? {};
    await this.#patch(pathOf('MachinePool'), { spec: { providerIDList } });
    if (replicas === providerIDList.length && replicas === readyReplicas) return;
    const own = nodes.filter(({ providerId }) =>
      providerIDList.includes(providerId.replace('//', '///')),
    );
    await this.#patch(`${pathOf('MachinePool')}/status`, {
      status: {
        phase: 'Running',
        replicas: providerIDList.length,
        readyReplicas: own.filter(({ state }) => state === 'ready').length,
        nodeRefs: own.map(({ name }) => ({ kind: 'Node', name })),
      },
    });
  }

  async #read<Shape>(kind: LegacyKind): Promise<Shape> {
    return (await this.#client.request<Shape>({ path: pathOf(kind) })).body;
  }

  async #patch(path: string, body: object): Promise<void> {
    await this.#client.request({ method: 'PATCH', path, body });
  }
}
