import { expect, test } from 'vitest';
import { controllerOf, logsOf } from './controller-name.ts';

test.each([
  ['CAPZ', 'MachinePool', 'CAPZ'],
  ['CAPZ', 'MachineDeployment', 'Cluster API'],
  ['BYOH', 'KubeadmControlPlane', 'Cluster API'],
  ['AKS', 'MachinePool', 'AKS'],
  ['Gardener', 'Shoot', 'Gardener'],
])('under %s, the nodes of a %s are replaced by %s', (providerLabel, kind, name) => {
  expect(controllerOf({ providerLabel, kind })).toBe(name);
});

test.each([
  ['CAPZ', "CAPZ's logs and the activity log in Azure"],
  ['AKS', 'the activity log in Azure'],
  ['BYOH', "Cluster API's logs"],
])('only logs that exist under %s are named', (providerLabel, logs) => {
  expect(logsOf({ providerLabel }, { object: { kind: 'MachinePool' } })).toBe(logs);
});
