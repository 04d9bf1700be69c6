import type { KubeObject } from '@rollcall/kube';
import { isSchedulable, type NodeRecord } from '../engine/nodes.ts';
import { formatTime, withMetadata } from '../engine/objects.ts';
import { uuidFrom } from '../engine/random.ts';
import { POOL_LABEL } from './applications.ts';

const READY: Record<NodeRecord['state'], object> = {
  starting: {
    status: 'False',
    reason: 'KubeletNotReady',
    message: 'The container network is not ready.',
  },
  ready: { status: 'True', reason: 'KubeletReady', message: 'kubelet is posting ready status' },
  silent: {
    status: 'Unknown',
    reason: 'NodeStatusUnknown',
    message: 'Kubelet stopped posting node status.',
  },
};

export function labelsOf({ labels, pool }: NodeRecord): Record<string, string> {
  return { 'kubernetes.io/os': 'linux', [POOL_LABEL]: pool.name, ...labels };
}

/** With what an API server adds, and what was done through it. */
export function servedNode(node: NodeRecord): KubeObject {
  return withMetadata(nodeObject({ ...node, cordoned: !isSchedulable(node) }), {
    uid: uuidFrom(`${node.name} ${node.providerId}`),
    resourceVersion: String(node.revision),
    annotations: node.edits.annotations,
  });
}

/** What its kubelet and its controllers write. */
export function nodeObject(node: NodeRecord): KubeObject {
  const { name, state } = node;
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: labelsOf(node) },
    // Leaving the field out keeps a cordon that someone else applied.
    spec: { providerID: node.providerId, ...(node.cordoned && { unschedulable: true }) },
    status: {
      conditions: [{ type: 'Ready', ...READY[state], lastTransitionTime: formatTime(node.since) }],
      addresses: node.addresses,
      nodeInfo: { kubeletVersion: node.version },
    },
  };
}
