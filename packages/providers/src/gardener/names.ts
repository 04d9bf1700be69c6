export const GARDEN = 'core.gardener.cloud';
export const EXTENSIONS = 'extensions.gardener.cloud';
export const MCM = 'machine.sapcloud.io';

// Four of these kinds share a name with Cluster API's, so objects are told apart by type.
export const SHOOT = `${GARDEN}/Shoot`;
export const CLOUD_PROFILE = `${GARDEN}/CloudProfile`;
export const NAMESPACED_PROFILE = `${GARDEN}/NamespacedCloudProfile`;
export const CLUSTER = `${EXTENSIONS}/Cluster`;
export const INFRASTRUCTURE = `${EXTENSIONS}/Infrastructure`;
export const CONTROL_PLANE = `${EXTENSIONS}/ControlPlane`;
export const WORKER = `${EXTENSIONS}/Worker`;
export const DEPLOYMENT = `${MCM}/MachineDeployment`;
export const MACHINE_SET = `${MCM}/MachineSet`;
export const MACHINE = `${MCM}/Machine`;
export const MACHINE_CLASS = `${MCM}/MachineClass`;

export const POOL_LABEL = 'worker.gardener.cloud/pool';
export const POOL_TAG = 'worker.gardener.cloud_pool';

export const AZURE_API = 'azure.provider.extensions.gardener.cloud/v1alpha1';
export const OPERATION_ANNOTATION = 'gardener.cloud/operation';
export const VMO_ANNOTATION = 'alpha.azure.provider.extensions.gardener.cloud/vmo';
