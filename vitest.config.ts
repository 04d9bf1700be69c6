import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { SlowestFirst } from './scripts/slowest-first.ts';

const ROOT = import.meta.dirname;
const UNIT_TESTS = [
  '{apps,packages}/*/src/**/*.test.ts',
  '{launcher,scripts,apps/web/manual}/*.test.ts',
];

// Loading modules takes most unit tests longer than running does, so they share a process, except
// for those that replace a module, a global or the time.
const replacing = globSync(UNIT_TESTS, { cwd: ROOT }).filter((path) =>
  /\bvi\.(mock|doMock|stub|spyOn|useFakeTimers|setSystemTime)/.test(
    readFileSync(join(ROOT, path), 'utf8'),
  ),
);

// They share two cores with API servers, and a seeded model takes seconds of CPU.
const unit = { testTimeout: 120_000, expect: { poll: { timeout: 20_000 } } };

export default defineConfig({
  test: {
    sequence: { sequencer: SlowestFirst },
    projects: [
      { test: { ...unit, name: 'unit', include: UNIT_TESTS, exclude: replacing, isolate: false } },
      { test: { ...unit, name: 'isolated', include: replacing } },
      {
        test: {
          name: 'integration',
          root: join(ROOT, 'e2e'),
          include: ['integration/*.test.ts'],
          globalSetup: ['support/build.ts'],
          setupFiles: ['support/each-file.ts'],
          // Loading the server and the sandbox would otherwise take each file two seconds.
          isolate: false,
          // Each worker would otherwise load this package's 870 modules one by one.
          deps: {
            optimizer: {
              ssr: { enabled: true, include: ['@rollcall/kube > @kubernetes/client-node'] },
            },
          },
          // A file may have to start an API server, which takes a while on a small machine.
          hookTimeout: 180_000,
          // Each wait has its own limit, so this only ends a hang. The longest takes three minutes.
          testTimeout: 600_000,
          expect: { poll: { timeout: 45_000, interval: 100 } },
        },
      },
      {
        test: {
          name: 'lab',
          root: join(ROOT, 'e2e'),
          include: ['lab/lab.test.ts'],
          // It fills two cores by itself, and a test beside it would get a tenth of one.
          sequence: { groupOrder: 1 },
          // Each scenario has an API server of its own, and spends most of its time waiting.
          maxConcurrency: 12,
          hookTimeout: 180_000,
          // Side by side on two cores, the longest takes eight minutes, and twice that on a slow day.
          testTimeout: 1_800_000,
          expect: { poll: { timeout: 600_000, interval: 500 } },
        },
      },
    ],
  },
});
