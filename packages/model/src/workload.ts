/** A Node, as read from a workload cluster. */
export interface WorkloadNode {
  name: string;
  providerId: string | null;
  ready: boolean;
  /** When `ready` last changed. */
  since: string | null;
  message: string | null;
  version: string | null;
  unschedulable: boolean;
  addresses: string[];
  labels: Record<string, string>;
}
