import type { KubeObject } from '@rollcall/kube';
import type { World } from '../engine/world.ts';
import type { Simulation } from '../simulation.ts';
import type { Address } from './kinds.ts';

export interface SimulatedNode {
  name: string;
  ready: boolean;
  /** Where only the Node knows them, and the infrastructure machine's status does not. */
  addresses?: Address[];
}

/** The Node that an infrastructure machine's host would register, once it is able to. */
export type FindNode = (
  world: World,
  infrastructureMachine: KubeObject,
) => SimulatedNode | undefined;

/**
 * A provider under Cluster API. As in a real cluster, the two meet through references, templates and
 * the fields of `ProviderObject`. Only Nodes need another way, because no kubelet runs here.
 */
export interface InfrastructureProvider extends Simulation {
  /** By the kind of the infrastructure machine. */
  nodes: Record<string, FindNode>;
}
