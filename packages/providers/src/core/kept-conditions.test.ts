import { expect, it } from 'vitest';
import { conditionsOf } from './conditions.ts';
import { toFleetObject } from './object.ts';

const raw = {
  status: {
    conditions: [{ type: 'Ready', status: 'False', message: 'new secret' }],
    deprecated: {
      v1beta1: { conditions: [{ type: 'Old', status: 'True', message: 'old secret' }] },
    },
  },
};

it.each([
  ['status.conditions.*.message', ['<masked>', 'old secret']],
  ['status.*.v1beta1.conditions.0.message', ['new secret', '<masked>']],
  ['**.message', ['<masked>', '<masked>']],
  ['spec.**.message', ['new secret', 'old secret']],
])('applies the secret path %s to the stored conditions', (pattern, messages) => {
  const kind = { group: 'g', kind: 'K', versions: ['v1'], keep: [], secrets: [pattern] };
  const stored = toFleetObject(raw, kind, { sourceId: 'main', server: 'main' });
  expect(conditionsOf(stored).map(({ message }) => message)).toEqual(messages);
});
