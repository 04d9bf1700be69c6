import type { KubeObject } from '@rollcall/kube';
import {
  type AzureCloud,
  instanceHostName,
  type InstanceRecord,
  instanceResourceId,
  type ScaleSetRecord,
} from '../azure/cloud.ts';
import { clusterKey, type NodeReport, type Nodes } from '../engine/nodes.ts';
import type { Contents } from '../workloads/contents.ts';
import { LOCATION, NAMESPACE, POOL_NAME, SCALE_SET, VERSION } from './seed.ts';

export interface Surroundings {
  cloud: AzureCloud;
  nodes: Nodes;
  contents: Contents;
  cluster: KubeObject;
  stepMs: number;
}

export interface SetUpdate extends Pick<ScaleSetRecord, 'size' | 'image'> {
  capacity: number;
  /** The join token in its custom data. */
  tokenId: string;
}

/** What Azure and the kubelets do with the pool's scale set. Nothing here refills it. */
export class ScaleSet {
  /** The Nodes whose VMs were deleted under running pods. */
  readonly undrained: string[] = [];
  readonly #around: Surroundings;
  readonly #tokenExpiries = new Map<string, number>();
  /** The token that each booting instance was given. It gets one try. */
  readonly #booting = new Map<number, string>();
  readonly #joined = new Map<number, NodeReport>();
  #updatedAt = 0;

  constructor(around: Surroundings) {
    this.#around = around;
  }

  get record(): ScaleSetRecord | undefined {
    return this.#around.cloud.findScaleSet(SCALE_SET);
  }

  instances(): InstanceRecord[] {
    return this.#around.cloud.instances(SCALE_SET);
  }

  setToken(id: string, expiresAt: number | null): void {
    this.#tokenExpiries.set(id, expiresAt ?? 0);
    this.#around.contents.setToken(clusterKey(this.#around.cluster), id, expiresAt);
  }

  /** Instances keep the model that they were made from, and a lower capacity drains nothing. */
  update({ capacity, tokenId, ...model }: SetUpdate, now: number): void {
    const { cloud } = this.#around;
    const provisioning = this.record?.provisioning === 'Failed' ? 'Failed' : 'Updating';
    const made = {
      ...SCALE_SET,
      location: LOCATION,
      orchestration: 'Uniform',
      createdAt: now,
    } as const;
    cloud.putScaleSet({ ...(this.record ?? made), ...model, provisioning });
    this.#updatedAt = now;
    const staying = this.instances().filter((vm) => vm.provisioning !== 'Deleting');
    for (const vm of staying.slice(capacity)) cloud.removeInstance(SCALE_SET, vm.instanceId);
    for (let count = staying.length; count < capacity; count++) {
      const fields = { createdAt: now, provisioning: 'Creating', power: 'starting' } as const;
      this.#booting.set(cloud.addInstance(SCALE_SET, fields).instanceId, tokenId);
    }
  }

  remove(): void {
    this.#around.cloud.removeScaleSet(SCALE_SET);
  }

  advance(now: number): void {
    const { cloud, stepMs } = this.#around;
    const { record } = this;
    for (const vm of this.instances()) {
      if (vm.provisioning === 'Creating' && now >= vm.createdAt + stepMs) {
        cloud.putInstance(SCALE_SET, { ...vm, provisioning: 'Succeeded', power: 'running' });
      }
      if (record && now >= vm.createdAt + 2 * stepMs) this.#join(record, vm, now);
    }
    if (record?.provisioning === 'Updating' && now >= this.#updatedAt + stepMs) {
      cloud.putScaleSet({ ...record, provisioning: 'Succeeded' });
    }
    this.#reportNodes(now);
  }

  #join(set: ScaleSetRecord, { instanceId }: InstanceRecord, now: number): void {
    const tokenId = this.#booting.get(instanceId);
    this.#booting.delete(instanceId);
    if (!tokenId || (this.#tokenExpiries.get(tokenId) ?? 0) <= now) return;
    this.#joined.set(instanceId, {
      name: instanceHostName(set, instanceId).toLowerCase(),
      providerId: `azure://${instanceResourceId(set, instanceId)}`,
      version: VERSION,
      state: 'ready',
      cordoned: false,
      addresses: [],
      pool: { namespace: NAMESPACE, name: POOL_NAME },
    });
  }

  /** A Node outlives its VM until someone deletes it. */
  #reportNodes(now: number): void {
    const { cloud, nodes, contents, cluster } = this.#around;
    for (const [instanceId, node] of this.#joined) {
      const vm = cloud.findInstance(SCALE_SET, instanceId);
      if (node.state === 'silent' || (vm && vm.provisioning !== 'Deleting')) continue;
      if (contents.podsOn(clusterKey(cluster), node.name).length > 0)
        this.undrained.push(node.name);
      this.#joined.set(instanceId, { ...node, state: 'silent' });
    }
    nodes.report(cluster, cluster, [...this.#joined.values()], now);
  }
}
