import { expect, test } from 'vitest';
import { setField } from '../../editing/actions.ts';
import {
  cluster,
  controlPlane,
  deployment,
  machine,
  machinePool,
  poolMachine,
} from '../../testing/capi-fixtures.ts';
import { editOf } from '../../testing/edit-of.ts';
import { minutesAgo } from '../../testing/fleet-of.ts';

function impactOf(raw, field, value) {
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
  const objects = [
    raw,
    ...others.filter(({ metadata }) => metadata.uid !== raw.metadata.uid),
    ...machines,
  ];
  const { verdict, replaces } = editOf(objects, raw, (copy) =>
    setField(copy, field.split('.'), value),
  );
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
  ['spec.replicas', 'in-place', 0, DEPLOYMENT, 3],
  ['metadata.labels.team', 'in-place', 0, DEPLOYMENT, 'a'],
  ['spec.template.spec.version', 'replaces', 2, DEPLOYMENT, 'v1.33.6'],
  ['spec.template.spec.version', 'needs-roll', 0, ON_DELETE, 'v1.33.6'],
  ['spec.template.spec.version', 'reverted', null, GENERATED, 'v1.33.6'],
  ['spec.rollout.after', 'replaces', 2, DEPLOYMENT, minutesAgo(1)],
  ['spec.rollout.after', 'unknown', null, DEPLOYMENT, minutesAgo(6000)],
  ['spec.clusterName', 'rejected', 0, DEPLOYMENT, 'other'],
  ['spec.somethingNew', 'unknown', null, DEPLOYMENT, true],
  ['spec.version', 'replaces', 1, controlPlane(), 'v1.34.1'],
  ['spec.version', 'rejected', 0, controlPlane(), 'v1.35.0'],
  ['spec.replicas', 'reverted', null, FOLLOWS_AZURE, 3],
  [IMAGE, 'replaces', 2, UNIFORM, '2026.12.1'],
  [IMAGE, 'needs-roll', 0, FLEXIBLE, '2026.12.1'],
  ['spec.template.vmSize', 'needs-roll', 0, UNIFORM, 'Standard_D4s_v5'],
  ['spec.template.spec.vmSize', 'rejected', 0, TEMPLATE, 'Standard_D4s_v5'],
])('changing %s is %s', (field, verdict, replaces, raw, value) => {
  expect(impactOf(raw, field, value)).toEqual([verdict, replaces]);
});
