export { AzureCloud } from './azure/cloud.ts';
export { type AzureSimulator, startAzureSimulator } from './azure/simulator.ts';
export { NoControlPlaneError } from './binaries/find.ts';
export { type ControlPlane, startControlPlane } from './control-plane/control-plane.ts';
export { createObjects } from './control-plane/create-objects.ts';
export { installCrds } from './control-plane/install-crds.ts';
export type { Fault, Faults, PoolName } from './engine/faults.ts';
export { fleetObjects, type Sandbox, type SandboxOptions, startSandbox } from './sandbox.ts';
export { type SpotSimulator, startSpotSimulator } from './spot/simulator.ts';
