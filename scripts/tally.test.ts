import { expect, test } from 'vitest';
import { closingLine, tallyPlaywright, tallyVitest, vitestFailures } from './tally.ts';

const file = (status: string, ...tests: string[]) => ({
  status,
  assertionResults: tests.map((status) => ({ status })),
});

test("adds up both runners, counting a flaky test and a file that didn't load as failures", () => {
  const testResults = [
    file('passed', 'passed', 'skipped'),
    file('failed', 'failed', 'failed'),
    file('failed'),
  ];
  const stats = { expected: 4, unexpected: 1, flaky: 1, skipped: 2 };
  const tallies = [...tallyVitest({ testResults }), ...tallyPlaywright({ stats })];
  expect(closingLine(tallies, false)).toBe('5 passed, 5 failed, 3 skipped');
});

test('only a run that finished can report no failure', () => {
  const tallies = tallyVitest({ testResults: [file('passed', 'passed')] });
  expect(closingLine(tallies, true)).toBe('1 passed, 0 failed, 0 skipped');
  expect(closingLine(tallies, false)).toBe('1 passed, 1 failed, 0 skipped');
});

test('each failed test gets a line, and so does a file that failed to set up', () => {
  const late = { fullName: 'a roll ends', status: 'failed', failureMessages: ['Late\n  at one'] };
  const testResults = [
    { ...file('passed', 'passed'), name: '/e2e/edit.test.ts' },
    {
      name: '/e2e/rolls.test.ts',
      status: 'failed',
      assertionResults: [{ status: 'passed' }, late],
    },
    { ...file('failed', 'skipped'), name: '/e2e/access.test.ts', message: 'It exists' },
  ];
  expect(vitestFailures({ testResults })).toEqual([
    'Failed: rolls.test.ts: a roll ends: Late',
    'Failed: access.test.ts: It exists',
  ]);
});
