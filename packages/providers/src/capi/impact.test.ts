import { expect, test } from 'vitest';
import { assessImpact } from '../core/impact.ts';
import { kindOf } from '../registry.ts';
import {
  cluster,
  controlPlane,
  deployment,
  machine,
  machinePool,
  poolMachine,
} from '../testing/capi-fixtures.ts';
import { fleetOf, minutesAgo, trim } from '../testing/fleet-of.ts';

function impactOf(raw, field, value, pool) {
  const path = field.split('.');
  const edited = structuredClone(raw);
  path.slice(0, -1).reduce((parent, key) => (parent[key] ??= {}), edited)[path.at(-1)] = value;
  const others = [
    ...cluster(),
    controlPlane({ spec: { replicas: 1 } }),
    ...deployment(),
    ...machinePool(),
  ];
  const machines = [
    machine('a'),
    machine('b'),
    machine('c', {}, ['KubeadmControlPlane', 'shop-cp']),
    poolMachine(1),
    poolMachine(2),
  ];
  const { draft } = fleetOf([
    raw,
    ...others.filter(({ metadata }) => metadata.uid !== raw.metadata.uid),
    ...machines,
  ]).pool(pool);
  const before = trim(raw);
  const { verdict, replaces } = assessImpact(kindOf(before.type), [path], {
    before,
    after: trim(edited),
    pools: [{ draft, instances: draft.members.length }],
  });
  return [verdict, replaces];
}

const [DEPLOYMENT] = deployment();
const [ON_DELETE] = deployment({ spec: { rollout: { strategy: { type: 'OnDelete' } } } });
const [GENERATED] = deployment({ metadata: { labels: { 'topology.cluster.x-k8s.io/owned': '' } } });
const [FOLLOWS_AZURE, UNIFORM] = machinePool({
  metadata: { annotations: { 'cluster.x-k8s.io/replicas-managed-by': 'aks' } },
});
const [, FLEXIBLE] = machinePool({}, { spec: { orchestrationMode: 'Flexible' } });
const [, , TEMPLATE] = cluster();
const IMAGE = 'spec.template.image.computeGallery.version';

test.each([
  ['spec.replicas', 'in-place', 0, DEPLOYMENT, 3, 'shop-md'],
  ['metadata.labels.team', 'in-place', 0, DEPLOYMENT, 'a', 'shop-md'],
  ['spec.template.spec.version', 'replaces', 2, DEPLOYMENT, 'v1.33.6', 'shop-md'],
  ['spec.template.spec.version', 'needs-roll', null, ON_DELETE, 'v1.33.6', 'shop-md'],
  ['spec.template.spec.version', 'reverted', null, GENERATED, 'v1.33.6', 'shop-md'],
  ['spec.rollout.after', 'replaces', 2, DEPLOYMENT, minutesAgo(1), 'shop-md'],
  ['spec.rollout.after', 'unknown', null, DEPLOYMENT, minutesAgo(6000), 'shop-md'],
  ['spec.clusterName', 'rejected', 0, DEPLOYMENT, 'other', 'shop-md'],
  ['spec.somethingNew', 'unknown', null, DEPLOYMENT, true, 'shop-md'],
  ['spec.version', 'replaces', 1, controlPlane(), 'v1.34.1', 'shop-cp'],
  ['spec.version', 'rejected', 0, controlPlane(), 'v1.35.0', 'shop-cp'],
  ['spec.replicas', 'reverted', null, FOLLOWS_AZURE, 3, 'shop-mp'],
  [IMAGE, 'replaces', 2, UNIFORM, '2026.12.1', 'shop-mp'],
  [IMAGE, 'needs-roll', null, FLEXIBLE, '2026.12.1', 'shop-mp'],
  ['spec.template.vmSize', 'needs-roll', null, UNIFORM, 'Standard_D4s_v5', 'shop-mp'],
  ['spec.template.spec.vmSize', 'rejected', 0, TEMPLATE, 'Standard_D4s_v5', 'shop-md'],
])('changing %s is %s', (field, verdict, replaces, raw, value, pool) => {
  expect(impactOf(raw, field, value, pool)).toEqual([verdict, replaces]);
});
