import { groupVersionPath, type KubeClient, type Resource } from '@rollcall/kube';

export type ResourceFinder = (
  apiVersion: string,
  kind: string,
) => Promise<{ resource: Resource; hasStatusSubresource: boolean }>;

interface ResourceList {
  resources: { name: string; kind: string; namespaced: boolean }[];
}

/** Looks kinds up in discovery, asking once for each API version. */
export function findResource(client: KubeClient): ResourceFinder {
  const lists = new Map<string, Promise<{ body: ResourceList }>>();
  return async (apiVersion, kind) => {
    const [version = '', group = ''] = apiVersion.split('/').toReversed();
    const list =
      lists.get(apiVersion) ??
      client.request<ResourceList>({ path: groupVersionPath({ group, version }) });
    lists.set(apiVersion, list);
    const { resources } = (await list).body;
    const found = resources.find((entry) => entry.kind === kind && !entry.name.includes('/'));
    if (!found) throw new Error(`The API server does not serve ${kind} in ${apiVersion}.`);
    return {
      resource: { group, version, kind, plural: found.name, namespaced: found.namespaced },
      hasStatusSubresource: resources.some(({ name }) => name === `${found.name}/status`),
    };
  };
}
