import { type Static, Type } from 'typebox';
import { HealthSchema, Id, nullable, oneOf, Text } from './common.ts';

export const SearchHit = Type.Object({
  type: oneOf(['cluster', 'pool', 'instance', 'host']),
  id: Id,
  name: Type.String(),
  nodeName: nullable(Type.String(), 'Of an instance, as kubectl shows it.'),
  namespace: Text,
  health: HealthSchema,
  summary: nullable(Type.String(), 'Why it is not healthy, in a few words.'),
  clusterName: nullable(Type.String(), 'Of a pool or an instance.'),
  poolId: nullable(Id, 'Of an instance.'),
  poolName: nullable(Type.String(), 'Of an instance.'),
  objectId: nullable(Id, 'Of a host.'),
  matched: Type.String({ description: 'The name, address or ID that matched.' }),
  exact: Type.Boolean({
    description:
      'The query is the whole of what matched, or a longer text that names this instance or host.',
  }),
});
export type SearchHit = Static<typeof SearchHit>;

export const SearchResult = Type.Object({
  items: Type.Array(SearchHit, { description: 'The best matches, best first.' }),
  total: Type.Integer({ description: 'All matches, including those left out.' }),
});
export type SearchResult = Static<typeof SearchResult>;
