import type { Stats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { DumpError, unreadable } from './dump-error.ts';
import { inMegabytes, LIMITS } from './limits.ts';

export interface FoundFile {
  path: string;
  modifiedAt: number;
}

const DUMP_FILE = /\.(ya?ml|json|jsonl|ndjson)$/i;

/** A file that is named is read whatever it is called. Sizes are checked before anything is read. */
export async function findFiles(paths: readonly string[]): Promise<FoundFile[]> {
  const files: FoundFile[] = [];
  let totalBytes = 0;
  for (const given of paths) {
    const before = files.length;
    const stats = await stat(given).catch(unreadable(given));
    const found = stats.isDirectory() ? walk(given, new Set()) : [[given, stats] as const];
    for await (const [path, { size, mtimeMs }] of found) {
      totalBytes += size;
      files.push({ path, modifiedAt: Math.floor(mtimeMs) });
      checkLimits(path, size, totalBytes, files.length);
    }
    if (files.length === before) throw new DumpError(`${given} holds no YAML or JSON files.`);
  }
  return files;
}

async function* walk(folder: string, visited: Set<string>): AsyncGenerator<[string, Stats]> {
  const real = await realpath(folder);
  if (visited.has(real)) return;
  visited.add(real);
  const names = await readdir(folder).catch(unreadable(folder));
  for (const name of names.filter((one) => !one.startsWith('.')).sort()) {
    const path = join(folder, name);
    const isWanted = DUMP_FILE.test(name);
    const stats = await stat(path).catch(isWanted ? unreadable(path) : () => undefined);
    if (stats?.isDirectory()) yield* walk(path, visited);
    else if (stats?.isFile() && isWanted) yield [path, stats];
  }
}

function checkLimits(path: string, bytes: number, totalBytes: number, count: number): void {
  if (bytes > LIMITS.fileBytes) {
    throw new DumpError(
      `${path} is ${inMegabytes(bytes)}, and the limit for one file is ${inMegabytes(LIMITS.fileBytes)}.`,
    );
  }
  if (totalBytes > LIMITS.totalBytes)
    throw new DumpError(`The files pass the limit of ${inMegabytes(LIMITS.totalBytes)} in all.`);
  if (count > LIMITS.files) throw new DumpError(`There are more than ${LIMITS.files} files.`);
}
