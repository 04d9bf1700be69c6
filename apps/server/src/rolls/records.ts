import type { PoolProgress, Roll, RollEvent, RollInstance, RollState } from '@rollcall/model';
import type { Memo, ObjectType } from '@rollcall/providers';
import type { RecordType } from '../records/record-store.ts';

// These shapes are stored in users' clusters. Changing one needs a new format and a migration in `read`.

export type PlannedPool = Omit<PoolProgress, 'state' | 'message' | 'replaced'> & {
  /** With `type` and `uid`, the pool's object when the roll was planned. */
  server: string;
  type: ObjectType;
  uid: string | null;
  pause: string | null;
  cancel: string | null;
};

export interface RollRecord {
  id: string;
  reason: string;
  user: string;
  acknowledged: string[];
  createdAt: string;
  finishedAt: string | null;
  /** What people have asked for. The runner makes `state` follow it. */
  wish: 'run' | 'pause' | 'cancel';
  state: RollState;
  message: string | null;
  pools: PlannedPool[];
  /** How many pools have a record, so that one which is lost is not begun again. */
  begun: number;
  events: RollEvent[];
}

/** One pool's part in a roll, written when its turn comes. */
export interface PoolRecord {
  originals: { name: string; uid: string | null; vmId: string | null }[];
  memo: Memo;
  done: boolean;
  replaced: number;
  instances: RollInstance[];
  /** When the stall clock last started. Null while a pause stops it. */
  progressAt: string | null;
  events: RollEvent[];
}

/** Exists while a roll has a pool to itself. Its id is the pool's. */
export interface LockRecord {
  rollId: string;
  createdAt: string;
}

function firstFormat<Value>(name: string): RecordType<Value> {
  return {
    name,
    format: 1,
    read: (stored) => (stored.format === 1 ? (stored as Value) : undefined),
  };
}

export const ROLL = firstFormat<RollRecord>('roll');
export const ROLL_POOL = firstFormat<PoolRecord>('roll-pool');
export const POOL_LOCK = firstFormat<LockRecord>('pool-lock');

export function poolRecordId(rollId: string, poolId: string): string {
  return `${rollId}-${poolId}`;
}

const MOST_EVENTS = 300;

/** The first few and the latest are kept, so that a record stays far below a ConfigMap's 1 MiB. */
export function withEvents(events: RollEvent[], added: RollEvent[]): RollEvent[] {
  const all = [...events, ...added];
  return all.length > MOST_EVENTS ? [...all.slice(0, 10), ...all.slice(10 - MOST_EVENTS)] : all;
}

export function toRoll(roll: RollRecord, partOf: (poolId: string) => PoolRecord | undefined): Roll {
  const { id, reason, user, acknowledged, wish, createdAt, finishedAt, state, message } = roll;
  const parts = roll.pools.map(({ poolId }) => partOf(poolId));
  const turn = parts.findIndex((part) => !part?.done);
  const pools = roll.pools.map(
    ({ server: _server, type: _type, uid: _uid, ...pool }, index): Roll['pools'][number] => {
      const part = parts[index];
      const later: RollState = finishedAt ? 'cancelled' : 'pending';
      const waiting = part?.done ? 'succeeded' : later;
      return {
        ...pool,
        state: index === turn ? state : waiting,
        message: index === turn ? message : null,
        total: part?.originals.length ?? pool.total,
        replaced: part?.replaced ?? 0,
        instances: part?.instances ?? [],
      };
    },
  );
  const sum = (count: 'total' | 'replaced'): number =>
    pools.reduce((total, pool) => total + pool[count], 0);
  const events = [...roll.events, ...parts.flatMap((part) => part?.events ?? [])].toSorted(
    (a, b) => Date.parse(a.at) - Date.parse(b.at),
  );
  return {
    id,
    reason,
    user,
    acknowledged,
    wish,
    createdAt,
    finishedAt,
    state,
    message,
    total: sum('total'),
    replaced: sum('replaced'),
    pools,
    events,
  };
}
