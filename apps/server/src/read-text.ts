import { readFile } from 'node:fs/promises';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** UTF-8, or whatever a byte-order mark says: PowerShell writes UTF-16. */
export async function readText(path: string): Promise<string> {
  return legacyHookDecode(await readFile(path), 'utf-8');
}
