import { randomUUID } from 'node:crypto';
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
import type { ControlPlane } from './control-plane.ts';
import { putInEtcd } from './etcd.ts';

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

/** Throws, in the API server's words, for a CRD that it would refuse. It stores none. */
export async function checkCrds(client: KubeClient, crds: Crd[]): Promise<void> {
  const request = { path: CRDS_PATH, query: { dryRun: 'All' }, silenceLimitMs: SERVE_LIMIT_MS };
  await pLimit(CONCURRENT_CRDS).map(crds, (body) =>
    client.request({ ...request, method: 'POST', body }),
  );
}

/**
 * Waits until each can be discovered and listed. They go into etcd unchecked and already
 * established, since the API server's own way there would take most of a sandbox's start.
 */
export async function installCrds({ etcdUrl, client }: ControlPlane, crds: Crd[]): Promise<void> {
  // Asking about all of them at once costs the API server more than serving them does.
  const limit = pLimit(CONCURRENT_CRDS);
  await limit.map(crds, (crd) => {
    const path = `apiextensions.k8s.io/customresourcedefinitions/${crd.metadata.name}`;
    return putInEtcd(etcdUrl, path, established(crd, systemClock.now()));
  });
  await limit.map(crds, async (crd) => {
    const deadline = systemClock.now() + SERVE_LIMIT_MS;
    while (!(await isServed(client, storedResource(crd)))) {
      if (systemClock.now() > deadline) throw new Error(`${crd.metadata.name} is not served.`);
      await sleep(systemClock, POLL_MS);
    }
  });
}

function established(crd: Crd, now: number): KubeObject {
  // For five seconds after a CRD is established, the API server holds each create for two, so that
  // its peers can catch up. This one has no peers.
  const since = new Date(now - 60_000).toISOString();
  const met = (type: string, reason: string, message: string): object => ({
    type,
    status: 'True',
    reason,
    message,
    lastTransitionTime: since,
  });
  const { names } = crd.spec;
  return {
    ...crd,
    metadata: { ...crd.metadata, uid: randomUUID(), generation: 1, creationTimestamp: since },
    status: {
      acceptedNames: {
        singular: names.kind.toLowerCase(),
        listKind: `${names.kind}List`,
        ...names,
      },
      storedVersions: [storedResource(crd).version],
      conditions: [
        met('NamesAccepted', 'NoConflicts', 'no conflicts found'),
        met('Established', 'InitialNamesAccepted', 'the initial names have been accepted'),
      ],
    },
  };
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
