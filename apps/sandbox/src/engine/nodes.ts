import { isDeepStrictEqual } from 'node:util';
import type { KubeObject } from '@rollcall/kube';

export interface NodeReport {
  name: string;
  providerId: string;
  version: string;
  /** A silent kubelet has stopped reporting. */
  state: 'starting' | 'ready' | 'silent';
  cordoned: boolean;
  addresses: { type: string; address: string }[];
}

export interface NodeRecord extends NodeReport {
  /** When it entered its state. */
  since: number;
}

export interface NodeChange {
  type: 'ADDED' | 'MODIFIED' | 'DELETED';
  cluster: string;
  node: NodeRecord;
}

export function clusterKey({ metadata }: KubeObject): string {
  return `${metadata.namespace}/${metadata.name}`;
}

function reporterKey({ kind, metadata }: KubeObject): string {
  return `${kind}/${metadata.name}`;
}

/** The Nodes of each workload cluster. No kubelet runs, so controllers report for their machines. */
export class Nodes {
  readonly #clusters = new Map<string, Map<string, NodeRecord[]>>();
  readonly #listeners = new Set<(change: NodeChange) => void>();

  /** Replaces whatever this Machine or pool reported before. */
  report(cluster: KubeObject, reporter: KubeObject, reports: NodeReport[], now: number): void {
    const key = clusterKey(cluster);
    const before = new Map(this.reportedBy(cluster, reporter).map((node) => [node.name, node]));
    const nodes = reports.map((report) => {
      const earlier = before.get(report.name);
      return { ...report, since: earlier?.state === report.state ? earlier.since : now };
    });
    const reporters = this.#clusters.get(key) ?? new Map<string, NodeRecord[]>();
    if (nodes.length > 0) reporters.set(reporterKey(reporter), nodes);
    else reporters.delete(reporterKey(reporter));
    this.#clusters.set(key, reporters);

    for (const node of nodes) {
      const earlier = before.get(node.name);
      before.delete(node.name);
      if (!isDeepStrictEqual(node, earlier))
        this.#announce({ type: earlier ? 'MODIFIED' : 'ADDED', cluster: key, node });
    }
    for (const node of before.values()) this.#announce({ type: 'DELETED', cluster: key, node });
  }

  reportedBy(cluster: KubeObject, reporter: KubeObject): NodeRecord[] {
    return this.#clusters.get(clusterKey(cluster))?.get(reporterKey(reporter)) ?? [];
  }

  /** Takes a `clusterKey`. */
  list(cluster: string): NodeRecord[] {
    return [...(this.#clusters.get(cluster)?.values() ?? [])].flat();
  }

  onChange(listener: (change: NodeChange) => void): void {
    this.#listeners.add(listener);
  }

  #announce(change: NodeChange): void {
    for (const listener of this.#listeners) listener(change);
  }
}
