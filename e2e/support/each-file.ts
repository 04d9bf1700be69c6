import { reuseControlPlanes } from '@rollcall/sandbox';
import { afterAll } from 'vitest';
import { clearLeftovers } from './leftovers.ts';

// Vitest runs this before each file, so a file may switch it off for itself.
await reuseControlPlanes(true);

// oxlint-disable-next-line no-empty-pattern -- Vitest reads the fixtures' names from this pattern.
afterAll(({}, file) => clearLeftovers(file));
