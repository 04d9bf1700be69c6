import { readdirSync, readFileSync } from 'node:fs';
import type { KubeObject } from '@rollcall/kube';
import { parseAllDocuments } from 'yaml';
import { upstreamPath } from './upstream.ts';

const VARIABLES: Record<string, string> = {
  CLUSTER_NAME: 'demo',
  CLUSTER_CLASS_NAME: 'standard',
  NAMESPACE: 'default',
  KUBERNETES_VERSION: 'v1.33.5',
  CONTROL_PLANE_MACHINE_COUNT: '3',
  WORKER_MACHINE_COUNT: '2',
  AZURE_LOCATION: 'westeurope',
  AZURE_SUBSCRIPTION_ID: '11111111-2222-3333-4444-555555555555',
  AZURE_CONTROL_PLANE_MACHINE_TYPE: 'Standard_D4s_v5',
  AZURE_NODE_MACHINE_TYPE: 'Standard_D8s_v5',
};

// The innermost variable, so that defaults can hold others.
const VARIABLE = /\$\{(\w+)(?::?[=-]([^{}]*))?\}/;

/** The objects of an upstream manifest, with clusterctl's variables filled in. */
export function readManifest(path: string, variables: Record<string, string> = {}): KubeObject[] {
  let text = readFileSync(upstreamPath('manifests', path), 'utf8');
  while (VARIABLE.test(text)) {
    text = text.replace(
      VARIABLE,
      (_match, name: string, fallback?: string) =>
        variables[name] ?? VARIABLES[name] ?? fallback ?? name.toLowerCase().replaceAll('_', '-'),
    );
  }
  return parseAllDocuments(text, { logLevel: 'silent' })
    .map((document) => document.toJS() as KubeObject | null)
    .filter((object) => object !== null);
}

/** The paths of the manifests beneath a folder, as `readManifest` takes them. */
export function manifestsIn(folder: string): string[] {
  return readdirSync(upstreamPath('manifests', folder), { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => `${folder}/${file}`)
    .toSorted();
}
