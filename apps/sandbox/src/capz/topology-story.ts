import type { KubeObject } from '@rollcall/kube';
import { isV1beta2 } from '../cluster-api/generations.ts';
import {
  ANNOTATION,
  CLUSTER,
  CLUSTER_CLASS,
  CONTROL_PLANE,
  CONTROL_PLANE_TEMPLATE,
  KUBEADM_TEMPLATE,
  LABEL,
  MACHINE_DEPLOYMENT,
} from '../cluster-api/kinds.ts';
import { type Kind, withMetadata, withSpec } from '../engine/objects.ts';
import type { World } from '../engine/world.ts';
import { DAY, type History } from '../seed/history.ts';
import type { Site } from '../seed/sites.ts';
import { AZURE_CLUSTER_TEMPLATE, AZURE_MACHINE_TEMPLATE } from './kinds.ts';
import { createAzureCluster, vmSpec } from './seed.ts';

const CLASS = 'azure-standard';
const SIZE = 'Standard_D4s_v5';
const IMAGE_VERSION = '2026.11.2';
const POOL = { replicas: 3, size: SIZE };

/** A cluster from a class, upgraded in all but the one pool that defers it. */
export function deferredUpgrade(history: History, site: Site): void {
  history.ago(site.ageMs, (world) => {
    createClass(world, site);
    const shape = { imageVersion: IMAGE_VERSION, controlPlane: POOL, general: POOL, batch: POOL };
    createAzureCluster(world, { ...site, version: 'v1.32.9' }, shape);
  });
  history.ago(site.ageMs, (world) => markGenerated(world, site));
  history.ago(2 * DAY, (world) => {
    const cluster = world.get(CLUSTER, site.namespace, site.name);
    const pool = { class: 'worker', replicas: POOL.replicas };
    const topology = {
      ...(isV1beta2(world) ? { classRef: { name: CLASS } } : { class: CLASS }),
      version: 'v1.33.5',
      controlPlane: { replicas: POOL.replicas },
      variables: [
        { name: 'location', value: site.location },
        { name: 'resourceTags', value: { environment: site.environment, team: site.namespace } },
      ],
      workers: {
        machineDeployments: [
          { ...pool, name: 'general' },
          { ...pool, name: 'batch', metadata: { annotations: { [ANNOTATION.deferUpgrade]: '' } } },
        ],
      },
    };
    if (cluster) world.update(withSpec(cluster, { topology }));
  });
}

function markGenerated(world: World, { namespace, name }: Site): void {
  const mark = (kind: Kind, suffix: string, more: object = {}): void => {
    const object = world.get(kind, namespace, `${name}-${suffix}`);
    const labels = { ...object?.metadata.labels, [LABEL.topologyOwned]: '', ...more };
    if (object) world.update(withMetadata(object, { labels }));
  };
  mark(CONTROL_PLANE, 'control-plane');
  for (const pool of ['general', 'batch'])
    mark(MACHINE_DEPLOYMENT, pool, { [LABEL.topologyDeployment]: pool });
}

function createClass(world: World, { namespace, location, subscriptionId }: Site): void {
  const isNew = isV1beta2(world);
  const template = (kind: Kind, suffix: string, spec: object): KubeObject =>
    world.create(kind, { namespace, name: `${CLASS}-${suffix}` }, { template: { spec } });
  const slot = ({ apiVersion, kind, metadata }: KubeObject): object => ({
    [isNew ? 'templateRef' : 'ref']: { apiVersion, kind, name: metadata.name },
  });
  const machines = (suffix: string, subnet: string): object =>
    slot(template(AZURE_MACHINE_TEMPLATE, suffix, vmSpec(SIZE, IMAGE_VERSION, subnet)));
  const infrastructure = template(AZURE_CLUSTER_TEMPLATE, 'cluster', {
    location,
    subscriptionID: subscriptionId,
  });
  const kubeadm = { preKubeadmCommands: ['sysctl --system'] };
  const worker = {
    bootstrap: slot(template(KUBEADM_TEMPLATE, 'worker', kubeadm)),
    infrastructure: machines('worker', 'nodes'),
  };
  const variable = (
    name: string,
    type: string,
    required: boolean,
    description: string,
  ): object => ({
    name,
    required,
    schema: { openAPIV3Schema: { type, description } },
  });
  const setting = (field: string, from: string): object[] => [
    {
      selector: {
        apiVersion: infrastructure.apiVersion,
        kind: infrastructure.kind,
        matchResources: { infrastructureCluster: true },
      },
      jsonPatches: [
        { op: 'add', path: `/spec/template/spec/${field}`, valueFrom: { variable: from } },
      ],
    },
  ];
  world.create(
    CLUSTER_CLASS,
    { namespace, name: CLASS },
    {
      infrastructure: slot(infrastructure),
      controlPlane: {
        ...slot(template(CONTROL_PLANE_TEMPLATE, 'control-plane', { kubeadmConfigSpec: kubeadm })),
        machineInfrastructure: machines('control-plane', 'control-plane'),
      },
      workers: {
        machineDeployments: [{ class: 'worker', ...(isNew ? worker : { template: worker }) }],
      },
      variables: [
        variable('location', 'string', true, 'The Azure region.'),
        variable(
          'resourceTags',
          'object',
          false,
          'Tags for everything that the cluster makes in Azure.',
        ),
      ],
      patches: [
        { name: 'location', definitions: setting('location', 'location') },
        {
          name: 'tags',
          enabledIf: '{{ if .resourceTags }}true{{ end }}',
          definitions: setting('additionalTags', 'resourceTags'),
        },
      ],
    },
  );
}
