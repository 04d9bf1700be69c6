import { basename } from 'node:path';

export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

export interface VitestReport {
  testResults: {
    name: string;
    status: string;
    message: string;
    assertionResults: { fullName: string; status: string; failureMessages: string[] | null }[];
  }[];
}

export interface PlaywrightReport {
  stats: { expected: number; unexpected: number; flaky: number; skipped: number };
}

export function tallyVitest({ testResults }: VitestReport): Tally[] {
  return testResults.map((file) => {
    const count = (wanted: string): number =>
      file.assertionResults.filter(({ status }) => status === wanted).length;
    const [passed, failed] = [count('passed'), count('failed')];
    return {
      passed,
      // A file that fails to load or to set up has no failed test to show for it.
      failed: file.status === 'failed' ? Math.max(failed, 1) : failed,
      skipped: file.assertionResults.length - passed - failed,
    };
  });
}

/** A line for each, since Vitest's own account of a few failures overflows the end of a log. */
export function vitestFailures({ testResults }: VitestReport): string[] {
  return testResults
    .filter(({ status }) => status === 'failed')
    .flatMap(({ name, message, assertionResults }) => {
      const tests = assertionResults
        .filter(({ status }) => status === 'failed')
        .map(({ fullName, failureMessages }) => `${fullName}: ${failureMessages?.[0]}`);
      return (tests.length > 0 ? tests : [message]).map(
        (text) => `Failed: ${basename(name)}: ${text.split('\n', 1).join('')}`,
      );
    });
}

export function tallyPlaywright({ stats }: PlaywrightReport): Tally[] {
  return [
    { passed: stats.expected, failed: stats.unexpected + stats.flaky, skipped: stats.skipped },
  ];
}

/** A run that stopped with no failed test, at the linter say, counts as one failure. */
export function closingLine(tallies: Tally[], finished: boolean): string {
  const total = (key: keyof Tally): number => tallies.reduce((sum, tally) => sum + tally[key], 0);
  const failed = Math.max(total('failed'), finished ? 0 : 1);
  return `${total('passed')} passed, ${failed} failed, ${total('skipped')} skipped`;
}
