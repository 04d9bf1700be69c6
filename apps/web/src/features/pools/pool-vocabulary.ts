import type { Pool } from '@rollcall/model';
import { HEALTHS } from '@rollcall/model/health';
import { part, versionStart, type Vocabulary, whole } from '../../shared/filter/filter.ts';

/** Version, image and size are those of the instances, whatever the spec asks for. */
export const POOL_VOCABULARY: Vocabulary<Pool> = {
  fields: {
    provider: { read: (pool) => [pool.providerLabel], matches: part },
    version: { read: (pool) => pool.running.versions, matches: versionStart },
    image: { read: (pool) => pool.running.images, matches: part },
    size: { read: (pool) => pool.running.sizes, matches: part },
    health: { read: (pool) => [pool.health], matches: whole, choices: HEALTHS },
    region: { read: (pool) => [pool.region], matches: whole },
    namespace: { read: (pool) => [pool.namespace], matches: whole },
    cluster: { read: (pool) => [pool.clusterName], matches: part },
    role: { read: (pool) => [pool.role], matches: whole, choices: ['worker', 'control-plane'] },
    outdated: {
      read: ({ outdated }) => (outdated === null ? [] : [outdated > 0 ? 'yes' : 'no']),
      matches: whole,
      choices: ['yes', 'no'],
    },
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
    ...Object.values(pool.running).flat(),
  ],
};
