import { expect, test } from 'vitest';
import { writersOf } from './writers.ts';

const entry = (manager: string, time: string | undefined, fieldsV1: object) => ({
  manager,
  time,
  fieldsV1,
});

test('writers come newest first, with the spec first and without the status', () => {
  const managedFields = [
    entry('kubectl', undefined, { 'f:spec': { 'f:replicas': {} } }),
    entry('argocd', '2026-12-01T10:00:00Z', {
      'f:metadata': { 'f:labels': { '.': {}, 'f:a.io/b': {} } },
      'f:spec': { 'f:version': {} },
    }),
    entry('manager', '2026-12-03T10:00:00Z', { 'f:status': { 'f:ready': {} } }),
    entry('kubectl-edit', '2026-12-02T10:00:00Z', { 'f:spec': { 'f:paused': {} } }),
  ];
  expect(
    writersOf({
      metadata: { managedFields, labels: { 'a.io/b': 'c' } },
      spec: { replicas: 3, version: 'v1.34.2', paused: true },
      status: { ready: true },
    }),
  ).toEqual([
    { manager: 'kubectl-edit', at: '2026-12-02T10:00:00Z', fields: ['spec.paused'] },
    {
      manager: 'argocd',
      at: '2026-12-01T10:00:00Z',
      fields: ['spec.version', 'metadata.labels[a.io/b]'],
    },
    { manager: 'kubectl', at: null, fields: ['spec.replicas'] },
  ]);
});

test('list items, and the keys inside a secret, are not spelled out', () => {
  const fields = {
    'f:spec': {
      'f:tokens': { 'v:"hunter2"': {} },
      'f:users': { 'k:{"key":"hunter2"}': { 'f:key': {} } },
      'f:settings': { 'f:hunter2': {} },
    },
  };
  const [writer] = writersOf({
    metadata: { managedFields: [entry('helm', undefined, fields)] },
    spec: { tokens: ['<masked:1>'], users: [{ key: '<masked:2>' }], settings: '<masked:3>' },
  });
  expect(writer?.fields).toEqual(['spec.tokens', 'spec.users', 'spec.settings']);
});
