import type { Health, HistoryEvent, Severity } from '@rollcall/model';

// What the server tells the thread that keeps the file. All but `Batch` and `Scope` is stored, so a
// change of shape needs a new format in database.ts.

/** A source's id follows its address, and its server's identity is known only once it has answered. */
export interface SourceRef {
  sourceId: string;
  server: string | null;
}

/** A kind in a namespace. To see a record takes the right to list in each of its places. */
export interface StoredPlace extends SourceRef {
  type: string;
  namespace: string | null;
}

export type Names = Pick<
  HistoryEvent,
  'clusterId' | 'poolId' | 'instanceId' | 'cluster' | 'pool' | 'instance'
>;

export interface GroupState {
  kind: 'cluster' | 'pool';
  ready: number | null;
  desired: number | null;
  version: string | null;
}

export interface InstanceState {
  kind: 'instance';
  health: Health;
  ready: boolean | null;
  image: string | null;
}

interface FindingState {
  kind: 'finding';
  code: string;
  severity: Severity;
  title: string;
  subject: string;
}

export type State = GroupState | InstanceState | FindingState;

/** A row as it is now. */
export interface Observation {
  id: string;
  /** The pool, cluster or list whose reading shows whether it is still there. */
  scope: string;
  names: Names;
  state: State;
  createdAt: number | null;
  /** This server has told of it before. */
  isUpdate?: boolean;
  /** The sides that show it. */
  needs: number;
  /** A finding's own words, which can change without being news. */
  message?: string;
  /** When a finding's cause began, which may be long before it was noticed. */
  troubleSince?: number | undefined;
  /** The places, as JSON, of the row itself, and of all that its cluster was made from. */
  audience: string;
  wholeAudience: string;
}

/** A pool, a cluster or a list of clusters, all of whose rows have been told. */
export interface Scope {
  id: string;
  /** The sides that should be readable, and are not. */
  blind: number;
  /** A row that only an earlier run has seen may yet come back. */
  isUnsettled: boolean;
}

export interface NewEvent extends Omit<HistoryEvent, 'id' | 'at'> {
  at: number;
  audience: string;
  /** An event that may be told twice is stored once. */
  key?: string;
  /** The same edit, listed for another of its cluster's pools. */
  isRepeat?: boolean;
}

export interface SourceState extends SourceRef {
  name: string;
  state: 'live' | 'lost' | 'unwritten';
  /** When it last answered. It is not stored. */
  heardAt?: number | undefined;
}

/** One moment. It is stored whole or not at all. */
export interface Batch {
  at: number;
  seen?: Observation[];
  gone?: string[];
  scopes?: Scope[];
  events?: NewEvent[];
  /** Every source, as a sign that they were being watched until now. */
  sources?: SourceState[];
  /** The file could not be written from then until now. */
  unwrittenSince?: number | undefined;
}
