import type { Collections, Topic } from '@rollcall/model';
import { applyChange } from '@rollcall/model/stream-rows';
import { queryClient } from '../api/query-client.ts';
import { apiUrl } from '../api/request.ts';
import { Connection } from './connection.ts';

const statusListeners = new Set<() => void>();

export function topicKey(topic: Topic): string[] {
  return ['topic', topic];
}

export function onStatusChange(listener: () => void): () => void {
  statusListeners.add(listener);
  return () => statusListeners.delete(listener);
}

// A topic that is left is kept briefly, for the back button. Changes already keep rows' identity.
queryClient.setQueryDefaults(['topic'], { gcTime: 5000, structuralSharing: false });

export const connection = new Connection({
  open(topics) {
    const url = apiUrl(['stream']);
    url.searchParams.set('topics', topics.join(','));
    return new EventSource(url);
  },
  onSnapshot: ({ topic, rows }) => queryClient.setQueryData(topicKey(topic), rows),
  onChange: (event) =>
    queryClient.setQueryData<Collections>(
      topicKey(event.topic),
      (held) => held && applyChange(held, event),
    ),
  onStatus({ state }) {
    for (const listener of statusListeners) listener();
    if (state !== 'live') return;
    // What failed deserves another try, and the server may have come back with other settings.
    void queryClient.refetchQueries({
      type: 'active',
      predicate: (query) => query.state.status === 'error' || query.queryKey[0] === 'info',
    });
  },
});

connection.setHidden(document.hidden);
document.addEventListener('visibilitychange', () => connection.setHidden(document.hidden));
