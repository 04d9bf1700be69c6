import { expect, it } from 'vitest';
import { judgeDrains } from './budget-checks.ts';

const pod = (name, kind = 'ReplicaSet', owner = name) => ({
  metadata: {
    name,
    namespace: 'shop',
    ownerReferences: [{ apiVersion: 'apps/v1', kind, name: owner, uid: '', controller: true }],
  },
  spec: {},
  status: { phase: 'Running', conditions: [{ type: 'Ready', status: 'True' }] },
});
const node = (status = 'True') => ({
  metadata: { name: 'n1' },
  status: { conditions: [{ type: 'Ready', status }] },
});
const budget = (name) => ({ metadata: { name, namespace: 'shop' }, spec: { selector: {} } });
const judge = (drainer, budgets, pods, host = node()) =>
  judgeDrains(
    { budgets, daemonSets: new Set(['shop/agent']), nodes: [{ node: host, pods }] },
    drainer,
    'Gardener',
  );
const codes = (checks) => checks.map(({ level, code }) => `${level} ${code}`);

it('names who would override a budget', () => {
  expect(judge('forces', [budget('all')], [pod('a')])[0]?.message).toMatch(
    /Gardener would remove the node anyway/,
  );
});

it('names the budget and the first few pods that it holds', () => {
  const pods = ['a', 'b', 'c', 'd', 'e', 'f', 'g'].map((name) => pod(name));
  expect(judge('controller', [budget('all')], pods)[0]?.message).toBe(
    'The PodDisruptionBudget shop/all allows no eviction of shop/a, shop/b, shop/c, shop/d, shop/e and 2 more. The roll waits there until that changes.',
  );
});

it('overlooks a budget over pods that stay', () => {
  expect(codes(judge('forces', [budget('all')], [pod('agent', 'DaemonSet')]))).toEqual([
    'ok budgets',
  ]);
});

it('refuses overlapping budgets where the drain would be forced', () => {
  expect(codes(judge('forces', [budget('a'), budget('b')], [pod('a')]))).toEqual([
    'refuse budgets-overlap',
  ]);
});

it('asks for consents only where Rollcall drains', () => {
  const ask = (drainer) =>
    codes(judge(drainer, [], [pod('a', 'DaemonSet', 'gone')], node('Unknown')));
  expect(ask('rollcall')).toEqual(['ok budgets', 'warn node-unreachable', 'warn orphaned-pods']);
  expect(ask('controller')).toEqual(['ok budgets']);
});
