import { X509Certificate } from 'node:crypto';
import { readFile } from 'node:fs/promises';

export interface SpotOptions {
  tokenFile: string;
  account?: string | undefined;
  endpoint?: string | undefined;
  caFile?: string | undefined;
}

/** Its message names the flag that is wrong. */
export class SpotConfigError extends Error {
  override name = 'SpotConfigError';
}

const PUBLIC_ENDPOINT = 'https://api.spotinst.io';

export function isLoopback({ hostname }: URL): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export function endpointOf({ endpoint = PUBLIC_ENDPOINT }: Pick<SpotOptions, 'endpoint'>): URL {
  const url = URL.parse(endpoint);
  const isPrivate = url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url));
  if (!url || !isPrivate || url.href !== `${url.origin}/`) {
    throw new SpotConfigError(
      `--spot-endpoint must be an HTTPS address with no path, such as ${PUBLIC_ENDPOINT}. HTTP is allowed for loopback only.`,
    );
  }
  return url;
}

export async function readCaFile(path: string): Promise<string> {
  try {
    const pem = await readFile(path, 'utf8');
    new X509Certificate(pem);
    return pem;
  } catch (error) {
    const reason = (error as Error).message;
    throw new SpotConfigError(`--spot-ca-file must name a PEM certificate: ${reason}`);
  }
}
