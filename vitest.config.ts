import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: 'unit',
          // They share two cores with API servers.
          testTimeout: 30_000,
          include: ['{apps,packages,launcher,scripts}/**/*.test.ts'],
        },
      },
      {
        test: {
          name: 'integration',
          include: ['e2e/integration/**/*.test.ts'],
          // Each file starts its own API server, which takes a while on a small machine.
          hookTimeout: 180_000,
          testTimeout: 120_000,
          expect: { poll: { timeout: 45_000, interval: 100 } },
        },
      },
    ],
  },
});
