import { applyChange, type ChangeEvent, type Collections } from '@rollcall/model';

export interface EventStream {
  /** Each topic's rows, as a client that applied every event would hold them. */
  topics: Record<string, Collections>;
  events: { event: string; data: unknown }[];
  headers: Headers;
  /** Resolves when either side closes it. */
  ended: Promise<void>;
  close(): void;
}

export async function openStream(
  url: string,
  topics: string,
  headers: Record<string, string> = {},
): Promise<EventStream> {
  const closing = new AbortController();
  const response = await fetch(`${url}/api/v1/stream?topics=${topics}`, {
    headers,
    signal: closing.signal,
  });
  if (!response.ok || !response.body) throw new Error(`The stream answered ${response.status}.`);
  const held: Pick<EventStream, 'topics' | 'events'> = { topics: {}, events: [] };
  const consume = async (chunks: AsyncIterable<string>): Promise<void> => {
    let rest = '';
    for await (const chunk of chunks) {
      const frames = (rest + chunk).split('\n\n');
      rest = frames.pop() ?? '';
      for (const frame of frames) {
        const [, event = '', json = ''] = /^event: ([\w-]+)\ndata: ([^\n]*)$/.exec(frame) ?? [];
        const data = JSON.parse(json) as ChangeEvent;
        held.events.push({ event, data });
        if (event === 'snapshot') held.topics[data.topic] = data.rows;
        if (event === 'change')
          held.topics[data.topic] = applyChange(held.topics[data.topic] ?? {}, data);
      }
    }
  };
  const ended = consume(response.body.pipeThrough(new TextDecoderStream())).catch(
    (error: unknown) => {
      if (error instanceof SyntaxError) throw error;
    },
  );
  return { ...held, headers: response.headers, ended, close: () => closing.abort() };
}
