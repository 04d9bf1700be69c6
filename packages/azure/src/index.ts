import { connectTransport } from './connect-transport.ts';
import { type AzureDependencies, type AzureInventory, PolledInventory } from './inventory.ts';
import { type AzureOptions, cloudAddresses } from './options.ts';

export { AZURE_ACTIONS, isGranted } from './actions.ts';
export { connectGrants, type GrantLister } from './grants.ts';
export type { AzureDependencies, AzureInventory } from './inventory.ts';
export {
  AZURE_CLOUDS,
  AZURE_CREDENTIAL_TYPES,
  AzureConfigError,
  type AzureOptions,
} from './options.ts';

/** Loads the SDKs, which are large, only when called. Nothing is contacted until `track`. */
export async function connectAzure(
  options: AzureOptions,
  deps: AzureDependencies,
): Promise<AzureInventory> {
  const transport = await connectTransport(options, deps.clock);
  const { Reader } = await import('./reader.ts');
  return new PolledInventory(new Reader(transport), cloudAddresses(options).portalUrl, deps);
}
