import { expect, test } from 'vitest';
import { closingLine, tallyPlaywright, tallyVitest } from './tally.ts';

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
