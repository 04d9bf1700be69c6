import type { Kind, Shaped } from '../engine/objects.ts';

export interface RollConfig {
  vngIds?: string[];
  nodePoolNames?: string[];
  nodeNames?: string[];
  batchSizePercentage?: number;
  batchMinHealthyPercentage?: number;
  respectPdb?: boolean;
  [field: string]: unknown;
}

export interface Settings {
  name?: string;
  oceanId?: string;
  aksClusterName?: string;
  aksResourceGroupName?: string;
  minCount?: number;
  maxCount?: number;
  spotPercentage?: number;
  availabilityZones?: string[];
  kubernetesVersion?: string;
  osDiskSizeGb?: number;
  updatePolicy?: { shouldRoll?: boolean; conditionedRoll?: boolean; rollConfig?: RollConfig[] }[];
  [field: string]: unknown;
}

export interface Condition {
  type: string;
  status: 'True' | 'False';
  reason: string;
  message?: string | undefined;
  lastTransitionTime: string;
}

export type Managed = Shaped<
  {
    forProvider: Settings;
    initProvider?: Settings;
    managementPolicies?: string[];
    deletionPolicy?: string;
    providerConfigRef?: { name: string };
  },
  { atProvider?: Settings & { id?: string }; conditions?: Condition[] }
>;

export const VERSION = 'v1alpha1';
export const OCEAN: Kind<Managed> = { group: 'oceanaks.spot.upbound.io', kind: 'OceanAks' };
export const GROUP: Kind<Managed> = { group: 'oceanaksvng.spot.upbound.io', kind: 'OceanAksVng' };
