import type { Pool } from '@rollcall/model';
import { part, versionStart, type Vocabulary, whole } from '../filter/filter.ts';
import { bareVersion } from '../format/words.ts';
import { GROUP_FIELDS } from './group-fields.ts';

/** Version, image and size are those of the instances, whatever the spec asks for. */
export const POOL_VOCABULARY: Vocabulary<Pool> = {
  fields: {
    ...GROUP_FIELDS,
    version: { read: (pool) => pool.running.versions.map(bareVersion), matches: versionStart },
    image: { read: (pool) => pool.running.images, matches: part },
    size: { read: (pool) => pool.running.sizes, matches: part },
    cluster: { read: (pool) => [pool.clusterName], matches: part },
    role: { read: (pool) => [pool.role], matches: whole, choices: ['worker', 'control-plane'] },
  },
  words: (pool) => [
    pool.name,
    pool.clusterName,
    pool.namespace,
    pool.kind,
    pool.providerLabel,
    pool.region,
    pool.summary,
    pool.version,
    pool.size,
    pool.image,
    ...pool.running.images,
    ...pool.running.versions,
    ...pool.running.sizes,
  ],
};
