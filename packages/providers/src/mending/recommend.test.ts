import { expect, test } from 'vitest';
import { recommend } from './recommend.ts';

const unmade: any = {
  id: 'a',
  health: 'failed',
  ready: false,
  vm: { presence: 'absent', power: null },
  node: { presence: 'absent', ready: null },
};

test.each([
  ['provisioning-stuck', 'replace'],
  ['quota-exceeded', undefined],
  ['allocation-failed', undefined],
  ['no-spare-host', undefined],
])('a Machine with %s is advised: %s', (code, action) => {
  const place: any = { findings: [{ instanceId: 'a', code }] };
  expect(recommend(unmade, place, (one) => one === 'replace')?.action).toBe(action);
});
