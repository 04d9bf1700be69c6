import type { KubeObject } from '@rollcall/kube';
import type { NodeRecord } from '../engine/nodes.ts';
import { formatTime } from '../engine/objects.ts';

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

export function nodeObject(node: NodeRecord): KubeObject {
  const { name, state } = node;
  return {
    apiVersion: 'v1',
    kind: 'Node',
    metadata: { name, labels: { 'kubernetes.io/os': 'linux' } },
    // Leaving the field out keeps a cordon that someone else applied.
    spec: { providerID: node.providerId, ...(node.cordoned && { unschedulable: true }) },
    status: {
      conditions: [{ type: 'Ready', ...READY[state], lastTransitionTime: formatTime(node.since) }],
      addresses: node.addresses,
      nodeInfo: { kubeletVersion: node.version },
    },
  };
}
