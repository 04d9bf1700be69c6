import { join } from 'node:path';
import { defineConfig } from 'rolldown';

export default defineConfig({
  input: join(import.meta.dirname, 'src/main.ts'),
  platform: 'node',
  output: {
    // Chunks stay beside the entry, so that the web app is at ../web from any of them.
    dir: join(import.meta.dirname, '../../dist/server'),
    format: 'esm',
    cleanDir: true,
  },
});
