import { once } from 'node:events';

export type Send = (method: string, params?: object) => Promise<unknown>;

interface Answer {
  id?: number;
  result?: unknown;
  error?: { message: string };
}

const ENDED = 'The process has ended.';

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
    for (const { reject } of waiting.values()) reject(new Error(ENDED));
  });
  await once(socket, 'open');
  return {
    send(method, params) {
      if (socket.readyState !== WebSocket.OPEN) return Promise.reject(new Error(ENDED));
      const id = waiting.size + 1;
      const answer = Promise.withResolvers<unknown>();
      waiting.set(id, answer);
      socket.send(JSON.stringify({ id, method, params }));
      return answer.promise;
    },
    close: () => socket.close(),
  };
}

/**
 * The inspector interrupts whatever is running, even Node's loop over its timers, which a change to
 * a timer would then crash. So the expression waits its turn as a microtask.
 */
export async function evaluate<Value>(send: Send, expression: string): Promise<Value> {
  const answer = await send('Runtime.evaluate', {
    expression: `Promise.resolve().then(() => ${expression})`,
    awaitPromise: true,
    returnByValue: true,
  });
  return (answer as { result: { value: Value } }).result.value;
}

/** What is still reachable, in bytes. It works on a page as on Node. */
export async function liveHeap(send: Send): Promise<number> {
  await send('HeapProfiler.collectGarbage');
  return ((await send('Runtime.getHeapUsage')) as { usedSize: number }).usedSize;
}
