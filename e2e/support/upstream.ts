import { existsSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '../../../shared/upstream');

/** Real CRDs, manifests and Azure recordings live beside the repository. Their tests skip without them. */
export const hasUpstream = existsSync(ROOT);

export function upstreamPath(...parts: string[]): string {
  return join(ROOT, ...parts);
}
