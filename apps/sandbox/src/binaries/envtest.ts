import { createHash } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { cacheFolder, installOnce } from '@rollcall/launcher/cache';
import type { Surroundings } from '@rollcall/launcher/look-up';
import { runQuietly } from '@rollcall/launcher/run-quietly';

export interface EnvtestArchive {
  name: string;
  url: string;
  sha512: string;
}

const RELEASE = 'envtest-v1.34.1';
const RELEASES_URL = 'https://github.com/kubernetes-sigs/controller-tools/releases/download';

// From envtest-releases.yaml in kubernetes-sigs/controller-tools.
const CHECKSUMS: Record<string, string> = {
  'darwin-amd64':
    'd9e0464dc1708c36ab41147b5e364c8b8e201eafc14c299dcbe58ebeaa82c651b8e834647167a951ded8c6d08c616aadbae1673a54743f9c8fa15a278c78c0c0',
  'darwin-arm64':
    '43d7c10b74100d20044df7c73be03e26f8243a9cb7c1d3035e581ee7bb0c7ffcaf759b9e182186b5bb2f47d1608835414ca443181a02d9ecb6c9cf04b43e3809',
  'linux-amd64':
    'c5e7c237ae18a8c65d0df1214b864ecd19aa9ff4f1383dbd477c202546d778c0f74efe15750ec38f57d8de26ba17cd62f404446cdd3c975399a5d4589de35cdd',
  'linux-arm64':
    'bf13d2456183e66d084e28e1c9eed6a408fb77a06d8d1fd0461a7d9bc0c90b63d29ea67870b28f80d1f992acb026007d6f43987753c859c81d6a78bc1ca2c903',
};

export function envtestArchive(platform: string, arch: string): EnvtestArchive {
  const target = `${platform}-${arch === 'x64' ? 'amd64' : arch}`;
  const sha512 = CHECKSUMS[target];
  if (!sha512) throw new Error(`none is pinned for ${target}`);
  const name = `${RELEASE}-${target}`;
  return { name, url: `${RELEASES_URL}/${RELEASE}/${name}.tar.gz`, sha512 };
}

/** Returns the folder of programs. Nothing is unpacked until its checksum has matched. */
export async function installEnvtest(
  { name, url, sha512 }: EnvtestArchive,
  { env, log }: Surroundings,
): Promise<string> {
  const installed = await installOnce(name, env, async (folder) => {
    log(`Downloading ${url} into ${cacheFolder(env)}`);
    const bytes = await download(url);
    if (createHash('sha512').update(bytes).digest('hex') !== sha512) {
      throw new Error(`${url} does not match its pinned checksum, so it was discarded`);
    }
    const file = join(folder, 'archive.tar.gz');
    await writeFile(file, bytes);
    await runQuietly('tar', ['-xzf', file, '-C', folder], env);
    await rm(file);
  });
  return join(installed, 'controller-tools', 'envtest');
}

async function download(url: string): Promise<Uint8Array> {
  try {
    const response = await fetch(url);
    if (!response.ok) throw new Error(`status ${response.status}`);
    return await response.bytes();
  } catch (error) {
    // fetch says only "fetch failed", and keeps the reason in the cause.
    const reason = ((error as Error).cause ?? error) as Error;
    throw new Error(`could not download ${url}: ${reason.message}`);
  }
}
