export interface Tally {
  passed: number;
  failed: number;
  skipped: number;
}

export interface VitestReport {
  testResults: { status: string; assertionResults: { status: string }[] }[];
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
