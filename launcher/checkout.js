import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = dirname(dirname(fileURLToPath(import.meta.url)));
export const BUNDLE = join(ROOT, 'dist', 'server', 'main.js');

/** An installed package holds the build and no sources. */
export function isCheckout() {
  return existsSync(join(ROOT, 'pnpm-workspace.yaml'));
}

/**
 * A program from the dependencies of a workspace package.
 * @param {string} name
 */
export function tool(name, packageFolder = '.') {
  return join(ROOT, packageFolder, 'node_modules', '.bin', name);
}
