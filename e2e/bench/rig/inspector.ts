import { once } from 'node:events';

export type Send = (method: string, params?: object) => Promise<unknown>;

interface Answer {
  id?: number;
  result?: unknown;
  error?: { message: string };
}

/** The DevTools protocol, so that a process is measured without any code of ours inside it. */
export async function connectInspector(url: string): Promise<{ send: Send; close: () => void }> {
  const socket = new WebSocket(url);
  const waiting = new Map<number | undefined, PromiseWithResolvers<unknown>>();
  socket.addEventListener('message', ({ data }) => {
    const { id, result, error } = JSON.parse(String(data)) as Answer;
    if (error) waiting.get(id)?.reject(new Error(error.message));
    else waiting.get(id)?.resolve(result);
  });
  socket.addEventListener('close', () => {
    for (const { reject } of waiting.values()) reject(new Error('The process has ended.'));
  });
  await once(socket, 'open');
  return {
    send(method, params) {
      const id = waiting.size + 1;
      const answer = Promise.withResolvers<unknown>();
      waiting.set(id, answer);
      socket.send(JSON.stringify({ id, method, params }));
      return answer.promise;
    },
    close: () => socket.close(),
  };
}

/** What is still reachable, in bytes. It works on a page as on Node. */
export async function liveHeap(send: Send): Promise<number> {
  await send('HeapProfiler.collectGarbage');
  return ((await send('Runtime.getHeapUsage')) as { usedSize: number }).usedSize;
}
