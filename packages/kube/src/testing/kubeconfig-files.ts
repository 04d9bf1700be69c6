import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { stringify } from 'yaml';

/** Writes a file, executable, into a folder that lasts for one test. Returns its path. */
export type WriteFile = (name: string, text: string) => string;

export function testFolder(): WriteFile {
  const folder = mkdtempSync(join(tmpdir(), 'rollcall-kube-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  return (name, text) => {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { mode: 0o700 });
    return path;
  };
}

/** One context, whose cluster and user share its name. */
export function kubeconfigText(name: string, cluster: object, user: object): string {
  return stringify({
    'current-context': name,
    clusters: [{ name, cluster }],
    users: [{ name, user }],
    contexts: [{ name, context: { cluster: name, user: name } }],
  });
}
