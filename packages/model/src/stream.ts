import type { Activity } from './activity.ts';
import type { Finding } from './finding.ts';
import type { Cluster, ClusterDetail, Pool, PoolDetail } from './fleet.ts';
import type { Host } from './host.ts';
import type { Instance } from './instance.ts';
import type { KindRow, ObjectRow } from './object.ts';
import type { Roll, RollSummary } from './roll.ts';
import type { Source } from './source.ts';
import type { WallRows } from './wall.ts';

/**
 * The contract of the event stream:
 * - Each topic begins with a `snapshot`, which replaces whatever the client held.
 * - Each `change` holds whole rows, and applies to the events before it. States may be skipped.
 * - A `heartbeat` comes every five seconds, so that silence means a lost connection.
 * - A topic whose id matches nothing is empty, and fills if the thing appears.
 * - When the viewer's rights change, each topic begins again with a `snapshot`.
 * - `signed-out` is the last event when the viewer's session or token has ended.
 */
export interface TopicRows {
  fleet: {
    sources: Source[];
    clusters: Cluster[];
    pools: Pool[];
    findings: Finding[];
    /** Those under way, and the latest 50 that have ended. */
    rolls: RollSummary[];
  };
  wall: WallRows;
  hosts: { hosts: Host[] };
  activity: { activity: Activity[] };
  kinds: { kinds: KindRow[] };
  kind: { objects: ObjectRow[] };
  object: { objects: ObjectRow[] };
  cluster: { details: ClusterDetail[] };
  pool: { details: PoolDetail[]; instances: Instance[] };
  roll: { rolls: Roll[] };
}

type WholeTopic = 'fleet' | 'wall' | 'activity' | 'hosts' | 'kinds';
export type Topic = WholeTopic | `${Exclude<keyof TopicRows, WholeTopic>}:${string}`;

export type Collections = Record<string, { id: string }[]>;

export interface SnapshotEvent {
  topic: Topic;
  rows: Collections;
}

export interface ChangeEvent {
  topic: Topic;
  rows: Collections;
  removed: Record<string, string[]>;
}

export interface HeartbeatEvent {
  /** The server's time, so that ages do not depend on the viewer's clock. */
  now: string;
}
