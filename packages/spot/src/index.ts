import { readCredential } from './credential.ts';
import { PolledInventory, type SpotDependencies, type SpotInventory } from './inventory.ts';
import { endpointOf, readCaFile, SpotConfigError, type SpotOptions } from './options.ts';
import { Transport } from './transport.ts';

export type { SpotDependencies, SpotInventory } from './inventory.ts';
export { SpotConfigError, type SpotOptions } from './options.ts';

/** Checks the options and files. Nothing is contacted until `track`. */
export async function connectSpot(
  options: SpotOptions,
  deps: SpotDependencies,
): Promise<SpotInventory> {
  const endpoint = endpointOf(options);
  const { account } = await readCredential(options).catch((error: Error) => {
    throw new SpotConfigError(error.message);
  });
  const ca = options.caFile === undefined ? undefined : await readCaFile(options.caFile);
  const transport = new Transport(endpoint, () => readCredential(options), deps.clock, ca);
  return new PolledInventory(transport, account ?? endpoint.host, deps);
}
