import { hasStatus, type KubeClient, type KubeObject, resourcePath } from '@rollcall/kube';
import pLimit from 'p-limit';
import { findResource, type ResourceFinder } from './find-resource.ts';

const CONCURRENT_WRITES = 16;
const STRICT = { fieldValidation: 'Strict' };

function keyOf(
  apiVersion: string,
  kind: string,
  namespace: string | undefined,
  name: string,
): string {
  const group = apiVersion.includes('/') ? apiVersion.split('/')[0] : '';
  return [group, kind, namespace, name].join('/');
}

/**
 * Creates the objects with their statuses, and any namespace that they need. An owner among them is
 * created first and lends its new UID; any other reference stays as it is. Returns what was stored.
 */
export async function createObjects(
  client: KubeClient,
  objects: readonly KubeObject[],
): Promise<KubeObject[]> {
  const isNamespace = ({ kind }: KubeObject): boolean => kind === 'Namespace';
  const limit = pLimit(CONCURRENT_WRITES);
  const find = findResource(client);
  const byKey = new Map(
    objects.map((o) => [keyOf(o.apiVersion, o.kind, o.metadata.namespace, o.metadata.name), o]),
  );
  const started = new Map<KubeObject, Promise<KubeObject>>();

  const createAfterOwners = async (object: KubeObject): Promise<KubeObject> => {
    const { namespace, ownerReferences } = object.metadata;
    const references = ownerReferences?.map(async (reference) => {
      const owner = byKey.get(
        keyOf(reference.apiVersion, reference.kind, namespace, reference.name),
      );
      return owner ? { ...reference, uid: (await create(owner)).metadata.uid ?? '' } : reference;
    });
    const metadata = {
      ...object.metadata,
      ownerReferences: references && (await Promise.all(references)),
    };
    return limit(() => createOne(client, find, { ...object, metadata }));
  };
  const create = (object: KubeObject): Promise<KubeObject> => {
    const creation = started.get(object) ?? createAfterOwners(object);
    started.set(object, creation);
    return creation;
  };

  await Promise.all(objects.filter(isNamespace).map(create));
  const namespaces = new Set(objects.flatMap(({ metadata }) => metadata.namespace ?? []));
  await limit.map(namespaces, (name) => ensureNamespace(client, name));
  return Promise.all(objects.map(create)).finally(() => limit.clearQueue());
}

async function ensureNamespace(client: KubeClient, name: string): Promise<void> {
  try {
    await client.request({
      method: 'POST',
      path: '/api/v1/namespaces',
      body: { metadata: { name } },
    });
  } catch (error) {
    if (!hasStatus(error, 409)) throw error;
  }
}

async function createOne(
  client: KubeClient,
  find: ResourceFinder,
  object: KubeObject,
): Promise<KubeObject> {
  const { resource, hasStatusSubresource } = await find(object.apiVersion, object.kind);
  const { namespace = 'default', name } = object.metadata;
  const setsStatusApart = hasStatusSubresource && Boolean(object.status);
  const { body: created } = await client.request<KubeObject>({
    method: 'POST',
    path: resourcePath(resource, namespace),
    query: STRICT,
    body: {
      ...object,
      metadata: { ...object.metadata, uid: undefined, resourceVersion: undefined },
      ...(setsStatusApart && { status: undefined }),
    },
  });
  if (!setsStatusApart) return created;
  const { body } = await client.request<KubeObject>({
    method: 'PATCH',
    path: resourcePath(resource, namespace, name, 'status'),
    query: STRICT,
    body: { status: object.status },
  });
  return body;
}
