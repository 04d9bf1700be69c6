import type { KubeClient } from './client.ts';
import { hasStatus } from './errors.ts';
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

/** Finds which of the wanted kinds an API server serves, and under which version and plural. */
export async function discover(
  client: KubeClient,
  wanted: readonly WantedKind[],
  signal?: AbortSignal,
): Promise<Discovery> {
  const { body } = await client.request<GroupList>({ path: '/apis', signal });
  if (!Array.isArray(body.groups)) throw new Error('This is not a Kubernetes API server.');
  const unreadableGroups = new Map<string, unknown>();
  const groups = body.groups.filter(({ name }) => wanted.some(({ group }) => group === name));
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
  const readable = served.flat().filter(({ group }) => !unreadableGroups.has(group));
  return { resources: wanted.flatMap((kind) => chooseVersion(kind, readable)), unreadableGroups };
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
