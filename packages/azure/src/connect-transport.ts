import type { Clock } from '@rollcall/clock';
import { readCaFile } from '@rollcall/cloud';
import { createCredential } from './credential.ts';
import { AzureConfigError, type AzureOptions, cloudAddresses } from './options.ts';
import type { Transport } from './transport.ts';

/** Checks the options and files, and only then loads the SDK. */
export async function connectTransport(options: AzureOptions, clock: Clock): Promise<Transport> {
  const cloud = cloudAddresses(options);
  const credential = await createCredential(options, cloud.authorityHost, clock);
  const ca = await readCaFile(options.caFile, '--azure-ca-file', AzureConfigError);
  const { Transport } = await import('./transport.ts');
  return new Transport(cloud, credential, clock, ca);
}
