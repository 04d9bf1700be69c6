import type { KubeClient } from './client.ts';
import { hasStatus, KubeError } from './errors.ts';
import { groupVersionPath, type Resource } from './resource.ts';

export interface WantedKind {
  group: string;
  kind: string;
  /** Most wanted first. Where none is served, the server's own choice is taken. */
  versions: readonly string[];
}

export interface Discovery {
  resources: Resource[];
  /** Groups that exist but could not be read. Their kinds are unknown, not gone. */
  unreadableGroups: Map<string, unknown>;
}

interface GroupList {
  groups?: { name: string; versions: { version: string }[] }[];
}

interface ResourceList {
  resources?: { name: string; kind: string; namespaced: boolean }[];
}

// It is served at /api, and is missing from the list of groups.
const CORE_GROUP = { name: '', versions: [{ version: 'v1' }] };

// These checks say nothing of whether discovery is complete.
const STARTED_PATH =
  '/readyz?exclude=etcd&exclude=etcd-readiness&exclude=kms-providers&exclude=shutdown';

/** Finds which of the wanted kinds an API server serves, and under which version and plural. */
export async function discover(
  client: KubeClient,
  wanted: readonly WantedKind[],
  signal?: AbortSignal,
): Promise<Discovery> {
  await requireStarted(client, signal);
  const { body } = await client.request<GroupList>({ path: '/apis', signal });
  if (!Array.isArray(body.groups)) throw new Error('This is not a Kubernetes API server.');
  const unreadableGroups = new Map<string, unknown>();
  const groups = [CORE_GROUP, ...body.groups].filter(({ name }) =>
    wanted.some(({ group }) => group === name),
  );
  const served = await Promise.all(
    groups.flatMap(({ name: group, versions }) =>
      versions.map(({ version }) =>
        listResources(client, group, version, signal).catch((error: unknown) => {
          // A 404 is a version that was removed between the two requests.
          if (!hasStatus(error, 404)) unreadableGroups.set(group, error);
          return [];
        }),
      ),
    ),
  );
  signal?.throwIfAborted();
  const readable = served.flat().filter(({ group }) => !unreadableGroups.has(group));
  return { resources: wanted.flatMap((kind) => chooseVersion(kind, readable)), unreadableGroups };
}

// A starting API server answers discovery before it has loaded its CRDs, as if all were removed.
async function requireStarted(client: KubeClient, signal: AbortSignal | undefined): Promise<void> {
  try {
    const { body } = await client.open({ path: STARTED_PATH, accept: '*/*', signal });
    await Array.fromAsync(body);
  } catch (error) {
    if (hasStatus(error, 500))
      throw new KubeError(503, { message: 'The API server is not ready yet.' });
    // A proxy may not pass this path on, and a cluster may forbid it.
    if (!hasStatus(error, 403, 404)) throw error;
  }
}

async function listResources(
  client: KubeClient,
  group: string,
  version: string,
  signal: AbortSignal | undefined,
): Promise<Resource[]> {
  const path = groupVersionPath({ group, version });
  const { body } = await client.request<ResourceList>({ path, signal });
  return (body.resources ?? [])
    .filter(({ name }) => !name.includes('/'))
    .map(({ name, kind, namespaced }) => ({ group, version, kind, plural: name, namespaced }));
}

function chooseVersion({ group, kind, versions }: WantedKind, served: Resource[]): Resource[] {
  const offers = served.filter((resource) => resource.group === group && resource.kind === kind);
  const known = versions.flatMap((version) => offers.filter((offer) => offer.version === version));
  return [...known, ...offers].slice(0, 1);
}
