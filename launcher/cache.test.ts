import { readdirSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { cacheFolder, findInstalled, installOnce } from './cache.js';
import { bareMachine } from './testing/machine.ts';

const fill = async (folder: string) => writeFileSync(join(folder, 'program'), '');

test.each([
  [{ ROLLCALL_CACHE_DIR: '/own', XDG_CACHE_HOME: '/xdg' }, '/own'],
  [{ XDG_CACHE_HOME: '/xdg' }, '/xdg/rollcall'],
  [{ XDG_CACHE_HOME: 'relative' }, '/home/me/.cache/rollcall'],
  [{}, '/home/me/.cache/rollcall'],
])('with %j the cache is %s', (env, folder) => {
  expect(cacheFolder({ HOME: '/home/me', ...env })).toBe(folder);
});

test('a finished install is reused, and a deleted one is made again', async () => {
  const { env } = bareMachine();
  const counted = vi.fn(fill);
  const folder = await installOnce('tool', env, counted);
  expect(await installOnce('tool', env, counted)).toBe(folder);
  expect(counted).toHaveBeenCalledOnce();
  rmSync(folder, { recursive: true });
  expect(readdirSync(await installOnce('tool', env, counted))).toEqual(['program']);
});

test('racing installs agree on one folder, and leave no other', async () => {
  const { env } = bareMachine();
  const folders = await Promise.all([1, 2, 3, 4].map(() => installOnce('tool', env, fill)));
  expect(new Set(folders).size).toBe(1);
  expect(readdirSync(dirname(folders[0])).toSorted()).toEqual([basename(folders[0]), 'current']);
});

test('an install that never finished is not used, and is cleared away a day later', async () => {
  const { env } = bareMachine();
  const unfinished = await new Promise<string>((resolve) => {
    void installOnce('tool', env, (folder) => new Promise(() => resolve(folder)));
  });
  expect(findInstalled('tool', env)).toBeUndefined();
  utimesSync(unfinished, 0, 0);
  const folder = await installOnce('tool', env, fill);
  expect(readdirSync(dirname(folder)).toSorted()).toEqual([basename(folder), 'current']);
});
