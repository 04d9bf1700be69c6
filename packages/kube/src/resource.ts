/** A kind as one API server serves it. */
export interface Resource {
  /** Empty for the core group. */
  group: string;
  version: string;
  kind: string;
  plural: string;
  namespaced: boolean;
}

export interface KubeObject {
  apiVersion: string;
  kind: string;
  metadata: {
    name: string;
    namespace?: string;
    uid?: string;
    resourceVersion?: string;
    generation?: number;
    creationTimestamp?: string;
    deletionTimestamp?: string;
    labels?: Record<string, string>;
    annotations?: Record<string, string>;
    finalizers?: string[];
    ownerReferences?: {
      apiVersion: string;
      kind: string;
      name: string;
      uid: string;
      controller?: boolean;
    }[];
  };
  [field: string]: unknown;
}

// Names come from other people's objects, and a URL parser would resolve these three.
function segment(value: string): string {
  if (value === '' || value === '.' || value === '..') {
    throw new Error(`"${value}" is not a valid Kubernetes name.`);
  }
  return encodeURIComponent(value);
}

export function groupVersionPath({ group, version }: Pick<Resource, 'group' | 'version'>): string {
  return group === '' ? `/api/${segment(version)}` : `/apis/${segment(group)}/${segment(version)}`;
}

/** Without a namespace, the path spans all of them. */
export function resourcePath(
  resource: Resource,
  namespace?: string | null,
  name?: string,
  subresource?: string,
): string {
  const scope = resource.namespaced && namespace ? ['namespaces', namespace] : [];
  const parts = [...scope, resource.plural, name, subresource].filter((part) => part !== undefined);
  return `${groupVersionPath(resource)}/${parts.map(segment).join('/')}`;
}
