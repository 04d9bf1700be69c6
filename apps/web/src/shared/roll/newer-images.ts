import type { Pool } from '@rollcall/model';
import { distinct } from '../format/words.ts';

const byNumber = new Intl.Collator('en', { numeric: true }).compare;

function imagesOf(pools: Pick<Pool, 'running'>[]): { name: string; version: string }[] {
  return distinct(pools.flatMap(({ running }) => running.images)).flatMap((image) => {
    const [, name, version] = /^(.+) (\d\S*)$/.exec(image) ?? [];
    return name && version ? { name, version } : [];
  });
}

/** Later versions of the chosen pools' one image that already run in the fleet, newest first. */
export function newerImageVersions(
  chosenIds: string[],
  pools: Pick<Pool, 'id' | 'running'>[],
): string[] {
  const own = imagesOf(pools.filter(({ id }) => chosenIds.includes(id)));
  if (new Set(own.map(({ name }) => name)).size !== 1) return [];
  return imagesOf(pools)
    .filter(({ name, version }) =>
      own.some((old) => old.name === name && byNumber(version, old.version) > 0),
    )
    .map(({ version }) => version)
    .toSorted((a, b) => byNumber(b, a));
}
