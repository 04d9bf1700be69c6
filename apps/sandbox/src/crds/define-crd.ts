import type { Crd } from '../control-plane/install-crds.ts';
import { type Fields, object, text } from './schema.ts';

export interface Column {
  name: string;
  jsonPath: string;
  type: 'string' | 'integer' | 'boolean' | 'date';
}

export interface KindDefinition {
  group: string;
  version: string;
  kind: string;
  /** Defaults to the kind in lower case, with an "s". */
  plural?: string;
  shortNames?: string[];
  scope?: 'Namespaced' | 'Cluster';
  description: string;
  spec: Fields;
  /** A kind with a status gets the status subresource. */
  status?: Fields;
  scalable?: boolean;
  columns?: Column[];
}

/** The kinds that upstream leaves out of `kubectl get cluster-api`. */
const UNCATEGORISED = /^(AzureASO|Byo(?!ClusterTemplate)|BootstrapKubeconfig|K8sInstaller)/;

export function column(name: string, jsonPath: string, type: Column['type'] = 'string'): Column {
  return { name, jsonPath, type };
}

export function conditionColumn(type: string, name: string = type): Column {
  return column(name, `.status.conditions[?(@.type=="${type}")].status`);
}

export function defineCrd(definition: KindDefinition): Crd {
  const { group, kind, shortNames, status, columns = [] } = definition;
  const plural = definition.plural ?? `${kind.toLowerCase()}s`;
  const scale = {
    specReplicasPath: '.spec.replicas',
    statusReplicasPath: '.status.replicas',
    ...(status?.selector && { labelSelectorPath: '.status.selector' }),
  };
  const fields = {
    apiVersion: text('The API group and version of this object.'),
    kind: text('The kind of this object.'),
    metadata: { type: 'object' as const },
    spec: object(definition.spec, `What is asked of this ${kind}.`),
    ...(status && { status: object(status, 'What its controller last saw.') }),
  };
  const version = {
    name: definition.version,
    served: true,
    storage: true,
    schema: { openAPIV3Schema: object(fields, definition.description) },
    subresources: { ...(status && { status: {} }), ...(definition.scalable && { scale }) },
    additionalPrinterColumns: [...columns, column('Age', '.metadata.creationTimestamp', 'date')],
  };
  const isClusterApi = group.endsWith('cluster.x-k8s.io') && !UNCATEGORISED.test(kind);
  const names = { kind, plural, shortNames, ...(isClusterApi && { categories: ['cluster-api'] }) };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope: definition.scope ?? 'Namespaced', names, versions: [version] },
  };
}
