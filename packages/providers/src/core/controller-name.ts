import type { Pool } from '@rollcall/model';
import type { ClusterDraft, PoolDraft } from './draft.ts';

/** Who replaces a pool's nodes, by the name that its operator knows. */
export function controllerOf({
  providerLabel,
  kind,
}: Pick<Pool, 'providerLabel' | 'kind'>): string {
  if (providerLabel === 'CAPZ') return kind === 'MachinePool' ? 'CAPZ' : 'Cluster API';
  return providerLabel === 'BYOH' ? 'Cluster API' : providerLabel;
}

/** Where to look when nothing in a pool's objects says what is wrong. */
export function logsOf(
  { providerLabel }: Pick<ClusterDraft, 'providerLabel'>,
  { object: { kind } }: Pick<PoolDraft, 'object'>,
): string {
  const azure = 'the activity log in Azure';
  if (providerLabel === 'AKS') return azure;
  const own = `${controllerOf({ providerLabel, kind })}'s logs`;
  return ['BYOH', 'Cluster API'].includes(providerLabel) ? own : `${own} and ${azure}`;
}
