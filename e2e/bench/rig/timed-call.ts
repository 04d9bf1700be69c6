import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { createGunzip } from 'node:zlib';
import { evaluate } from './inspector.ts';
import type { Server } from './server.ts';
import type { User } from './users.ts';

export interface Call {
  user: User;
  path: string;
  /** Makes it a POST. */
  body?: object;
}

export interface Timing {
  elapsedMs: number;
  /** Of the whole process. */
  cpuMs: number;
  /** The most CPU time that the main thread spent without letting a timer run. */
  longestTurnMs: number;
}

/** In CPU time, so that a busy machine does not lengthen a turn. */
const WATCH_TURNS = `{
  const now = () => { const { user, system } = process.threadCpuUsage(); return (user + system) / 1000; };
  let [last, longest] = [now(), 0];
  const look = () => { longest = Math.max(longest, now() - last); last = now(); };
  const timer = setInterval(look, 5);
  globalThis.longestTurn = () => { clearInterval(timer); look(); return longest; };
}`;

/** Gzipped, as a browser asks for it. */
async function send({ url }: Server, { user, path, body }: Call): Promise<IncomingMessage> {
  const asked = request(`${url}${path}`, {
    method: body ? 'POST' : 'GET',
    headers: { ...headersOf(user), 'accept-encoding': 'gzip' },
  }).end(body && JSON.stringify(body));
  const [response] = (await once(asked, 'response')) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${path} answered ${await text(response)}`);
  return response;
}

function takeAnswer(response: IncomingMessage): Promise<void> {
  return finished(response.resume());
}

/** The first heartbeat follows it. */
async function takeSnapshot(response: IncomingMessage): Promise<void> {
  using _open = { [Symbol.dispose]: () => void response.destroy() };
  for await (const line of createInterface({ input: response.pipe(createGunzip()) }))
    if (line === 'event: heartbeat') return;
  throw new Error('The stream ended before its snapshot did.');
}

/** To the last byte of the answer, or of a stream's snapshot. */
export async function timeCall(server: Server, call: Call): Promise<Timing> {
  await evaluate(server.send, WATCH_TURNS);
  const before = await server.usage();
  const startedAt = performance.now();
  await (call.path.includes('/stream?') ? takeSnapshot : takeAnswer)(await send(server, call));
  const elapsedMs = performance.now() - startedAt;
  const { cpuMs } = await server.usage();
  const longestTurnMs = await evaluate<number>(server.send, 'longestTurn()');
  return { elapsedMs, cpuMs: cpuMs - before.cpuMs, longestTurnMs };
}

export async function answerTo<Answer>(
  server: Server,
  { user, path, body }: Call,
): Promise<Answer> {
  const response = await fetch(`${server.url}${path}`, {
    headers: headersOf(user),
    ...(body && { method: 'POST', body: JSON.stringify(body) }),
  });
  if (!response.ok) throw new Error(`${path} answered ${await response.text()}`);
  return (await response.json()) as Answer;
}

function headersOf({ headers }: User): Record<string, string> {
  return { ...headers, 'content-type': 'application/json' };
}
