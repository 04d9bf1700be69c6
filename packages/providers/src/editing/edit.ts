import type { ClusterDraft, PoolDraft } from '../core/draft.ts';
import type { FleetObject } from '../core/object.ts';
import type { FieldPath } from '../core/paths.ts';
import type { FleetView } from '../core/view.ts';
import type { Change } from './changes.ts';

export interface EditedPool {
  cluster: ClusterDraft;
  draft: PoolDraft;
  /** The pool as it reads once the edit is saved. Undefined if the edit removes it. */
  next: PoolDraft | undefined;
}

/** An edit, in its surroundings. Both objects are whole, with their stored secrets masked. */
export interface Edit {
  before: FleetObject;
  after: FleetObject;
  changes: Change[];
  /** Every pool of every cluster that the object belongs to. */
  pools: EditedPool[];
  view: FleetView;
}

/** A fault that the API server would let through, or would report less clearly. */
export interface Violation {
  path: FieldPath;
  message: string;
  /** A warning is shown, and does not stop a save. */
  level: 'error' | 'warning';
}

/** The pools that the edited object configures. */
export function ownPools({ before, pools }: Pick<Edit, 'before' | 'pools'>): EditedPool[] {
  return pools.filter(({ draft }) => draft.objects.some(({ id }) => id === before.id));
}

export function instancesOf({ members, reported }: PoolDraft): number | null {
  return members.length > 0 ? members.length : reported.total;
}
