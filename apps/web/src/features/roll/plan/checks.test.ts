import type { RollCheck } from '@rollcall/model';
import { expect, test } from 'vitest';
import { checkKey, groupChecks, obstacleTo, refusedPoolIds, remediesOf } from './checks.ts';

const warning: RollCheck = { poolId: 'p', code: 'unready', level: 'warn', message: '1 not ready' };
const plan = { checks: [warning], confirmName: 'prod' };
const consent = { accepted: new Set([checkKey(warning)]), reason: 'Patch', typedName: 'prod' };

test('a roll needs every warning accepted, a reason and the exact name', () => {
  expect(obstacleTo(plan, consent)).toBeNull();
  expect(obstacleTo(plan, { ...consent, typedName: 'prod ' })).toBeNull();
  expect(obstacleTo(plan, { ...consent, accepted: new Set() })).toBe('Accept each warning');
  expect(obstacleTo(plan, { ...consent, reason: '  ' })).toBe('Give a reason');
  expect(obstacleTo(plan, { ...consent, typedName: 'Prod' })).toBe('Type the confirmation');
});

test('a warning that has changed is no longer accepted, and a refusal cannot be', () => {
  const withCheck = (change: Partial<RollCheck>) =>
    obstacleTo({ ...plan, checks: [{ ...warning, ...change }] }, consent);
  expect(withCheck({ message: '9 not ready' })).toBe('Accept each warning');
  expect(withCheck({ level: 'refuse' })).toBe('This roll is refused');
});

const checks: RollCheck[] = [
  ...Array.from({ length: 50 }, (_, place): RollCheck => {
    const level = place < 2 ? 'warn' : 'ok';
    return { poolId: `p${place}`, code: 'health', level, message: place ? 'Fine' : 'One is down' };
  }),
  { poolId: 'p7', code: 'quota', level: 'refuse', message: 'No cores' },
  { poolId: 'p7', code: 'rival', level: 'refuse', message: 'Already rolling' },
  { poolId: null, code: 'records', level: 'refuse', message: 'Cannot store' },
];

test('fifty pools give one group for each check and outcome, worst first', () => {
  const groups = groupChecks(checks);
  expect(groups.map(({ level, code, checks }) => `${level} ${code} ${checks.length}`)).toEqual([
    'refuse quota 1',
    'refuse rival 1',
    'refuse records 1',
    'warn health 2',
    'ok health 48',
  ]);
  expect(groups[3]?.sayings).toEqual([
    { message: 'One is down', poolIds: ['p0'] },
    { message: 'Fine', poolIds: ['p1'] },
  ]);
  expect(groups[4]?.sayings).toHaveLength(1);
});

test('a refusal of the whole roll drops no pool', () => {
  expect(refusedPoolIds({ checks })).toEqual(['p7']);
});

test('a command that mends several pools is shown once', () => {
  const pools = ['a', 'b'].map((name) => ({ poolId: name, name, clusterName: 'shop' }));
  const checks = pools.map(({ poolId }) => ({
    poolId,
    remedies: [
      { label: 'To resume it', command: 'kubectl patch cluster shop' },
      { label: 'To see it', command: `kubectl get ${poolId}` },
    ],
  }));
  expect(remediesOf(checks, { pools }).map(({ label }) => label)).toEqual([
    'To resume it',
    'To see it (shop / a)',
    'To see it (shop / b)',
  ]);
});
