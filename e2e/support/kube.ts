import { readFileSync, writeFileSync } from 'node:fs';
import { type KubeClient, type KubeObject, type Resource, resourcePath } from '@rollcall/kube';
import { hasUpstream, upstreamPath } from './upstream.ts';

export type Generation = 'v1beta1' | 'v1beta2';

/** The sandbox's own CRDs are v1beta2, so the older generation needs upstream's. */
export const GENERATIONS: Generation[] = hasUpstream ? ['v1beta1', 'v1beta2'] : ['v1beta2'];

export function realCrds(generation: Generation): string[] {
  return hasUpstream
    ? [upstreamPath('crds', `capi-${generation}`), upstreamPath('crds', 'capz-v1beta1')]
    : [];
}

export interface Named {
  apiVersion: string;
  kind: string;
  namespace: string | null;
  name: string;
}

export function pathOf({ apiVersion, kind, namespace, name }: Named, subresource?: string): string {
  const [version = '', group = ''] = apiVersion.split('/').toReversed();
  const resource: Resource = {
    group,
    version,
    kind,
    plural: `${kind.toLowerCase()}${kind.endsWith('ss') ? 'es' : 's'}`,
    namespaced: namespace !== null,
  };
  return resourcePath(resource, namespace, name, subresource);
}

export async function read(client: KubeClient, object: Named): Promise<KubeObject> {
  return (await client.request<KubeObject>({ path: pathOf(object) })).body;
}

export async function patch(
  client: KubeClient,
  object: Named,
  body: object,
  subresource?: string,
): Promise<void> {
  await client.request({
    method: 'PATCH',
    path: pathOf(object, subresource),
    query: { fieldValidation: 'Strict' },
    body,
  });
}

export async function remove(client: KubeClient, object: Named): Promise<void> {
  await client.request({ method: 'DELETE', path: pathOf(object) });
}

/** A changed copy of a kubeconfig, beside it so that it is removed with it. */
export function rewriteKubeconfig(
  path: string,
  suffix: string,
  change: (text: string) => string,
): string {
  writeFileSync(`${path}-${suffix}`, change(readFileSync(path, 'utf8')), { mode: 0o600 });
  return `${path}-${suffix}`;
}
