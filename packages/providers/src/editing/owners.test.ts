import { expect, test } from 'vitest';
import { cluster, deployment } from '../testing/capi-fixtures.ts';
import { editOf } from '../testing/edit-of.ts';

function scaled(metadata) {
  const objects = [...deployment({ metadata }), ...cluster()];
  const { verdict, owners } = editOf(objects, objects[0], (copy) => (copy.spec.replicas = 3));
  return [verdict, ...owners.map(({ name }) => name)];
}

const wrote = (manager, ...fields) => ({
  manager,
  fieldsV1: { 'f:spec': Object.fromEntries(fields.map((field) => [`f:${field}`, {}])) },
});
const FLUX = { labels: { 'kustomize.toolkit.fluxcd.io/name': 'clusters' } };
const HELM = { annotations: { 'meta.helm.sh/release-name': 'shop' } };

test.each([
  ['nobody', { labels: { 'app.kubernetes.io/instance': 'shop' } }, ['in-place']],
  [
    "Argo CD's annotation",
    { annotations: { 'argocd.argoproj.io/tracking-id': 'shop:x' } },
    ['reverted', 'Argo CD'],
  ],
  [
    "Argo CD's writes alone",
    { managedFields: [wrote('argocd-controller', 'replicas')] },
    ['reverted', 'Argo CD'],
  ],
  ['Flux', FLUX, ['reverted', 'Flux']],
  [
    'Flux, with the count left out of Git',
    { ...FLUX, managedFields: [wrote('kustomize-controller', 'template')] },
    ['in-place'],
  ],
  [
    'Flux, after an earlier edit took the field',
    {
      ...FLUX,
      managedFields: [wrote('kustomize-controller', 'template'), wrote('rollcall', 'replicas')],
    },
    ['reverted', 'Flux'],
  ],
  [
    'Flux, switched off',
    { ...FLUX, annotations: { 'kustomize.toolkit.fluxcd.io/reconcile': 'disabled' } },
    ['in-place'],
  ],
  ['Helm, which waits for its next upgrade', HELM, ['in-place', 'Helm']],
  [
    'Helm under Flux',
    { ...HELM, labels: { 'helm.toolkit.fluxcd.io/name': 'shop' } },
    ['in-place', 'Flux'],
  ],
  [
    'a Crossplane composition',
    { labels: { 'crossplane.io/composite': 'shop-x7' } },
    ['reverted', 'Crossplane'],
  ],
])('a scale under %s', (_name, metadata, expected) => {
  expect(scaled(metadata)).toEqual(expected);
});
