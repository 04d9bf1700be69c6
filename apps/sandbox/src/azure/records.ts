// Plain data, so that a pure function can seed a cloud. Times are epoch milliseconds.

export interface ResourceRef {
  subscriptionId: string;
  resourceGroup: string;
  name: string;
}

export interface RegionRef {
  subscriptionId: string;
  location: string;
}

export type ImageRecord =
  | { publisher: string; offer: string; sku: string; version: string }
  | { communityGalleryImageId: string }
  | { id: string };

export type PowerState =
  | 'starting'
  | 'running'
  | 'stopping'
  | 'stopped'
  | 'deallocating'
  | 'deallocated';

export type ProvisioningState = 'Creating' | 'Updating' | 'Succeeded' | 'Failed' | 'Deleting';

export interface ScaleSetRecord extends ResourceRef {
  location: string;
  orchestration: 'Uniform' | 'Flexible';
  size: string;
  image: ImageRecord;
  createdAt: number;
  zones?: string[];
  tags?: Record<string, string>;
  spot?: boolean;
  /** Defaults to the set's name. */
  computerNamePrefix?: string;
  /** Defaults to Succeeded. */
  provisioning?: ProvisioningState;
}

/** What Uniform instances and ordinary VMs have in common. */
export interface MachineRecord {
  size: string;
  image: ImageRecord;
  createdAt: number;
  /** When the last operation ended. Defaults to the creation time. */
  changedAt?: number;
  /** Defaults to running. Null leaves it out of replies, as Azure sometimes does. */
  power?: PowerState | null;
  /** Defaults to Succeeded. */
  provisioning?: ProvisioningState;
  /** Reported while provisioning is Failed. */
  error?: { code: string; message: string };
  zone?: string;
}

export interface InstanceRecord extends MachineRecord {
  instanceId: number;
  protection?: 'scale-in' | 'all-actions';
}

export interface VmRecord extends ResourceRef, MachineRecord {
  location: string;
  /** The name of the Flexible set, in the same group, that it belongs to. */
  scaleSet?: string;
  /** Defaults to the VM's name. */
  computerName?: string;
  spot?: boolean;
  tags?: Record<string, string>;
}

export interface AksPoolRecord {
  /** While one is under way: the old version, and the ids of the instances that still run it. */
  upgrade?: { from: string; waiting: string[] } | undefined;
  name: string;
  count: number;
  size: string;
  version: string;
  nodeImageVersion: string;
  mode: 'System' | 'User';
  /** Defaults to Succeeded. */
  provisioning?: string;
}

export interface AksClusterRecord extends ResourceRef {
  location: string;
  nodeResourceGroup: string;
  version: string;
  pools: AksPoolRecord[];
  /** Defaults to Succeeded. */
  provisioning?: string;
  /** Defaults to Running. */
  power?: 'Running' | 'Stopped';
}

export interface CloudSeed {
  scaleSets?: (ScaleSetRecord & { instances?: InstanceRecord[] })[];
  vms?: VmRecord[];
  aksClusters?: AksClusterRecord[];
}
