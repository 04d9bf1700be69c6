import type { Pool } from '@rollcall/model';
import { peersOf } from '@rollcall/model/running';
import { distinct, naturally } from '../../../shared/format/words.ts';

function imagesOf(pools: Pick<Pool, 'running'>[]): { name: string; version: string }[] {
  return distinct(pools.flatMap(({ running }) => running.images)).flatMap((image) => {
    const [, name, version] = /^(.+) (\d\S*)$/.exec(image) ?? [];
    // Azure varies the case of one image's name.
    return name && version ? { name: name.toLowerCase(), version } : [];
  });
}

/** Later versions of the chosen pools' one image that are on offer or already run in the fleet, newest first. */
export function newerImageVersions(
  chosenIds: string[],
  pools: Pick<Pool, 'id' | 'version' | 'running' | 'newestImage'>[],
): string[] {
  const chosen = pools.filter(({ id }) => chosenIds.includes(id));
  const own = imagesOf(chosen);
  if (new Set(own.map(({ name }) => name)).size !== 1) return [];
  const offered = chosen.flatMap(({ newestImage: version }) =>
    version ? { name: own[0]?.name, version } : [],
  );
  const newer = [...imagesOf(peersOf(chosen, pools)), ...offered].filter(({ name, version }) =>
    own.some((old) => old.name === name && naturally(version, old.version) > 0),
  );
  return distinct(newer.map(({ version }) => version)).toReversed();
}
