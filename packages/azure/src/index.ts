import { createCredential } from './credential.ts';
import { type AzureDependencies, type AzureInventory, PolledInventory } from './inventory.ts';
import { type AzureOptions, cloudAddresses } from './options.ts';

export { AZURE_ACTIONS, type Grant, isGranted } from './actions.ts';
export { connectGrants, type GrantLister } from './grants.ts';
export type { AzureDependencies, AzureInventory } from './inventory.ts';
export {
  AZURE_CLOUDS,
  AZURE_CREDENTIAL_TYPES,
  type AzureCloudName,
  AzureConfigError,
  type AzureCredentialType,
  type AzureOptions,
} from './options.ts';

/** Loads the SDKs, which are large, only when called. Nothing is contacted until `track`. */
export async function connectAzure(
  options: AzureOptions,
  deps: AzureDependencies,
): Promise<AzureInventory> {
  const cloud = cloudAddresses(options);
  const credential = await createCredential(options, cloud.authorityHost, deps.clock);
  const { readCaFile, Transport } = await import('./transport.ts');
  const { Reader } = await import('./reader.ts');
  const ca = options.caFile === undefined ? undefined : await readCaFile(options.caFile);
  const reader = new Reader(new Transport(cloud, credential, deps.clock, ca));
  return new PolledInventory(reader, cloud.portalUrl, deps);
}
