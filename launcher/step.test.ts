import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';

test.each([
  ["lookUp('Node', {})", 'Could not find or install Node'],
  ["runStep('Building', ['false'], {})", 'Building failed with exit code 1'],
])('%s exits with 2, so that a report is not taken to have findings', (failure, message) => {
  const script = `import { lookUp } from './look-up.js';
    import { runCommand, runStep } from './step.js';
    await runCommand(() => ${failure});`;
  const options = { cwd: import.meta.dirname, encoding: 'utf8' } as const;
  expect(spawnSync(process.execPath, ['--eval', script], options)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(message),
  });
});
