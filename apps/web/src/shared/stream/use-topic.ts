import type { Topic, TopicRows } from '@rollcall/model';
import { skipToken, useQuery } from '@tanstack/react-query';
import { useEffect, useMemo, useSyncExternalStore } from 'react';
import type { StreamStatus } from './connection.ts';
import { forgetHealth } from './forget-health.ts';
import { connection, onStatusChange, topicKey } from './tab-connection.ts';

type RowsOf<Name extends Topic> = TopicRows[(Name extends `${infer Family}:${string}`
  ? Family
  : Name) &
  keyof TopicRows];

const LONGEST_TOPIC = 200;

export type Fleet = TopicRows['fleet'];

export function useStreamStatus(): StreamStatus {
  return useSyncExternalStore(onStatusChange, () => connection.status);
}

/** The rows as they are while the stream is live, and with unknown health while it is not. */
export function useBelievable<Rows>(rows: Rows): Rows {
  const status = useStreamStatus();
  const since = status.state === 'stale' ? status.since : null;
  return useMemo(
    () => (since === null ? rows : forgetHealth(rows, new Date(since).toISOString())),
    [rows, since],
  );
}

/** Undefined until the topic's first snapshot. */
export function useTopic<Name extends Topic>(name: Name): RowsOf<Name> | undefined {
  // Ids come from the address bar, and the server refuses a whole stream for one malformed topic.
  const topic = name.replaceAll(/(?<=:.*)[^\w.-]/gs, '_').slice(0, LONGEST_TOPIC) as Topic;
  useEffect(() => connection.want(topic), [topic]);
  const { data } = useQuery<RowsOf<Name>>({ queryKey: topicKey(topic), queryFn: skipToken });
  return useBelievable(data);
}
