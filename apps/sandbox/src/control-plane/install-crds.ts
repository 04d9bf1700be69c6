import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sleep, systemClock } from '@rollcall/clock';
import {
  groupVersionPath,
  hasStatus,
  type KubeClient,
  type KubeObject,
  type Resource,
  resourcePath,
} from '@rollcall/kube';
import pLimit from 'p-limit';
import { parseAllDocuments } from 'yaml';

export interface Crd extends KubeObject {
  spec: {
    group: string;
    scope: string;
    names: { kind: string; plural: string };
    versions: { name: string; served: boolean; storage: boolean }[];
  };
}

const CRDS_PATH = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
const SERVE_LIMIT_MS = 120_000;
const POLL_MS = 50;
const CONCURRENT_CRDS = 8;

/** Installs every CRD in the folders, and waits until each can be discovered and listed. */
export async function installCrds(client: KubeClient, dirs: string[]): Promise<void> {
  await applyCrds(client, await readCrds(dirs));
}

export async function readCrds(dirs: string[]): Promise<Crd[]> {
  return (await Promise.all(dirs.map(readFolder))).flat();
}

async function readFolder(dir: string): Promise<Crd[]> {
  const names = (await readdir(dir)).filter((name) => /\.(ya?ml|json)$/.test(name));
  const crds = (await Promise.all(names.map((name) => readDocuments(join(dir, name)))))
    .flat()
    .filter((document): document is Crd => document?.kind === 'CustomResourceDefinition');
  if (crds.length === 0) throw new Error(`${dir} holds no CustomResourceDefinition.`);
  return crds;
}

async function readDocuments(path: string): Promise<(KubeObject | null)[]> {
  return parseAllDocuments(await readFile(path, 'utf8')).map((document) => {
    const [error] = document.errors;
    if (error) throw new Error(`${path} is not valid YAML: ${error.message}`);
    return document.toJS() as KubeObject | null;
  });
}

/** Without conversion webhooks, only the version that is stored holds every field. */
export function storedResource({ spec }: Crd): Resource {
  return {
    group: spec.group,
    version: spec.versions.find(({ storage }) => storage)?.name ?? '',
    kind: spec.names.kind,
    plural: spec.names.plural,
    namespaced: spec.scope === 'Namespaced',
  };
}

export async function applyCrds(client: KubeClient, crds: Crd[]): Promise<void> {
  // Asking about all of them at once costs the API server more than serving them does.
  const limit = pLimit(CONCURRENT_CRDS);
  await limit.map(crds, (crd) =>
    client.request({ method: 'POST', path: CRDS_PATH, body: crd, silenceLimitMs: SERVE_LIMIT_MS }),
  );
  await limit.map(crds, async (crd) => {
    const deadline = systemClock.now() + SERVE_LIMIT_MS;
    while (!(await isServed(client, storedResource(crd)))) {
      if (systemClock.now() > deadline) throw new Error(`${crd.metadata.name} is not served.`);
      await sleep(systemClock, POLL_MS);
    }
    await backdate(client, crd);
  });
}

// For five seconds after a CRD is established, the API server holds each create for two, so that
// its peers can catch up. This one has no peers.
async function backdate(client: KubeClient, crd: Crd): Promise<void> {
  const path = `${CRDS_PATH}/${crd.metadata.name}/status`;
  const { body } = await client.request<{ status: { conditions: object[] } }>({ path });
  const lastTransitionTime = new Date(systemClock.now() - 60_000).toISOString();
  const conditions = body.status.conditions.map((condition) => ({
    ...condition,
    lastTransitionTime,
  }));
  await client.request({ method: 'PATCH', path, body: { status: { conditions } } });
}

async function isServed(client: KubeClient, resource: Resource): Promise<boolean> {
  try {
    const { body } = await client.request<{ resources: { name: string }[] }>({
      path: groupVersionPath(resource),
    });
    if (!body.resources.some(({ name }) => name === resource.plural)) return false;
    // This asks the watch cache, which answers 429 until it has filled.
    await client.request({ path: resourcePath(resource), query: { resourceVersion: '0' } });
    return true;
  } catch (error) {
    if (hasStatus(error, 404, 429, 503)) return false;
    throw error;
  }
}
